"""Opens the command's web pages in Chromium, from files and without a network."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
ONEDIFF = os.environ.get("ONEDIFF", str(ROOT / "target/debug/onediff"))
SIZES = {"desktop": (1400, 900), "phone": (380, 740)}


@pytest.fixture(scope="session")
def desk(tmp_path_factory):
    """A folder with the samples, and a web page of each kind."""
    folder = tmp_path_factory.mktemp("desk")
    (folder / "signed").mkdir()
    for name in ("old.docx", "new.docx", "old.pdf", "new.pdf"):
        shutil.copy(ROOT / "examples" / name, folder)
    shutil.copy(folder / "new.docx", folder / "signed")
    text = subprocess.run([ONEDIFF, "read", "old.docx"], cwd=folder, check=True, capture_output=True, text=True).stdout
    for name, fee in (("base", "$950"), ("legal", "$1,000"), ("sales", "$1,100")):
        (folder / f"{name}.txt").write_text(text.replace("$950", fee))
    for command in (
        "compare old.docx new.docx -o inline.html",
        "compare old.docx new.docx --view side-by-side -o side-by-side.html",
        "compare old.pdf new.docx --view pages -o pages.html",
        "compare old.docx new.docx --style word -o word.html",
        "combine base.txt legal.txt sales.txt -o combine.html",
        "chain old.docx new.docx old.pdf -o chain.html",
        "batch old.docx signed --out-dir batch",
    ):
        subprocess.run([ONEDIFF, *command.split()], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, desk):
    """Opens a page, and fails the test if one of its scripts does."""
    contexts, errors = [], []

    def open_page(name, size="desktop", scheme="light"):
        width, height = SIZES[size]
        context = browser.new_context(viewport={"width": width, "height": height}, color_scheme=scheme, offline=True)
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((desk / f"{name}.html").as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
