"""`asrun adopt` on a site of plain listings."""

import pytest
import yaml

from asrun.versions.plugin_list import with_asrun
from tests.plugin.harness import files_in

CONFIG = "site_name: T  # Kept.\ntheme: {name: material, font: false}\n"
CONFIG += "markdown_extensions: [admonition, pymdownx.superfences]\n"
PAGE = """\
# T

```python
scores = [0.5, 0.75]
print(sum(scores) / 2)
```

It prints:

```text
0.645
```

The mean is 0.645. It has 2 parts.

!!! note

    ```py title="count.py"
    print(len(scores))
    ```

    ```
    2
    ```

```python
def unfinished(
```

```python
%pip install thing
```

```python
scores.append(1); missing()
```

```python
name = "data.csv"
```

```
a,b
```

```python
>>> len(scores)
2
```

<!--
```python
print("hidden")
```
-->
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_it_reports_and_then_converts(book, ending):
    book.write("mkdocs.yml", CONFIG)
    book.page("a", PAGE.replace("\n", ending))
    before = files_in(book.root)
    log = book.asrun("adopt", code=1)
    assert files_in(book.root) == before
    for expected in [
        "this runs 7 listings from the site, with your rights",
        "docs/a.md:10: the typed output is not what the code gives",
        "(- typed, + real)\n    - 0.645\n    + 0.625",
        "docs/a.md:14: this quotes 0.645, which the code no longer gives\n    The mean is 0.645.\n",
        "docs/a.md:26: left as it is: it is a fragment",
        "docs/a.md:30: left as it is: it installs packages",
        "docs/a.md:35: left as it is: NameError",
        "4 of 7 listings run; 1 of 3 typed outputs differ",
    ]:
        assert expected in log

    book.asrun("adopt", "--write")
    written = files_in(book.root)
    lines = zip(PAGE.split("\n"), written["docs/a.md"].decode().split(ending), strict=True)
    assert {number: new.strip() for number, (old, new) in enumerate(lines, 1) if old != new} == {
        3: "```{python}",
        10: "```{output}",
        18: '```python exec="on" source="above" result="text" title="count.py"',
        22: "```{output}",
        38: "```{python}",
        46: '```pycon exec="on" interactive="on"',
    }
    assert book.read("mkdocs.yml").startswith(CONFIG)
    book.asrun("adopt", "--write")
    assert files_in(book.root) == written
    book.build()
    assert "It prints: 0.625 The mean" in book.text("a")
    assert "1 problem" in book.asrun("check", code=1)


def test_what_markdown_takes_for_an_example_does_not_count_as_run(book):
    book.page("a", "Indented:\n\n    ```python\n    1 / 0\n    ```\n")
    log = book.asrun("adopt")
    assert "docs/a.md:3: left as it is: it is no fence there" in log
    assert "0 of 1 listings run" in log


def test_paths_and_limits(book):
    book.page("a", "```python\nopen('ran', 'w')\n```\n")
    book.page(
        "part/b", "---\ntimeout: 1\n---\n```python\nwhile True: pass\n```\n\n```python\n1\n```\n"
    )
    log = book.asrun("adopt", "docs/part")
    assert "docs/part/b.md:5: left as it is: the page ran past its limit of 1 s" in log
    assert "1 of 2 listings run" in log
    assert not (book.root / "ran").exists()
    assert "holds no page" in book.asrun("adopt", "nowhere", code=2)


@pytest.mark.parametrize(
    "plugins",
    [
        "",
        "plugins: []\n",
        "plugins: [search,]  # c\n",
        "plugins:\n- search\n# Next.\nextra: {}\n",
        "plugins:\n    - search:\n        lang: en\n    - markdown-exec",
        "plugins:\r\n  search: {}\r\n\r\nextra: {}\r\n",
        "plugins: {search: {}}\n",
    ],
)
def test_the_plugin_list_in_any_form(plugins):
    old = f"site_name: T\n{plugins}"
    new = with_asrun(old)
    names = [p if isinstance(p, str) else next(iter(p)) for p in yaml.safe_load(new)["plugins"]]
    assert names[-2:] == ["markdown-exec", "asrun"]
    assert ("search" in names) == (plugins != "plugins: []\n")
    characters = iter(new)
    assert all(character in characters for character in old)
    assert with_asrun(new) == new
