"""`mkdocs serve`, as an author's open tab follows it."""

from playwright.sync_api import expect

from tests.plugin.harness import Book


def test_an_error_is_seen_where_the_author_is_and_a_deleted_page_comes_back(
    new_page, problems, tmp_path
):
    book = Book(tmp_path / "book").begin()
    text = "# Long\n\n" + "Prose.\n\n" * 200 + "It holds `{claim} 1 < 2`.\n"
    file = book.page("a", text)
    with book.serving() as server:
        page = new_page()
        page.goto(server.url + "a/")
        page.locator("article p").last.scroll_into_view_if_needed()
        book.edit("docs/a.md", "1 < 2", "1 > 2")
        expect(page.get_by_role("alert")).to_contain_text("false claim: 1 > 2")
        page.locator("article p").last.scroll_into_view_if_needed()
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
        expect(page.locator("h1")).not_to_be_in_viewport()
        file.unlink()
        expect(page.locator("h1")).to_contain_text("404")
        book.page("a", text)
        expect(page.locator("h1")).to_have_text("Long")
        page.close()
    problems.remove(f"404 {server.url}a/")
