"""Results typed into a section are reported; other numbers are left alone."""

from decimal import Decimal

import pytest
from markdown import markdown

from asrun.versions import numbers, typed
from tests.plugin.harness import I18N, block, section


def reported(text, shown="", constants=(), extensions=()):
    html = markdown(text, extensions=["fenced_code", "tables", *extensions])
    declared = typed.constants({"constants": list(constants)})
    found = typed.find(html, {"a.md": text}, declared, numbers.Shown([shown]))
    return [
        (line, message.partition(" is ")[0].partition(" in a")[0]) for _, line, message in found
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Python 3.11, 3.12 or 3.13; Python **3.11**; Python ≥ 3.11; pandas 2.2; version 0.9",
        "We ran it with PyMC 5.10 on Fedora 12.1, and scikit-learn\n0.24.",
        "Figure 2.1, Figs. 2.1–2.3, Sections 4.3 and 4.4, Eq. (2.1), §4.3, Table A.1",
        "## 2.2 Method\n\n### ۲٫۳ روش\n\nSee [2.2 Method](#method).",
        "A 95% interval, a 90% bootstrap confidence interval, 95% CI, the 5% significance level",
        "[0,1], (0,1], {0,1}, [-1,1], [0.0, 1.0], (28,28), as in [3,4]",
        "GPT-3.5, Qwen2.5-0.5B, v1.2, H.264, CC BY 4.0, CC BY-NC-SA 4.0, Apache 2.0, P7-4.1",
        "arXiv:1706.03762, 2106.09685v2, doi:10.1000/xyz, 10.18653/v1/2020.acl-main.703",
        r"$0.5 x^2$, $$y = 0.25$$, \(0.5 f(x) + 1.5\) and \[ 2.5 \]",
        "使用Python 3.11。见图 2.1、表2.2和第 4.3 节。95% 置信区间，95% 的 Wilson 区间。",
        "پایتون ۳٫۱۱، شکل ۲٫۱ و ۲٫۲، نسخهٔ ۱٫۲، بازهٔ اطمینان ۹۵٪، فاصله اطمینان ۹۵ درصد",
        "commit 3e41af7, 0/85 wrong, 13,083 rows, an 80/20 split, on 2027.01.31",
    ],
)
def test_numbers_that_are_no_results(text):
    assert reported(text) == []
    assert reported(text, extensions=["pymdownx.arithmatex"]) == []


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Accuracy 0.93", "0.93"),
        ("Accuracy 93.5", "93.5"),
        ("The AUC 0.9", "0.9"),
        ("F1 0.85", "0.85"),
        ("AUC0.9", "0.9"),
        ("The test Loss 2.31", "2.31"),
        ("So. About 2.5 times", "2.5"),
        ("It got **86**%", "86%"),
        ("95% of the intervals", "95%"),
        ("In Table 2.1, 3.5 is best", "3.5"),
        ("In Python 86% pass", "86%"),
        ("## 0.93 at last", "0.93"),
        ("from $5.50 to $6", "5.50"),
        ("within [0, 0.93]", "0.93"),
        ("The loss was 3e-4.", "3e-4"),
        ("The loss was 2.5E-04.", "2.5E-04"),
        ("损失为3e-4。", "3e-4"),
        ("Accuracy was [0.93](b.md).", "0.93"),
        ("up 3 percentage points", "3 percentage points"),
        ("or 93 pct", "93 pct"),
        ("这代表2.5倍", "2.5"),
        ("دقت ۹۵٪ است", "۹۵٪"),
    ],
)
def test_numbers_that_are_results(text, number):
    assert reported(text) == [(1, number)]


def test_each_is_reported_at_its_own_line():
    text = "Python 3.11\n\n```\n3.11\n```\n\n`3.11` \\(3.11\\)\n\nIt took 3.11 s.\n"
    assert reported(text) == [(9, "3.11")]


@pytest.mark.parametrize(
    ("span", "is_reported"),
    [
        *((span, True) for span in ("0.85714", "0.857", "85.7%", "۰٫۸۵۷", "acc = 0.8571", "0.50")),
        *((span, True) for span in ("13083", "3e-4", "12.5", "0.125")),
        *((span, False) for span in ("0.86", "0.858", "7", "100", "v0.5", "numpy==0.5", "0.5.1")),
    ],
)
def test_a_code_span_may_not_quote_the_run(span, is_reported):
    shown = "0.85714 | 0.5 | 7 of 100 | 13,083 | 0.0003 | 12.5%"
    assert bool(reported(f"So `{span}`.", shown)) == is_reported


def test_constants_go_by_value():
    text = "0.050, ۰٫۰۵, 5%, ۹۵٪, 0,75, 3e-4, `0.05` and 0.06"
    assert reported(text, "0.05", [0.05, "95%", "۰٫۷۵", "3e-4"]) == [(1, "0.06")]
    assert typed.constants({"constants": "[0.05, 95%]"}) == {Decimal("0.05"), Decimal("0.95")}


@pytest.mark.parametrize(
    ("text", "given", "line"),
    [
        ("constants: lots", "lots", 2),
        ("constants:\n  - 1\n  - lots", [1, "lots"], 4),
        ("constants: [true]", [True], 2),
    ],
)
def test_a_bad_constant_has_its_line(text, given, line):
    faults = typed.bad_constants(f"---\n{text}\n---\n", {"constants": given})
    assert [at for at, _ in faults] == [line]


def test_a_translation_inherits_constants_and_a_stale_quotation_is_found(book):
    book.configure(plugins=I18N)
    body = block("print(open('n.txt').read())")
    book.page("a", section(body + "At 0.05.").replace("version", "constants: [0.05]\nversion"))
    book.page("a.zh", section(body + "取０．０５。"))
    book.write("n.txt", "0.857")
    book.asrun("accept")
    book.configure(plugins=I18N.replace("reconfigure", "build_only_locale: zh, reconfigure"))
    book.asrun("check")
    book.write("n.txt", "0.9")
    book.edit("docs/a.zh.md", "取", "`0.857`")
    assert "a.zh.md:11: 0.857 in a code span is a result" in book.asrun("check", code=1)


def test_typed_results_are_found_in_any_script(book):
    typed = [
        "0.857",
        "86%",
        "86 percent",
        ".5",
        "0,75",
        "۰٫۸۵۷",
        "۸۶٪",
        "٪۸۶",
        "۰/۸۵",
        "８６％",
        "०.५",
    ]
    allowed = (
        "`0.857`, P7-4.1, S-1.2, [0.857](https://x.invalid/1.5), 13,083 rows, 7 of 7. 3 more, "
        "Python 3.11.7, `{python} 0.5`.\n\n```\n0.857\n```\n\n" + block("print(0.25)")
    )
    table = "\n\n| a |\n|---|\n| 准确率为0.25。 |\n"
    body = "".join(f"So {number} it is.\n" for number in typed)
    book.page("a", section(allowed + body + table, "S-1.2"))
    book.page("not-a-section", "0.5")
    book.asrun("accept")
    found = [line for line in book.asrun("check", code=1).splitlines() if " is typed" in line]
    lines = [*enumerate(typed, 17), (32, "0.25")]
    assert [line.partition(" is typed")[0] for line in found] == [
        f"docs/a.md:{line}: {number}" for line, number in lines
    ]
