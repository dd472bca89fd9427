"""Formulas are typeset when the site is built, with live values inside them."""

import pytest

from tests.plugin.harness import block, soup

VALUES = block("loss, word = -0.4567, '<b>a_$'")


def test_formulas_become_mathml_and_prices_and_code_stay_text(book):
    text = (
        "So $a_1 * b_2 * c < 1$ and $L = `{python} loss:.2f`$ for $`{python} word`$.\n\n"
        "$$\n\\frac{1}{2}\n- x\n$$\n\n"
        "\\begin{aligned} a &= b \\\\ c &= \\text{<b>} \\end{aligned}\n\n"
        "From $5 to $10, or \\$x\\$, `$HOME` and `$PATH`.\n\n## Of $x^2$\n"
    )
    book.page("a", VALUES + text)
    book.build()
    page = soup(book, "a")
    formulas = [(math["display"], math.text) for math in page.select("math")]
    assert formulas[:4] == [
        ("inline", "a1*b2*c<1"),
        ("inline", "L=−0.46"),
        ("inline", "<b>a_$"),
        ("block", "12−x"),
    ]
    assert len(page.select("mtr")) == 2
    assert page.select_one("h2 msup") and not page.select("b, em, li, script")
    assert "From $5 to $10, or $x$, $HOME and $PATH." in book.text("a")


@pytest.mark.parametrize("setting", ["extension", "script"])
def test_a_site_with_its_own_mathjax_keeps_it(book, setting):
    if setting == "extension":
        book.edit("mkdocs.yml", "- admonition", "- pymdownx.arithmatex: {generic: true}")
    else:
        book.configure(more="extra_javascript: [js/mathjax.js]")
    text = "$x$ \\(L = `{python} loss:.2f`\\)\n\n$$\ny = `{python} word`\n$$\n"
    book.page("a", VALUES + text)
    book.build()
    assert not soup(book, "a").select("math")
    plain = r"\(x\)" if setting == "extension" else "$x$"
    assert book.text("a").endswith(rf"{plain} \(L = {{-0.46}}\) \[ y = \text{{<b>a\_\$}} \]")


def test_tex_that_is_not_known_is_shown_and_fails_a_strict_build_every_time(book):
    book.page("a", "Text.\n\nSo $\\nonsense{x}$.")
    for _ in range(2):
        outcome = book.run("mkdocs", "build", "--strict")
        assert outcome.code
        assert "docs/a.md:3: this formula is shown as TeX: \\nonsense is not known" in outcome.log
    assert "$\\nonsense{x}$" in book.text("a")
