"""Awkward content that the lessons need not hold, on sample pages under the book's own set-up."""

import subprocess
import sys

import pytest
import yaml
from playwright.sync_api import expect

from tests.conftest import ROOT, SETTINGS

TABS = """\
# Tabs

[Elsewhere](prose.md)

=== "First"

    No chart here.

=== "Second"

    ```python exec="on"
    from asrun import show
    show.flowchart({"a": "loss < before", "b": "a second line\\nbelow"}, [("a", "b")], alt="Two")
    ```

=== "Third"

    ```python exec="on"
    show.flowchart({"a": "检查错误样本的概率", "b": "بررسی خطاها"}, [("a", "b")], "LR", alt="Three")
    ```
"""
PROSE = """\
# نمونه

```python exec="on"
from asrun import show
change, row = -0.257, "평가-05"
show.table([["تغییر", f"{change}", row]], ["الف", "ب", "پ"])
```

تغییر `{python} change` بود، نمونهٔ `{python} row` نادرست شد و فرمول `e(1 - r) + r(1 - e)` است.
"""
# The left edge of each character of an element's text.
LEFT_EDGES = """(element) => {
  const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
  return [...text.data].map((_, at) => {
    const range = new Range();
    range.setStart(text, at);
    range.setEnd(text, at + 1);
    return range.getBoundingClientRect().left;
  });
}"""
CONTRAST = """(label) => {
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((part) => (part / 255) ** 2.2);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ink = light(getComputedStyle(label).color);
  const paper = light(getComputedStyle(document.body).backgroundColor);
  return Math.max(ink / paper, paper / ink);
}"""


@pytest.fixture(scope="module")
def samples(serve, tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    (folder / "docs").mkdir()
    for name, text in {"index.md": TABS, "prose.md": "# Prose\n", "prose.fa.md": PROSE}.items():
        (folder / "docs" / name).write_text(text, encoding="utf-8")
    config = {
        "INHERIT": str(ROOT / "mkdocs.yml"),
        "site_url": SETTINGS["SITE_URL"],
        "theme": {"custom_dir": str(ROOT / "assets/theme")},
        "nav": ["index.md", "prose.md"],
        "validation": {"omitted_files": "ignore"},
        "hooks": [],
        "watch": [],
    }
    (folder / "mkdocs.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=folder, check=True)
    return serve(folder / "site")


def assert_tabs_are_drawn(page):
    for tab, first in [("Second", "loss < before"), ("Third", "检查错误样本的概率")]:
        page.locator(".tabbed-labels").get_by_text(tab).click()
        nodes = page.locator(".tabbed-block:visible .node")
        expect(nodes).to_have_count(2)
        expect(nodes.first).to_have_text(first)
        expect(nodes.locator("br")).to_have_count(1 if tab == "Second" else 0)
        for node in nodes.all():
            label = node.locator(".nodeLabel p")
            frame, text = node.locator("rect").first.bounding_box(), label.bounding_box()
            assert frame["width"] > text["width"] > 40
            assert frame["height"] > text["height"] > 12
            assert label.evaluate(CONTRAST) > 7


def test_flowcharts_in_later_tabs_survive_history_and_dark_mode(new_page, samples):
    page = new_page()
    page.goto(samples)
    assert_tabs_are_drawn(page)
    page.get_by_role("link", name="Elsewhere").click()
    page.wait_for_url("**/prose/")
    page.go_back()
    assert_tabs_are_drawn(page)
    page.go_forward()
    page.go_back()
    page.locator("label[for=__palette_1]").click()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    assert_tabs_are_drawn(page)


def test_numbers_ids_and_formulas_run_left_to_right_in_persian(new_page, samples):
    page = new_page()
    page.goto(samples + "fa/prose/")
    sentence = page.locator("article p", has_text="فرمول")
    pieces = sentence.locator(".asrun-value, code")
    expect(pieces).to_have_text(["-0.257", "평가-05", "e(1 - r) + r(1 - e)"])
    for piece in [*pieces.all(), *page.locator("td").all()[1:]]:
        edges = piece.evaluate(LEFT_EDGES)
        assert edges == sorted(edges), piece.text_content()
    persian = sentence.evaluate(LEFT_EDGES)
    assert persian == sorted(persian, reverse=True)
