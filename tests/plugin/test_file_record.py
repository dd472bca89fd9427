"""A file's record sees every real change, and nothing of when or where the file was made."""

import gzip
import io
import tarfile
import zipfile

import numpy as np
import pytest
from PIL import Image

from asrun.display.file_record import record


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(members, year=2020, method=zipfile.ZIP_STORED):
    def write(buffer):
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, text in members.items():
                archive.writestr(zipfile.ZipInfo(name, (year, 1, 1, 0, 0, 0)), text, method)

    return saved(write)


def tarred(content, time):
    def write(buffer):
        member = tarfile.TarInfo("a")
        member.size, member.mtime = len(content), time
        with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
            archive.addfile(member, io.BytesIO(content))

    return saved(write)


def npy(values, dtype=None):
    return saved(lambda buffer: np.save(buffer, np.array(values, dtype)))


def png(colour, mode="RGB", **options):
    return saved(lambda buffer: Image.new(mode, (9, 9), colour).save(buffer, "png", **options))


def svg(day, id_, y):
    return f'<dc:date>{day}</dc:date><a id="p{id_}" y="{y}"/><b c="url(#p{id_})"/>'.encode()


CASES = {
    "line endings": (b"a\nb\n", b"a\r\nb\r\n", b"a\nc\n"),
    "floats": (b"0.3,1.0", b"0.30000000000000004,0.9999999999999999", b"0.300001,1.0"),
    "tiny floats": (b"1.2345678901e-20", b"1.2345678902e-20", b"1.2345678901e-21"),
    "formatted floats": (b"1234567.89\n", b"1234567.89\r\n", b"1234567.88\n"),
    "binary": (b"\0\n", b"\0\n", b"\0\r\n"),
    "damaged": (b"PK\3\4a", b"PK\3\4a", b"PK\3\4b"),
    "zip": (
        zipped({"a": "1", "b": "2"}),
        zipped({"b": "2", "a": "1"}, 2021, zipfile.ZIP_DEFLATED),
        zipped({"a": "2", "b": "1"}),
    ),
    "xlsx": tuple(
        zipped({"docProps/core.xml": day, "xl/sheet1.xml": cell})
        for day, cell in ("11", "21", "12")
    ),
    "gzip": (gzip.compress(b"1", mtime=1), gzip.compress(b"1", 1, mtime=2), gzip.compress(b"2")),
    "tar": (tarred(b"1", 1), tarred(b"1", 2), tarred(b"2", 1)),
    "npy": (npy([0.3, 0.0, np.nan]), npy([0.1 + 0.2, -0.0, -np.nan]), npy([0.3, 1e-20, np.nan])),
    "npy integers": (npy([10**9], "<i8"), npy([10**9], ">i4"), npy([10**9 + 1])),
    "npy fields": tuple(npy([(1, x)], "i4,c16") for x in (0.3j, 0.1j + 0.2j, 0.4j)),
    "npz": tuple(saved(lambda file, x=x: np.savez(file, a=x)) for x in (0.3, 0.1 + 0.2, 0.4)),
    "png": (png("red"), png("red", "RGBA", compress_level=0), png("blue")),
    "deep png": (png(300, "I;16"), png(300, "I;16", compress_level=0), png(301, "I;16")),
    "svg": (svg(1, "0123456789", 1), svg(2, "abcdef0123", 1), svg(1, "0123456789", 2)),
}


@pytest.mark.parametrize("kind", CASES)
def test_only_a_real_change_changes_the_record(kind):
    first, same, other = map(record, CASES[kind])
    assert first == same != other
    assert len(first) == 1
