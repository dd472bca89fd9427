"""A lesson shows quickly: it is small, and it waits for neither Mermaid nor the search index."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from tests.site.pages import LANGUAGES, LESSONS, address

BUDGET = 250_000
HEAVY = re.compile(r"mermaid\.min\.js|search_index\.json")


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("section", LESSONS)
def test_a_lesson_shows_within_its_budget(new_page, root, site, section, lang):
    page, asked, held = new_page(), set(), []
    page.context.route(HEAVY, lambda route: held.append(route))  # answered only at the end
    page.context.on("request", lambda request: asked.add(request.url))
    page.goto(root + address(section, lang), wait_until="commit")

    expect(page.locator(".asrun-provenance")).to_be_visible()  # the end of the text
    expect(page.locator(".asrun-table").first).to_be_visible()
    expect(page.locator(".book-panel[hidden], html.no-js")).to_have_count(0)
    page.wait_for_function("performance.getEntriesByName('first-contentful-paint').length")

    paths = [url.removeprefix(root).split("?")[0] for url in asked if not HEAVY.search(url)]
    files = [site / path / "index.html" if path.endswith("/") else site / path for path in paths]
    weight = sum(len(gzip.compress(file.read_bytes(), 6)) for file in files)
    print(f"{section} {lang}: {weight / 1000:.0f} kB gzipped")
    for route in held:
        route.continue_()
    assert any("bundle" in path for path in paths)
    assert weight <= BUDGET
