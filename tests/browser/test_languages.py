"""Search, the language switch and the 404 page."""

import re

import pytest
from playwright.sync_api import expect

from tests.site.pages import LANGUAGES, MANUAL, address, article

ARABIC_KEYBOARD = str.maketrans("یک", "يك")


def search(page, query):
    """The addresses that a search finds."""
    page.locator(".md-search__input").fill(query)
    expect(page.locator(".md-search-result__item mark").first).to_be_attached()
    return page.locator(".md-search-result__link").evaluate_all("all => all.map(a => a.href)")


def language_of(url, root):
    first = url.removeprefix(root).split("/")[0]
    return first if first in LANGUAGES else "en"


def prose(site, lang):
    return "\n".join(
        p.text for p in article(site, "P7-4.4", lang).select(":scope > p:not([class])")
    )


def test_a_chinese_term_from_mid_sentence(visit, root, site):
    term = re.search(r"[\u4e00-\u9fff]{3}([\u4e00-\u9fff]{4})[\u4e00-\u9fff]", prose(site, "zh"))[1]
    page = visit("index", "zh")
    found = search(page, term)
    assert root + address("P7-4.4", "zh") in found
    assert set(page.locator(".md-search-result mark").all_text_contents()) == {term}


def test_a_persian_word_typed_with_arabic_letters(visit, root, site):
    words = re.findall(r"[آ-ی\u200c]+", prose(site, "fa"))
    word = max((word for word in words if "ی" in word and "ک" in word), key=len)
    page = visit("index", "fa")
    found = search(page, word.translate(ARABIC_KEYBOARD).replace("\u200c", ""))
    assert root + address("P7-4.4", "fa") in found
    assert word in page.locator(".md-search-result mark").all_text_contents()


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_term_that_all_languages_have_is_found_in_the_readers_only(visit, root, lang):
    found = search(visit("P7-3.1", lang), "SGDClassifier")
    assert root + address("P7-4.3", lang) in found
    assert {language_of(url, root) for url in found} == {lang}


def test_a_query_is_text_and_not_a_pattern(visit):
    page = visit("index")
    assert search(page, "e(1")
    page.locator(".md-search__input").fill("[.*\\ <img>")
    expect(page.locator(".md-search-result__meta")).to_have_text("No matching documents")


def test_switching_language_two_links_deep_keeps_the_section(visit, root):
    page = visit("index")
    page.locator(".md-footer__link--next").click()
    page.wait_for_url(root + address("P7-3.1"))
    page.locator(".md-footer__link--next").click()
    page.wait_for_url(root + address("P7-3.2"))
    for lang, direction in [("fa", "rtl"), ("zh", "ltr"), ("en", "ltr")]:
        page.locator(".md-select button").focus()
        page.locator(f".md-select__link[hreflang={lang}]").click()
        page.wait_for_url(root + address("P7-3.2", lang))
        expect(page.locator("html")).to_have_attribute("lang", lang)
        expect(page.locator("h1")).to_have_css("direction", direction)
        expect(page.locator(".asrun-section")).to_contain_text("P7-3.2")


def test_the_manual_runs_left_to_right_on_the_persian_site(visit):
    page = visit(MANUAL[0], "fa")
    expect(page.locator("[lang=en] h1")).to_have_css("direction", "ltr")
    expect(page.locator(".book-untranslated")).to_have_css("direction", "rtl")


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_missing_page_leads_home_in_each_language(new_page, root, problems, lang):
    page = new_page(viewport={"width": 390, "height": 844})
    page.goto(root + "zh/no/such/page/")
    assert problems.pop() == f"404 {root}zh/no/such/page/"
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator(f"a:lang({lang})").click()
    page.wait_for_url(root + address("index", lang))
