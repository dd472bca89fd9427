import pytest

from tests.plugin.harness import Book


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "book").begin()


@pytest.fixture(params=["mkdocs", "properdocs"])
def either_book(tmp_path, request):
    """For whatever leans on the site generator's internals."""
    return Book(tmp_path / "book", request.param).begin()


@pytest.fixture(params=["auto", "spawn"])
def forked_or_spawned(book, request):
    book.configure(asrun=f"{{asrun: {{start: {request.param}}}}}")
    return book
