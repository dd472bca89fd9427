"""A step's position is where it was found, however alike the lines of the page are."""

import random
import re
from textwrap import indent

from tests.plugin.harness import block

# Every block and every value of a page has the same text. Only the count tells which one fails.
COUNT = "n = globals().get('n', 0) + 1\n\nassert n != FAILS"
WRAPPERS = [
    lambda text: text,
    lambda text: "!!! note\n\n" + indent(text, "    "),
    lambda text: '=== "Tab"\n\n' + indent(text, "    "),
    lambda text: "- item\n\n" + indent(text, "\t"),
    lambda text: indent(text.rstrip() + "\n", "> ", lambda _: True) + "\n",
    lambda text: f'````md exec="on"\n{text}````\n\n',
]
DECOYS = ["Prose.\n\n", f"````text\n{block(COUNT)}````\n\n", f"<!--\n{block(COUNT)}-->\n\n"]


def test_the_failing_one_of_many_identical_blocks(book):
    chance, expected = random.Random(0), []
    book.write("part.py", f"# --8<-- [start:a]\nx = 1\n# --8<-- [end:a]\n{COUNT}\n")
    for number in range(30):
        fails = chance.randrange(1, 7)
        text = chance.choice(["", "---\ntitle: T\n---\n\n\n"]) + block(f"FAILS = {fails}")
        for count in range(1, 7):
            text += chance.choice(DECOYS)
            is_included = chance.random() < 0.3
            code = '--8<-- "part.py:a"\n--8<-- "part.py"' if is_included else COUNT
            text += chance.choice(WRAPPERS[:4] if is_included else WRAPPERS)(block(code))
            if count == fails:
                line = text[: text.rindex("8<" if is_included else "assert")].count("\n") + 1
                where = " (at part.py:6)" * is_included
                expected.append(f"docs/p{number}.md:{line}: AssertionError: {where}".strip())
        book.page(f"p{number}", text)
    found = [line.strip() for line in re.findall(r"(?m)^docs/.*", book.fail())]
    assert sorted(found) == sorted(expected)


def test_the_false_one_of_many_identical_claims(book):
    claim = "`{claim} next(n) != 3`"
    body = f"`` {claim} ``\n\nOne {claim}.\n\n| a |\n|---|\n| {claim} |\n\nTwo\nlines {claim}.\n\n"
    book.page("a", block("n = iter(range(1, 9))") + body + f"Last {claim}.")
    assert 'docs/a.md:14: false claim: next(n) != 3\n    in "Two lines"' in book.fail()


def test_code_that_another_plugin_puts_in_is_blamed_on_the_line_that_asked_for_it(book):
    book.write(
        "hook.py",
        "def on_page_markdown(markdown, **_):\n"
        "    return markdown.replace('INSERT', open('part.md').read())\n",
    )
    book.configure(more="hooks: [hook.py]")
    book.write("part.md", "Some\n\nlines.\n\n" + block("x = 1") + "So `{claim} x > 1`.\n")
    book.page("a", "---\ntitle: T\n---\n# T\n\nINSERT\n\nMore.\n\n" + block("x = 2\nx.nope"))
    log = book.fail()
    assert "docs/a.md:6: false claim" in log
    assert "docs/a.md:12: AttributeError" in log
