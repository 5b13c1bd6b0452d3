"""These tests run against the installed package, and compare it with the command that cargo built."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
ONEDIFF = os.environ.get("ONEDIFF", str(ROOT / "target/debug/onediff"))


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """Works in a folder with the samples."""
    for name in ("old.docx", "new.docx", "old.pdf", "new.pdf"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def written(desk):
    """The file that the command writes for some arguments."""

    def run(arguments, ending):
        subprocess.run([ONEDIFF, *arguments.split(), "--out", f"command.{ending}"], check=True, capture_output=True)
        return (desk / f"command.{ending}").read_bytes()

    return run
