"""The label flip and the epoch slider, against the figures that the lessons publish."""

import pytest
from playwright.sync_api import expect

TOUCH = {"has_touch": True, "is_mobile": True, "viewport": {"width": 390, "height": 844}}


def wrong_rows(control):
    return control.locator("tr[data-wrong=yes] th")


def test_each_flip_under_each_tie_rule(visit):
    control = visit("P7-3.1").locator("#label-flip")
    expect(control.get_by_role("status")).to_have_text("Flipped: none. Wrong queries: none.")
    wrong = {
        "smaller": {"R1": ["Q1"], "R2": ["Q2"], "R3": ["Q3", "Q4"], "R4": ["Q5"]},
        "larger": {"R1": [], "R2": ["Q1", "Q2"], "R3": ["Q3"], "R4": ["Q4", "Q5"]},
    }
    for tie, by_row in wrong.items():
        control.get_by_label(f"the {tie} ID").check()
        for row, queries in by_row.items():
            control.get_by_label(f"Flip the label of {row}").check()
            expect(wrong_rows(control)).to_have_text(queries)
            control.get_by_label(f"Flip the label of {row}").uncheck()


def test_a_tap_moves_the_boundary_and_flips_add_up(visit):
    control = visit("P7-3.1", **TOUCH).locator("#label-flip")
    regions = control.locator(".book-region:visible")

    def boundary():
        line, right = control.locator(".book-line").bounding_box(), regions.last.bounding_box()
        return -4 + 8 * (right["x"] - line["x"]) / line["width"]

    expect(regions).to_have_text(["class 0", "class 1"])
    assert boundary() == pytest.approx(0, abs=0.05)
    control.get_by_label("Flip the label of R3").tap()
    assert boundary() == pytest.approx(2, abs=0.05)
    control.get_by_label("Flip the label of R2").tap()
    expect(regions).to_have_text(["class 0", "class 1", "class 0", "class 1"])
    expect(wrong_rows(control)).to_have_text(["Q2", "Q3", "Q4"])


def test_flipping_by_keyboard(visit):
    page = visit("P7-3.1")
    control = page.locator("#label-flip")
    expect(control).to_be_visible()
    control.get_by_label("Flip the label of R1").focus()
    for key in ["Tab", "Tab", "Space", "Tab", "Tab", "ArrowRight"]:
        page.keyboard.press(key)
    expect(control.get_by_role("status")).to_have_text("Flipped: R3. Wrong queries: Q3.")


@pytest.mark.parametrize(("lang", "row"), [("en", "eval-05"), ("zh", "평가-05"), ("fa", "eval-05")])
def test_the_slider_by_keyboard(visit, lang, row):
    control = visit("P7-4.1", lang).locator("#epoch-slider")
    slider, summary = control.get_by_role("slider"), control.get_by_role("status")
    fifth, marker = control.locator(".book-bar").nth(4), control.locator("circle").first
    expect(summary).to_contain_text("0.620")
    expect(fifth).to_have_text("0.507")
    start = marker.bounding_box()

    for _ in range(3):
        slider.press("ArrowRight")
    expect(summary).to_contain_text("0.493")
    expect(wrong_rows(control)).to_have_count(0)
    slider.press("ArrowRight")
    expect(wrong_rows(control)).to_have_text([row])
    slider.press("End")
    expect(summary).to_contain_text("0.363")
    expect(summary).to_contain_text("0.857")
    expect(fifth).to_have_text("0.456")
    end = marker.bounding_box()
    assert end["x"] > start["x"] + 100


def test_the_learning_rate_by_touch(visit):
    control = visit("P7-4.1", **TOUCH).locator("#epoch-slider")
    slider, summary = control.get_by_role("slider"), control.get_by_role("status")
    expect(slider).to_be_visible()
    slider.tap(position={"x": slider.bounding_box()["width"] - 2, "y": 20})
    curves = set()
    for rate, loss, errors in [("0.1", "0.518", "none"), ("0.6", "0.308", "eval-05")]:
        control.get_by_label(rate, exact=True).tap()
        expect(summary).to_contain_text(f"Epoch 12: evaluation loss {loss}")
        expect(summary).to_contain_text(f"Errors: {errors}.")
        curves.add(control.locator("g[display=inline] .evaluation").first.get_attribute("points"))
    assert len(curves) == 2


@pytest.mark.parametrize(("section", "result"), [("P7-3.1", "Q4"), ("P7-4.1", "0.363")])
@pytest.mark.parametrize("medium", ["no script", "print"])
def test_the_static_result_stands(visit, section, result, medium):
    page = visit(section, java_script_enabled=medium == "print")
    if medium == "print":
        expect(page.locator(".book-control")).to_be_visible()
        page.emulate_media(media="print")
    expect(page.locator(".book-panel:visible")).to_have_count(0)
    expect(page.locator(".asrun-figure svg").first).to_be_visible()
    expect(page.locator(".asrun-table:visible", has_text=result).first).to_be_visible()
