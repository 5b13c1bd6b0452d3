"""Drives the built app in Chromium, from a server of its own on loopback."""

import gzip
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
ONEDIFF = os.environ.get("ONEDIFF", str(ROOT / "target/debug/onediff"))
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def server():
    command = ["node", ROOT / "web/build.mjs", "--keep-engine", "--serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        process.address = process.stdout.readline().strip()
        yield process
        process.terminate()


@pytest.fixture
def page(browser, server):
    """Fails the test if a script does, or if the policy has to block something."""
    context = browser.new_context()
    page = context.new_page()
    page.requests, problems = [], []
    context.on("request", lambda request: page.requests.append(request))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
    page.goto(server.address)
    yield page
    context.close()
    assert not problems


def compare(page, old, new):
    page.set_input_files("#old", old)
    page.set_input_files("#new", new)
    page.click("#compare")


def review(page):
    expect(page.locator("#tally")).to_contain_text("undecided")
    return page.frame_locator("iframe")


def download(page, name):
    if not page.locator("#outputs").is_visible():
        page.click("#download")
    with page.expect_download() as started:
        page.locator(".choice b").get_by_text(name, exact=True).click()
    return Path(started.value.path()).read_bytes()


def written(folder, ending, *arguments):
    out = folder / f"command.{ending}"
    subprocess.run([ONEDIFF, "compare", *arguments, "--out", out], cwd=EXAMPLES, check=True, capture_output=True)
    return out.read_bytes()


def test_decisions_by_keyboard_give_the_commands_files_and_no_request_has_anything_of_a_document(
    page, server, tmp_path
):
    compare(page, EXAMPLES / "old.docx", EXAMPLES / "new.docx")
    expect(review(page).locator("#summary")).to_contain_text("53 changes")
    assert download(page, "Word redline") == written(tmp_path, "docx", "old.docx", "new.docx")
    page.keyboard.press("Escape")
    expect(page.locator("iframe")).to_be_focused()
    for key in "jajr":
        page.keyboard.press(key)
    expect(page.locator("#tally")).not_to_contain_text("0 rejected")
    flags = ["old.docx", "new.docx", *review(page).locator("#selection").input_value().split()]
    assert download(page, "Word redline") == written(tmp_path, "docx", *flags)
    assert download(page, "Clean copy for the other side") == written(tmp_path, "docx", *flags, "--clean")
    assert download(page, "PDF redline") == written(tmp_path, "pdf", *flags, "--view", "inline")

    own = {server.address + path.relative_to(ROOT / "web/dist").as_posix() for path in (ROOT / "web/dist").rglob("*")}
    sent = [request for request in page.requests if not request.url.startswith(("blob:", "data:"))]
    assert {request.url for request in sent} <= own | {server.address}
    assert all(request.method == "GET" and request.post_data is None for request in sent)


def test_it_works_offline_once_loaded(page, server, tmp_path):
    page.keyboard.press("Tab")
    expect(page.locator("#offline")).to_contain_text("offline")
    server.terminate()
    server.wait()
    page.reload()
    compare(page, EXAMPLES / "old.pdf", EXAMPLES / "new.pdf")
    review(page)
    assert download(page, "PDF redline") == written(tmp_path, "pdf", "old.pdf", "new.pdf")


def test_the_first_screen_needs_no_engine_and_far_less_than_three_megabytes(page):
    expect(page.locator("#samples")).to_be_visible()
    needed = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert needed and not any("wasm" in name for name in needed)
    files = [path for path in (ROOT / "web/dist").rglob("*") if path.is_file() and path.suffix != ".wasm"]
    assert sum(len(gzip.compress(path.read_bytes())) for path in files) <= 3_000_000


def test_a_damaged_file_says_what_to_try_and_a_password_is_asked_for(page, tmp_path):
    (tmp_path / "cut.docx").write_bytes((EXAMPLES / "new.docx").read_bytes()[:3000])
    compare(page, EXAMPLES / "old.docx", tmp_path / "cut.docx")
    expect(page.get_by_role("alert").first).to_contain_text("cut.docx: the Word file is damaged")

    locked = tmp_path / "locked.pdf"
    subprocess.run(["qpdf", "--encrypt", "sesame", "owner", "256", "--", EXAMPLES / "new.pdf", locked], check=True)
    compare(page, EXAMPLES / "old.pdf", locked)
    for password, is_second in (("barley", False), ("sesame", True)):
        expect(page.locator("#locked-name")).to_have_text("Password for locked.pdf")
        expect(page.locator("#locked")).to_be_visible()
        expect(page.locator("#wrong")).to_be_visible(visible=is_second)
        page.keyboard.type(password + "\n")
    review(page)
    assert b"/Encrypt" in download(page, "PDF redline")
    page.get_by_text("Word redline", exact=True).click()
    expect(page.locator("#output-problem")).to_contain_text("a PDF instead")


def test_work_can_be_cancelled_and_text_stays_text(page, tmp_path):
    for name, step in (("a.txt", 7), ("b.txt", 11)):
        (tmp_path / name).write_text(" ".join(f"w{number * step % 97}" for number in range(900_000)))
    compare(page, tmp_path / "a.txt", tmp_path / "b.txt")
    page.click("#cancel")
    expect(page.locator("#busy")).to_be_hidden()

    markup = '<img src="x" style="a" onerror="alert(1)"></main>'
    (tmp_path / "a.txt").write_text("A fee is due.")
    (tmp_path / "b.txt").write_text(f"A fee {markup} is due.")
    compare(page, tmp_path / "a.txt", tmp_path / "b.txt")
    expect(review(page).locator("#text")).to_contain_text(markup)


def test_the_samples_can_be_reviewed_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 720})
    page.click("#samples")
    for button in ("#next", "#accept"):
        review(page).locator(button).click()
    expect(review(page).locator(".verdict", has_text="accepted").first).to_be_visible()
    assert all(frame.evaluate("document.documentElement.scrollWidth") <= 360 for frame in page.frames)
