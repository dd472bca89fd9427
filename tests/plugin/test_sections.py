"""What readers see of a section: its ID and version, its provenance, and links that last."""

import hashlib
import platform
import posixpath
import re

import numpy

from tests.plugin.harness import I18N, block, section


def test_heading_and_provenance(book):
    book.write("data/x.csv", "1,2")
    book.write("helper.py", "import numpy")
    book.write("part.md", "Included.")
    book.write("../private.txt", "")
    book.write(".env", "")
    code = "import helper; open('data/x.csv'); open('../private.txt'); open('.env')"
    book.page("a", section(block(code) + '--8<-- "part.md"', "P7-4.1"))
    book.build()
    files = " ".join(
        f"{name} {hashlib.sha256(book.read(name).encode()).hexdigest()[:12]}"
        for name in ("data/x.csv", "helper.py", "part.md")
    )
    assert book.text("a").startswith("Title of P7-4.1 Section P7-4.1 · Version v2020.01.01")
    note = re.search(r'<details class="asrun-provenance.*</details>', book.html("a"))[0]
    assert " ".join(re.sub("<.*?>", " ", note).split()) == (
        "Where these results come from Section P7-4.1 Version v2020.01.01 "
        f"Files read, with the start of each SHA-256 hash {files} "
        f"Software Python {platform.python_version()}, numpy {numpy.__version__}"
    )


def test_the_list_and_links_by_id_survive_a_rename(either_book):
    book = either_book
    book.configure(plugins=I18N)
    book.page("ten", section("## Part", "S-10"))
    book.page("ten.zh", section("## Part", "S-10").replace("Title", "<标题>"))
    book.page("z", section("", "S-2", "v2021.02.03.2"))
    book.page("index", "[go](section:S-10#part)\n\n" + block("print('[p](section:S-10)')"))
    for name in ("ten", "moved/here"):
        (book.root / "docs/moved").mkdir(exist_ok=True)
        for ending in (".md", ".zh.md"):
            (book.root / f"docs/ten{ending}").rename(book.root / f"docs/{name}{ending}")
        book.build()
        for language in ("", "zh/"):
            assert f'<a href="{name}/#part">go' in book.html(f"{language}index")
            assert f'<a href="{name}/">p' in book.html(f"{language}index")
            lasting = f"{language}sections/S-10"
            target = re.search(r'url=([^"]+)', book.html(lasting))[1]
            assert posixpath.normpath(f"{lasting}/{target}") == language + name
    assert book.text("sections").endswith(
        "S-2 Title of S-2 v2021.02.03.2 S-10 Title of S-10 v2020.01.01"
    )
    assert book.text("zh/sections").startswith("小节与版本")
    assert "<标题> of S-10" in book.text("zh/sections")


def test_a_site_without_sections_gets_no_list(book):
    book.page("a", "---\nsection: Sports\n---\n# A")
    book.build()
    assert book.text("a") == "A"
    assert not (book.root / "site/sections").exists()
