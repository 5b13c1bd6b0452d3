"""Scores the planted contracts after LibreOffice has saved them as .doc, RTF and OpenDocument text."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ENDINGS = ("doc", "rtf", "odt")
LEAST_F1 = 0.95


def save_cases(cases: list[Path], ending: str, work: Path) -> list[Path]:
    """Gives a folder for each case, with its two versions in that format."""
    sources = []
    for case in cases:
        for side in ("old", "new"):
            sources.append(shutil.copy(case / f"{side}.docx", work / f"{case.name}.{side}.docx"))
    profile = f"-env:UserInstallation={(work / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", ending, "--outdir", work, *sources]
    subprocess.run(command, check=True, capture_output=True)
    folders = []
    for case in cases:
        folder = work / ending / case.name
        folder.mkdir(parents=True)
        shutil.copy(case / "expect.json", folder)
        for side in ("old", "new"):
            # The checker looks for this name, and onediff goes by the content.
            (work / f"{case.name}.{side}.{ending}").rename(folder / f"{side}.docx")
        folders.append(folder)
    return folders


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--onediff", type=Path, required=True)
    parser.add_argument("--shared", type=Path, required=True)
    arguments = parser.parse_args()
    cases = sorted((arguments.shared / "corpus/planted").glob("edits-*"))
    checker = [sys.executable, arguments.shared / "tools/check_changes.py", "--onediff", arguments.onediff.resolve()]
    scores = []
    with tempfile.TemporaryDirectory() as work:
        for ending in ENDINGS:
            folders = save_cases(cases, ending, Path(work))
            report = subprocess.run(
                [*checker, "--from", "docx", "-v", *folders], capture_output=True, text=True, check=False
            ).stdout
            print(f"{ending}: {report}")
            scores.append(float(re.findall(r"F1\W+([\d.]+)", report)[-1]))
    return int(min(scores) < LEAST_F1)


if __name__ == "__main__":
    sys.exit(main())
