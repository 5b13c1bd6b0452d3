"""What a reviewer does with the web pages."""

import subprocess
from pathlib import Path

import pytest
from conftest import ONEDIFF

EVERY_PAGE = ["inline", "side-by-side", "pages", "word", "combine", "chain", "batch/index"]
TEXTS = pytest.mark.parametrize("name", ["inline", "side-by-side"])
SIZES = pytest.mark.parametrize("size", ["desktop", "phone"])
FOLDED = "#text [hidden=until-found]"
CONTRAST = (Path(__file__).parent / "contrast.js").read_text().split("\n", 1)[1].rstrip(";\n")
# Longer than the page waits before it saves the reader's place.
REST = 400


def top(page, selector):
    return page.locator(selector).first.bounding_box()["y"]


def is_in_view(page, selector):
    return 0 <= top(page, selector) < page.viewport_size["height"]


@pytest.mark.parametrize("name", EVERY_PAGE)
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast(visit, name, scheme):
    page = visit(name, scheme=scheme)
    if page.locator("#next").count():
        page.click("#substantive")
        page.click("#next")
    assert page.evaluate(CONTRAST) == []
    page.emulate_media(media="print")
    assert page.evaluate(CONTRAST) == []


@pytest.mark.parametrize("name", EVERY_PAGE)
def test_a_phone_needs_no_scrolling_sideways(visit, name):
    assert visit(name, "phone").evaluate("document.documentElement.scrollWidth - innerWidth") <= 0


@TEXTS
def test_keys_step_through_the_changes_and_a_kind_filters_them(visit, name):
    page = visit(name)
    for key, words in (("j", "Products"), ("j", "1 April 2027"), ("k", "Products")):
        page.keyboard.press(key)
        assert page.inner_text("#text ins.current") == words
    page.select_option("#kind", "amount")
    assert page.locator("nav li:visible").count() == 2


@TEXTS
def test_the_browsers_search_unfolds_text(visit, name):
    page = visit(name)
    folded = page.locator(FOLDED, has_text="A forecast is given in good faith").or_(
        page.locator(FOLDED, has_text="technical description")
    )
    assert folded.count() > 0
    before = page.locator(FOLDED).count()
    # A jump to an anchor reveals it as the search does.
    folded.first.evaluate("block => { block.id = 'sought'; location.hash = 'sought'; }")
    page.wait_for_selector("#sought:not([hidden])")
    assert page.locator(FOLDED).count() < before - 1


@TEXTS
def test_folding_keeps_the_heading_and_the_header_row_of_a_change(visit, name):
    page = visit(name)
    page.select_option("#kind", "amount")
    for words in ("Fees and Payment", "Charged", "Liability"):
        assert page.locator(FOLDED, has=page.get_by_text(words, exact=True)).count() == 0, words
    assert page.locator(FOLDED, has_text="Confidentiality").count() == 1


@TEXTS
@SIZES
def test_a_finding_is_a_few_tab_stops_away_and_leads_to_the_words_to_fix(visit, name, size):
    page = visit(name, size)
    for _ in range(15):
        page.keyboard.press("Tab")
        if page.locator("#summary tr:focus").count():
            break
    assert "still cited" in page.inner_text("#summary tr:focus")
    page.keyboard.press("Enter")
    assert "5.2" in page.inner_text("#text [data-finding]:focus")
    assert is_in_view(page, "#text [data-finding]:focus")
    page.go_back()
    page.wait_for_timeout(REST)
    assert is_in_view(page, "#summary [data-finding]")


@TEXTS
def test_a_move_is_followed_both_ways(visit, name):
    page = visit(name)
    page.locator("#text del.moved").last.click()
    assert is_in_view(page, "#text ins.moved") and not is_in_view(page, "#text del.moved")
    page.locator("#text .note").last.press("Enter")
    assert is_in_view(page, "#text del.moved")


@TEXTS
@SIZES
@pytest.mark.parametrize("media", ["screen", "print"])
def test_an_amount_is_never_broken(visit, name, size, media):
    page = visit(name, size)
    page.emulate_media(media=media)
    for selector in ("#text .grid ins:text-is('$1,150')", "#text .grid del:text-is('$950')"):
        assert page.locator(selector).evaluate("amount => amount.getClientRects().length") == 1


def test_the_sides_stack_on_a_phone(visit):
    page = visit("side-by-side", "phone")
    old, new = (page.locator(f"#text {tag}[data-change='16']").bounding_box() for tag in ("del", "ins"))
    assert new["y"] > old["y"] + old["height"]


@TEXTS
def test_the_place_and_the_filters_survive_a_reload_and_a_visit_elsewhere(visit, desk, name):
    page = visit(name)
    page.check("#substantive")
    page.click("nav [data-link='36']")
    page.mouse.move(800, 400)
    page.mouse.wheel(0, -120)
    page.wait_for_timeout(REST)
    place, listed = top(page, "#text ins.current"), page.locator("nav li:visible").count()
    page.reload()
    assert abs(top(page, "#text ins.current") - place) < 3
    page.goto((desk / "combine.html").as_uri())
    page.go_back()
    assert abs(top(page, "#text ins.current") - place) < 3
    assert page.is_checked("#substantive") and page.locator("nav li:visible").count() == listed


def test_the_next_change_is_that_after_the_screen_and_takes_the_focus(visit):
    page = visit("inline")
    page.keyboard.press("j")
    page.locator("#text ins[data-change='16']").evaluate("mark => mark.scrollIntoView()")
    page.mouse.wheel(0, -10)
    page.wait_for_timeout(REST)
    page.keyboard.press("j")
    assert page.inner_text("#text :focus") == "sixty (60) days"


def test_the_list_is_one_tab_stop_with_arrow_keys_in_it(visit):
    page = visit("inline")
    assert page.locator("nav li[tabindex='0']").count() == 1
    page.locator("nav li[tabindex='0']").press("ArrowDown")
    page.keyboard.press("ArrowDown")
    assert "1 April 2027" in page.inner_text("nav li:focus")


def test_decisions_are_copied_as_flags_that_the_command_takes(visit, desk):
    page = visit("inline")
    for key in "jajajrjrr":
        page.keyboard.press(key)
    page.reload()
    page.click("#copy")
    flags = page.input_value("#selection")
    assert flags == "--accept 1-4,24 --reject 5"
    command = [ONEDIFF, "compare", "old.docx", "new.docx", *flags.split(), "-o", "reply.docx"]
    assert (
        "5 changes accepted, 1 rejected"
        in subprocess.run(command, cwd=desk, check=True, capture_output=True, text=True).stderr
    )


@TEXTS
def test_print_has_all_the_text_and_strands_no_heading(visit, name):
    page = visit(name)
    page.emulate_media(media="print")
    assert not page.is_visible("nav") and page.locator(".fold:visible").count() == 0
    assert all(block.bounding_box()["height"] > 10 for block in page.locator(FOLDED).all())
    assert page.locator("#text :is(h2, h3)").first.evaluate("own => getComputedStyle(own).breakAfter") == "avoid"


@SIZES
def test_pages_scroll_in_step_and_a_change_is_shown_on_both(visit, size):
    page = visit("pages", size)
    page.locator("#summary [data-link='36']").first.click()
    for side in ("deleted", "inserted"):
        assert is_in_view(page, f"rect.{side}[data-change='36']")
    page.locator("rect.deleted[data-change='16']").first.evaluate("own => own.scrollIntoView({ block: 'center' })")
    page.wait_for_timeout(REST)
    depth = "own => own.getBoundingClientRect().top - own.closest('.pane').getBoundingClientRect().top"
    old, new = (
        page.locator(f"rect.{side}[data-change='16']").first.evaluate(depth) for side in ("deleted", "inserted")
    )
    assert abs(old - new) < 60


def test_a_conflict_leads_to_its_start_and_old_and_new_stand_apart(visit):
    page = visit("combine")
    assert "$950$1,000" not in page.inner_text("article")
    page.click("h3 a")
    assert 0 < top(page, "article del") < page.viewport_size["height"]
    assert page.locator(":target ~ del").count() == 1


def test_a_batch_has_its_links_on_a_phone(visit):
    box = visit("batch/index", "phone").locator("a").first.bounding_box()
    assert box["x"] + box["width"] <= 380
