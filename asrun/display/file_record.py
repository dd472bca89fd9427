"""A file's content as a result: what a reader gets from it, and not when or where it was made."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import re
import tarfile
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

# Coarse enough that two processors' last bits do not differ.
SIGNIFICANT_DIGITS = 6
_LINE_LENGTH = 200
_MOST_DATA_LINES = 20
_HASH_LENGTH = 16
_MANTISSA_BITS = 20  # About as fine as SIGNIFICANT_DIGITS.
_COMPRESSED = {b"\x1f\x8b": gzip.decompress, b"BZh": bz2.decompress, b"\xfd7zXZ": lzma.decompress}
_IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"BM", b"RIFF", b"II*\0", b"MM\0*")
# An Office file says here when it was saved, and by which version of which program.
_OFFICE_PROPERTIES = ("docProps/core.xml", "docProps/app.xml")
_SAVED_AT = re.compile(rb"<dc:date>[^<]*</dc:date>|/(?:Creation|Mod)Date ?\(D:[^()]*\)")
# More digits than an author formats to: 0.33333334 and 1234567890.1234567, but not 1234567.89.
_LONG_FLOAT = re.compile(
    rb"(?<![\w.])(?:\d+\.\d{8,}|(?=[\d.]{16})\d+\.\d+)(?:[eE][-+]?\d+)?(?!\.?\d)"
)
# As plotly, pandas and matplotlib make them.
_RANDOM_ID = (
    rb"\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|T_[0-9a-f]{5}|\w{1,16}[0-9a-f]{10})"
)


def record(content: bytes) -> list[str]:
    """Lines that change with the content, not with dates, compression or a float's last bits."""
    with suppress(Exception):  # What only starts like a known format counts by its bytes.
        if line := _known_format(content):
            return [line]
    content = _SAVED_AT.sub(b"", content)
    if b"\0" in content:
        return [_line(f"{len(content)} bytes", [content])]
    text = steady_text(content)
    return [_line(_count(len(text.splitlines()), "line"), [text])]


def steady_text(text: bytes) -> bytes:
    """With one kind of line ending, long floats rounded, and elements' random IDs numbered."""
    text = numbered_ids(text)
    text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")  # The first: csv on Windows.
    return _LONG_FLOAT.sub(lambda found: b"%r" % significant(float(found[0])), text)


def numbered_ids(text: bytes) -> bytes:
    ids = dict.fromkeys(re.findall(rb"""\bid=["'](%s)(?![0-9a-f])""" % _RANDOM_ID, text))
    numbered = {id_: b"id%d" % number for number, id_ in enumerate(ids)}
    return re.sub(_RANDOM_ID, lambda found: numbered.get(found[0], found[0]), text) if ids else text


def undated(text: str) -> str:
    """Without the moment at which statsmodels wrote a summary, in any of its forms."""
    moment = r"\w{3}, \d\d \w{3} \d{4}|\d{4}-\d\d-\d\d \d\d:\d\d|\d\d:\d\d:\d\d"
    is_summary = re.search("Dep(?:\\.|endent) Variable:", text)
    return (
        re.sub(rf"((?:Date|Time):(?:[\s|]|<[^<>]*>)*)(?:{moment})", r"\1…", text)
        if is_summary
        else text
    )


def of_data(value: Any, path: str) -> list[str]:
    """One line if it is short, else those of its items if they are few, else its start and hash."""
    value = json.loads(json.dumps(value), parse_float=lambda digits: significant(float(digits)))
    text = json.dumps(value, ensure_ascii=False)
    readable = text.replace('"', "'")  # The file is JSON, in which each " would need a backslash.
    if len(text) <= _LINE_LENGTH:
        return [f"{path} = {readable}"]
    if isinstance(value, dict | list) and len(value) <= _MOST_DATA_LINES:
        items = value.items() if isinstance(value, dict) else enumerate(value)
        found = [line for key, item in items for line in of_data(item, f"{path}.{key}")]
        if len(found) <= _MOST_DATA_LINES:
            return found
    return [f"{path} = {readable[:80]}… hash {short_hash([json.dumps(value).encode()])}"]


def significant(number: float) -> float:
    """The number to its leading digits, however small it is."""
    return float(f"{number:.{SIGNIFICANT_DIGITS}g}") + 0.0


def short_hash(pieces: Iterable[bytes]) -> str:
    hashed = hashlib.sha256()
    for piece in pieces:
        hashed.update(b"%d:" % len(piece))
        hashed.update(piece)
    return hashed.hexdigest()[:_HASH_LENGTH]


def _line(about: str, pieces: Iterable[bytes]) -> str:
    return f"{about}, hash {short_hash(pieces)}"


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def _known_format(content: bytes) -> str:
    for start, decompress in _COMPRESSED.items():
        if content.startswith(start):
            return f"compressed, {record(decompress(content))[0]}"
    if content.startswith(b"PK"):
        return _zip(content)
    if content.startswith(b"ustar", 257):
        return _tar(content)
    if content.startswith(b"\x93NUMPY"):
        return _array(content)
    return _image(content) if content.startswith(_IMAGES) else ""


def _zip(content: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
        return _archive((member.filename, archive.read(member)) for member in files)


def _tar(content: bytes) -> str:
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:

        def read(member: tarfile.TarInfo) -> bytes:
            file = archive.extractfile(member) if member.isfile() else None
            return file.read() if file else member.linkname.encode()

        return _archive((member.name, read(member)) for member in archive if not member.isdir())


def _archive(members: Iterable[tuple[str, bytes]]) -> str:
    lines = [f"{name} {record(data)}" for name, data in members if name not in _OFFICE_PROPERTIES]
    return _line(f"archive of {_count(len(lines), 'file')}", map(str.encode, sorted(lines)))


def _array(content: bytes) -> str:
    import numpy as np

    array = np.load(io.BytesIO(content), allow_pickle=False)
    return _line(f"array of shape {array.shape}", _values(array))


def _values(array: Any) -> list[bytes]:
    """Whatever the byte order, the memory layout and the width of this machine's integers."""
    import numpy as np

    if names := array.dtype.names:
        return [piece for name in names for piece in (name.encode(), *_values(array[name]))]
    if array.dtype.kind == "c":
        return _values(array.real) + _values(array.imag)
    if array.dtype.kind == "f":
        mantissa, exponent = np.frexp(array.astype(float))
        array = np.ldexp(np.round(mantissa * 2**_MANTISSA_BITS), exponent - _MANTISSA_BITS)
        array = np.where(np.isnan(array), np.nan, array + 0.0)  # NaN and zero have signs.
    kind = array.dtype.kind
    dtype = np.dtype(f"<{kind}8") if kind in "iu" else array.dtype.newbyteorder("<")
    return [dtype.str.encode(), array.astype(dtype).tobytes()]


def _image(content: bytes) -> str:
    from PIL import Image, ImageOps, ImageSequence

    with Image.open(io.BytesIO(content)) as image:
        pieces = []
        for frame in ImageSequence.Iterator(image):
            upright = ImageOps.exif_transpose(frame)
            is_deep = upright.mode.startswith(("I", "F"))  # RGBA would clip these to 8 bits.
            pixels = (upright if is_deep else upright.convert("RGBA")).tobytes()
            pieces.append(f"{upright.size} {frame.info.get('duration')} {short_hash([pixels])}")
        return _line(f"image of {image.width} x {image.height}", map(str.encode, pieces))
