"""What must hold on every page, in every language."""

import pytest
from playwright.sync_api import expect

from tests.conftest import ROOT
from tests.site.pages import LANGUAGES, MANUAL, TRANSLATED

AXE = ROOT / "build/axe-core-package/axe.min.js"
PHONE = {"width": 390, "height": 844}
PAGES = [
    *((name, lang) for name in [*TRANSLATED, "sections"] for lang in LANGUAGES),
    *((name, "en") for name in MANUAL),
    # The manual is the same English text in all three, so one page stands for the others.
    *((name, lang) for name in MANUAL[:1] for lang in LANGUAGES[1:]),
]
SERIOUS_FINDINGS = """async () => {
  await new Promise(requestAnimationFrame);
  for (const transition of document.getAnimations()) transition.finish();
  await new Promise(requestAnimationFrame);
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""


@pytest.mark.parametrize(("name", "lang"), PAGES)
def test_draws_offline_fits_a_phone_and_is_accessible(visit, name, lang):
    assert AXE.exists(), "run `make axe`"
    page = visit(name, lang)
    expect(page.locator("pre.mermaid, .book-panel[hidden]")).to_have_count(0)
    page.evaluate("document.querySelectorAll('article details').forEach((d) => d.open = true)")
    for chart in page.locator("div.mermaid:visible").all():
        expect(chart.locator("svg .node").first).to_be_visible()
    for figure in page.locator(".asrun-figure").all():
        expect(figure.get_by_role("img")).not_to_have_accessible_name("")

    page.add_script_tag(path=AXE)
    assert page.evaluate(SERIOUS_FINDINGS) == []

    page.locator("label[for=__palette_1]").click()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    page.set_viewport_size(PHONE)
    assert page.evaluate(SERIOUS_FINDINGS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_axe_notices_faint_text(visit):
    page = visit("index")
    page.add_style_tag(content="article h1 { color: #eee !important }")
    page.add_script_tag(path=AXE)
    assert [finding.split(":")[0] for finding in page.evaluate(SERIOUS_FINDINGS)] == [
        "color-contrast"
    ]


def test_the_watch_notices_script_errors_and_outside_requests(visit, problems):
    page = visit("index")
    page.add_script_tag(content="undefinedName")
    page.evaluate("fetch('http://localhost:' + location.port).catch(() => {})")
    assert [problem.split(":")[0] for problem in problems] == ["script error", "outside request"]
    problems.clear()
