"""CSVs as people save them: each gives the clean file's record, or one line about its fault."""

import csv
import io
import random
import re
from pathlib import Path

import pytest

from runrecord import InputError
from runrecord.commands.run_record import parser
from runrecord.table import decode, read_table
from runrecord.training import make_record

EN = Path("assets/data/support-routing.en.csv").read_text(encoding="utf-8")
# GBK has no Hangul.
ZH = Path("assets/data/support-routing.zh.csv").read_text(encoding="utf-8")
ZH = ZH.replace("학습", "训练").replace("평가", "评估")
HEADER = "split,sample_id,text,label"

FORMS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 with tabs": lambda text: text.replace(",", "\t").encode("utf-16"),
    "big-endian UTF-16": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "GBK": lambda text: text.encode("gbk"),
    "semicolons": lambda text: "sep=;\n" + text.replace(",", ";"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "header case and spaces": lambda text: text.replace(HEADER, " Split ,Sample ID,TEXT, Label"),
    "padded cells": lambda text: text.replace(",", " , "),
    "empty rows": lambda text: text.replace("\n", "\n\n,,,\n"),
    "title": lambda text: "Inquiries, by text and label\n\n" + text,
    "empty columns": lambda text: text.replace("\n", ",,\n"),
    "repeated header": lambda text: text.replace("\ntest,", f"\n{HEADER}\ntest,", 1),
    "split in capitals": lambda text: text.replace("\ntrain,", "\nTrain.,"),
}


def record(content, *options):
    content = content.encode() if isinstance(content, str) else content
    return make_record(content, "data.csv", parser().parse_args(["data.csv", *options]))


@pytest.mark.parametrize("text", [EN, ZH], ids=["en", "zh"])
@pytest.mark.parametrize("form", FORMS)
def test_gives_the_clean_record(form, text):
    assert record(FORMS[form](text)) == record(text)


def test_quoted_line_breaks_and_ids_like_007():
    run = record(
        EN.replace("eval-05,cancelled order but", '007,"cancelled, ""order""\r\nbut')
        .replace("texting,", 'texting",')
        .replace("eval-06", "7")
    )
    assert run.last.errors == ["007"]
    assert run.row("007").text == 'cancelled, "order"\nbut courier keeps texting'
    assert run.last.loss == record(EN).last.loss


def test_a_legacy_encoding_is_announced_and_can_be_chosen(capsys):
    french = EN.replace("faulty", "cafés")
    assert record(french.encode("cp1252")) == record(french)
    assert "read as cp1252" in capsys.readouterr().err
    assert record(french.encode("mac_roman"), "--encoding", "mac_roman") == record(french)


@pytest.mark.parametrize("seed", range(30))
def test_any_cells_survive_saving(seed):
    rng = random.Random(seed)
    rows = [
        ["x" + "".join(rng.choices(',;\t|"\n é退款😀ی§', k=9)) + "x" for _ in "ab"]
        for _ in range(9)
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=rng.choice(",;\t")).writerows([["text", "label"], *rows])
    content = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
    table = read_table(decode(content, "a", None)[0], "a", {"text": "text", "label": "label"})
    assert [list(row.cells.values()) for row in table.rows] == rows


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (EN.replace("label", "team"), [], "row 1: the header has no column 'label'"),
        ("Title\n" + EN.replace("label", "team"), [], "row 2: the header has no column 'label'"),
        (EN, ["--id-column", "key"], "row 1: the header has no column 'key'"),
        (EN, ["--id-column", "text"], "row 1: the column 'text' cannot be the ID as well"),
        (EN.replace("sample_id", "Text"), [], "row 1: 2 columns are named 'text'"),
        (EN.replace("eval-02", "train-01"), [], "row 15: duplicate ID 'train-01', also in row 2"),
        (EN.replace("eval-02", ""), [], "row 15: the ID cell is empty"),
        (EN.replace("payment,0", "payment, "), [], "row 4: the label cell is empty"),
        (EN.replace("train,train-03", ",train-03"), [], "row 4: the split cell is empty"),
        (EN.replace(",1\n", ",0\n"), [], "rows 2 to 13: only one class ('0')"),
        (EN.replace("test,", "candidate,"), [], "rows 2 to 20: the 'test' split is empty"),
        (EN.replace("train,", "test,"), [], "rows 2 to 20: the 'train' split is empty"),
        (EN.replace("my duplicate", "my, duplicate"), [], "row 4: more cells than the header"),
        (EN.replace("refund my", '"refund my'), [], "row 4: a quoted cell does not end"),
        ("text,label\na,1\nb,2\n", [], "no label occurs twice"),
        ("text,label\n?,1\n?,1\n!,2\n", [], "no training row has a word"),
        (HEADER, [], "row 1: there are no rows below the header"),
        ("", [], "the file is empty"),
        (b"PK\x03\x04\x14\0\0\0\x08\0", [], "as CSV"),
        (ZH.encode("gbk"), ["--encoding", "utf-8"], "check --encoding"),
        (EN, ["--encoding", "nonsense"], "unknown encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) and 0 < len(value) < 60 else "",
)
def test_names_the_row_and_the_cause(content, options, message):
    with pytest.raises(InputError, match=f"^data.csv.*{re.escape(message)}[^\n]*$"):
        record(content, *options)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("客服记录\n" + EN, "gbk"), (EN.replace("kettle", "cafés"), "cp1252")],
    ids=["GBK", "Western"],
)
def test_a_few_words_in_an_english_file_tell_its_encoding(text, encoding):
    assert decode(text.encode(encoding), "data.csv", None)[0] == text
