"""Python in the page, on the site's own copy of Pyodide."""

import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from presentation.programs import program
from tests.conftest import ROOT


def run(form, status="done"):
    """Press Run and return what was printed."""
    form.locator("[name=run]").click()
    expect(form).not_to_have_attribute("data-status", re.compile("loading|running"))
    printed = form.locator("pre").text_content()
    assert form.get_attribute("data-status") == status, printed
    return printed


def on_this_machine(module, *args):
    command = [sys.executable, "-X", "utf8", "-m", module, *args]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


@pytest.mark.parametrize(
    ("section", "lang", "published"),
    [("P7-3.1", "fa", "Q3, Q4"), ("P7-4.1", "zh", "평가-05"), ("P7-4.2", "en", "0.324")],
)
def test_unedited_code_prints_the_published_figures(visit, section, lang, published):
    printed = run(visit(section, lang).locator(".book-playground"))
    code = program(section, lang)
    assert published in printed
    assert printed == on_this_machine(code.module, *code.args)


def test_edit_fail_stop_and_reset(visit):
    form = visit("P7-4.1").locator(".book-playground")
    editor = form.locator("textarea:visible")
    assert "0.363" in run(form)

    form.get_by_label("File").select_option("snippets/record.py")
    editor.fill(editor.input_value().replace("= 0.35", "= 0.10"))
    assert "0.518" in run(form)

    form.get_by_label("File").select_option("snippets/routing.py")
    editor.fill("print('<b>bold</b>', end='')\n1 / 0")
    printed = run(form, "failed")
    assert printed.startswith("<b>bold</b>Traceback")
    assert re.findall(r'File "(.*)", line (\d+)', printed) == [("snippets/routing.py", "2")]

    editor.fill("input()")
    assert "Error" in run(form, "failed")

    editor.fill("print('looping')\nwhile True: pass")
    editor.press("Control+Enter")
    expect(form.locator("pre")).to_have_text("looping")
    form.get_by_role("button", name="Stop").click()
    expect(form.get_by_role("status")).to_have_text("Stopped.")

    form.get_by_role("button", name="Reset").click()
    expect(form.locator("pre")).to_be_empty()
    assert "0.363" in run(form)

    editor.fill("while True: print('x' * 50)")
    assert len(run(form, "flooded")) < 300_000


def test_nothing_loads_until_asked_for(new_page, root):
    page, requests = new_page(), []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(root + "labels/one-wrong-label/", wait_until="networkidle")
    assert not [url for url in requests if re.search(r"pyodide|python\.js", url)]
    with page.context.expect_event("request", lambda request: "pyodide.mjs" in request.url):
        page.get_by_role("button", name="Run").click()


@pytest.mark.parametrize("missing", ["pyodide.mjs", "*.wasm", "*.zip", "*.json", "numpy-*"])
def test_the_page_says_why_python_did_not_load(visit, root, missing):
    page = visit("P7-3.1")
    page.context.route(f"{root}pyodide/{missing}", lambda route: route.abort())
    form = page.locator(".book-playground")
    assert run(form, "unavailable").startswith(f"{root}pyodide/\n")
    expect(form.get_by_role("status")).to_contain_text("Python could not be loaded")
    expect(form.get_by_role("button", name="Run")).to_be_enabled()


def test_the_readers_csv_gives_the_record_and_stays_in_the_browser(visit, tmp_path):
    lesson = (ROOT / "assets/data/support-routing.en.csv").read_text(encoding="utf-8")
    mine = tmp_path / "我的 data.csv"
    mine.write_text(
        lesson.replace("text,label", "message,team").replace("texting", "<b>texting</b>"), "utf-16"
    )
    page, sent = visit("P7-4.5"), []
    page.context.on("request", lambda request: sent.append(request))
    form = page.locator(".book-playground")
    form.get_by_label("Your CSV").set_input_files(mine)

    refusal = run(form, "failed")
    assert "text" in refusal and refusal.count("\n") == 1

    form.get_by_label("Text column").fill("message")
    form.get_by_label("Label column").fill("team")
    assert {"0.714", "0.857", "0.363"} <= set(re.findall(r"\d\.\d+", run(form)))
    expect(form.frame_locator("iframe").locator("body")).to_contain_text("<b>texting</b>")
    with page.expect_download() as saved:
        form.get_by_text("Save the record").click()
    last = json.loads(saved.value.path().read_bytes())["history"][-1]
    assert last["errors"] == ["eval-05"]
    assert last["eval_loss"] == pytest.approx(0.363, abs=5e-4)

    assert any("numpy" in request.url for request in sent)
    assert all(r.method == "GET" and "?" not in r.url for r in sent)


def test_a_huge_file_is_refused_before_python_loads(visit, tmp_path):
    huge = tmp_path / "huge.csv"
    with huge.open("wb") as file:
        file.truncate(50_000_001)
    form = visit("P7-4.5").locator(".book-playground")
    form.get_by_label("Your CSV").set_input_files(huge)
    run(form, "too_large")
    expect(form.get_by_role("status")).to_contain_text("over 50 MB")
