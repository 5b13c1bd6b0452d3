"""Scores the real sets: Word files against their own PDFs, and people's own tracked changes.

The sets and the reader of tracked changes are in the folder `shared` beside the checkout.
"""

import csv
import importlib
import json
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import peers

SHARED = Path(__file__).resolve().parent.parent.parent / "shared"
PEERS = {"jubarte": "jubarte", "docxodus": "Docxodus"}
Run = Callable[..., str]


def twins(run: Run, work: Path) -> list[str]:
    """How many pairs there are, how many of them are quiet, and their substantive changes and findings."""
    folder, listing = SHARED / "corpus/twins", work / "twin.json"
    counts = []
    with (folder / "pairs.tsv").open(encoding="utf-8") as file:
        for pair in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            run("onediff", "compare", folder / pair["old"], folder / pair["new"], "--out", listing)
            found = json.loads(listing.read_text(encoding="utf-8"))
            counts.append(sum(change["substantive"] for change in found["changes"]) + len(found["findings"]))
    return [str(len(counts)), str(counts.count(0)), str(sum(counts))]


def agreement(files: list[Path], work: Path, tool: str, compare: peers.Compare) -> list[str]:
    """One tool's row. Its redlines are kept, so a rerun resumes."""
    sys.path.append(str(SHARED / "tools"))
    marks = importlib.import_module("check_marks")
    total: Counter[str] = Counter()
    for file in files:
        redline = work / f"{file.stem}.{tool}.docx"
        try:
            if tool == "onediff" or not redline.exists():
                redline.write_bytes(compare(work / f"{file.stem}.old.docx", work / f"{file.stem}.new.docx"))
        except Exception:  # noqa: BLE001, S112 (a tool that fails has no exact redline for that pair)
            continue
        if (counts := marks.agreement(file, redline)) is not None:
            total.update(counts, exact=1)
    return [
        tool,
        f"{total['exact']} of {len(files)}",
        f"{total['both'] / total['ours']:.1%}",
        f"{total['both'] / total['theirs']:.1%}",
        f"{total['our_pieces'] / total['their_pieces']:.2f}",
    ]


def human(run: Run, work: Path) -> list[list[str]]:
    """A row for each tool."""
    work.mkdir(parents=True, exist_ok=True)
    files = sorted((SHARED / "corpus/human").glob("*.docx"))
    for file in files:
        run("onediff", "reject", file, "--out", work / f"{file.stem}.old.docx")
        run("onediff", "accept", file, "--out", work / f"{file.stem}.new.docx")

    def ours(old: Path, new: Path) -> bytes:
        run("onediff", "compare", old, new, "--out", work / "redline.docx")
        return (work / "redline.docx").read_bytes()

    rows = [agreement(files, work, "onediff", ours)]
    for tool, title in PEERS.items():
        with peers.start(tool) as compare:
            rows.append(agreement(files, work, title, compare))
    return rows
