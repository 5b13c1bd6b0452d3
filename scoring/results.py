#!/usr/bin/env python3
"""Scores the real sets and the eval set, and writes docs/results.md.

Needs a build of the workspace, LibreOffice with its Python bridge, the Noto fonts, poppler, tesseract with
German, French and Spanish, and the packages of requirements.txt. The renderings and the other tools' outputs are kept
in the work folder, so a rerun resumes.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import real

ROOT = Path(__file__).resolve().parent.parent
PDF_EVERY, PEER_EVERY, SCAN_EVERY = 3, 13, 7
PEERS = {"jubarte": "jubarte", "docxodus": "Docxodus", "wmlcomparer": "WmlComparer", "libreoffice": "LibreOffice"}
GOALS = [
    ("nodes", "boundary.F1", 0.95),
    ("tracked", "boundary.F1", 0.93),
    ("pdf", "boundary.F1", 0.90),
    *(("nodes", f"align.F1.{kind}", 0.99) for kind in ("edited", "moved", "split", "merged")),
    ("nodes", "align.F1.unrelated", 0.96),
    ("nodes", "frag.unit", 1.10),
    ("nodes", "type.acc.all", 0.998),
    ("nodes", "value.acc.all", 0.998),
    ("nodes", "signal.acc", 0.95),
    *(("nodes", f"{group}.{rate}", 0.99) for group in ("cascade", "rename") for rate in "PR"),
    *((source, "verify.fallback", 0.0) for source in ("nodes", "docx", "pdf")),
    ("scan", "boundary.F1", 0.75),
    ("scan", "noise.changes.share", 0.05),
    ("scan", "ocr.flag.R", 0.90),
    ("scan", "missed.value", 0.0),
    ("combine", "attribution", 0.995),
    *(("combine", f"{metric}.{rate}", bar) for metric, bar in (("shared", 0.99), ("conflict", 0.98)) for rate in "PR"),
    ("combine", "invertible", 1.0),
]
CEILINGS = ("frag.unit", "verify.fallback", "noise.changes.share", "missed.value")
SOURCES = {"nodes": "Gold nodes", "docx": "Word files", "tracked": "Tracked changes", "pdf": "PDFs"}
TITLES = {**SOURCES, "scan": "Scans", "combine": "Combining"}
Rows = dict[tuple[str, str], dict[str, Any]]


def cell(row: dict[str, Any] | None, with_interval: bool = True) -> str:
    if row is None:
        return "–"
    interval = f" ({row['low']:.3f} to {row['high']:.3f})" if with_interval and row["low"] is not None else ""
    return f"{row['value']:.3f}{interval}"


def table(titles: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [titles, ["---"] * len(titles), *rows])


def real_part(twins: list[str], human: list[list[str]]) -> str:
    return f"""# Results

`scoring/results.py` writes this page. The real sets come first: neither their edits nor their PDFs are ours. The
engine was tuned on them, so other files may do less well.

## A Word file against its own PDF

Each PDF was made from its Word file, by the publisher (OpenChain, OWASP) or, for six of the GSA's, by LibreOffice.
A pair is quiet if it has no substantive change and no finding. One pair really differs, in its title.

{table(["Pairs", "Quiet", "Substantive changes and findings"], [twins])}

## People's own tracked changes

Each file is an amendment of the US Army's acquisition rules, published by the GSA. Its changes are rejected and
accepted, and each tool compares the two results. A redline is exact if it holds the words of both. Over the exact
ones, precision is the share of the tool's marked words that the editors marked too, and recall the share of theirs
that it marks. Editors retype much that did not change, so recall is never whole. Pieces are the tool's separate
changes for each of theirs.

{table(["Tool", "Exact", "Precision", "Recall", "Pieces"], human)}

"""


def gold_part(digest: str, ours: dict[str, Rows], peers: dict[str, Rows]) -> str:
    def goal(source: str, metric: str, bar: float) -> list[str]:
        row, is_ceiling = ours[source][metric, "all"], metric in CEILINGS
        is_met = row["value"] <= bar if is_ceiling else row["value"] >= bar
        wanted = f"{'at most' if is_ceiling else 'at least'} {bar:g}"
        # Three digits may round a miss up to its goal.
        value = cell(row) if is_met or round(row["value"], 3) != bar else f"{row['value']:.5f}"
        return [TITLES[source], f"`{metric}`", value, wanted, "yes" if is_met else "**no**"]

    def count(rows: Rows) -> int:
        return int(rows["pairs.nodiff", "all"]["pairs"])

    scopes = sorted({scope for source in SOURCES for _, scope in ours[source]} - {"all"})
    by_scope = [[scope, *(cell(ours[own].get(("boundary.F1", scope)), False) for own in SOURCES)] for scope in scopes]
    metrics = ["boundary.F1", "boundary.P", "boundary.R", "frag.unit", "missed.sentence"]
    metrics += ["roundtrip.accept", "roundtrip.reject"]
    by_tool = [
        [tool, *(cell(rows.get((m, "all")), m == "boundary.F1") for m in metrics)] for tool, rows in peers.items()
    ]
    noise = ["boundary.F1", "noise.changes.share", "noise.changes.per10kchars", "missed.value"]
    noise += ["ocr.flag.P", "ocr.flag.R", "ocr.flag.share"]
    scanners = sorted({scope for _, scope in ours["scan"] if scope.startswith(("all", "scanner:"))})
    by_scanner = [[scope, *(cell(ours["scan"].get((m, scope)), False) for m in noise)] for scope in scanners]
    return f"""## The gold set

[Gold sets and scoring](scoring.md) defines the rows. The set is the `eval` role
of the default seed, with the hash `{digest[:16]}`. Its contracts and labels are generated, so they show how
the engine handles known edits, and not how varied real contracts are. Brackets hold 95% intervals.

### Goals

Gold nodes, Word files and tracked changes are scored on all {count(ours["nodes"])} pairs, and PDFs on \
{count(ours["pdf"])}, one in {PDF_EVERY}.
Scans are scored on {count(ours["scan"])}, one in {SCAN_EVERY} of those in de, en, es and fr, and combining on all \
{ours["combine"]["invertible", "all"]["pairs"]} cases.

{table(["Scored on", "Metric", "Value", "Goal", "Met"], [goal(*line) for line in GOALS])}

### Other tools

Each tool's tracked changes, read by one reader, on the same {count(peers["onediff"])} pairs, one in {PEER_EVERY}. The
tools run with their defaults, at the versions in `scoring/requirements.txt` and Debian 12's LibreOffice.

{table(["Tool", *(f"`{metric}`" for metric in metrics)], by_tool)}

### Scans

The reading of scans was tuned on these pairs too, so other scans may do less well.

{table(["Scope", *(f"`{metric}`" for metric in noise)], by_scanner)}

### Boundary F1 by scope

A formatting revision is not counted as a change, so no tool's tracked changes score on `edit:format`.

{table(["Scope", *SOURCES.values()], by_scope)}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, default=ROOT / "target/results", help="where the sets are kept")
    parser.add_argument("--office-python", default="/usr/bin/python3", help="a Python that has the `uno` module")
    parser.add_argument("--programs", type=Path, default=ROOT / "target/release", help="where the build is")
    arguments = parser.parse_args()
    data, docx, pdf, scan, cases = (arguments.work / name for name in ("eval", "docx", "pdf", "scan", "combine"))

    def run(program: str, *flags: object) -> str:
        command = [str(arguments.programs / program), *map(str, flags)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

    def score(name: str, *flags: object, verb: str = "score", gold: Path = data) -> Rows:
        out = arguments.work / f"{name}.json"
        run("onediff-score", verb, "--data", gold, "--out", out, *flags)
        return {(row["metric"], row["scope"]): row for row in json.loads(out.read_text())}

    digest = run("onediff-goldsets", "generate", "--out", data, "--verify")
    run("onediff-goldsets", "render", "--data", data, "--out", docx)
    run("onediff-goldsets", "generate-combine", "--out", cases)
    for folder, every in ((pdf, PDF_EVERY), (scan, SCAN_EVERY)):
        if not (folder / "manifest.sha256").exists():
            run(
                "onediff-goldsets", "render", "--data", data, "--out", folder, "--format", folder.name, "--every", every
            )
    ours = {
        "nodes": score("nodes"),
        "docx": score("docx", "--rendered", docx),
        "tracked": score("tracked", "--rendered", docx, "--own-tracked"),
        "pdf": score("pdf", "--rendered", pdf),
        "scan": score("scan", "--rendered", scan),
        "combine": score("combine", verb="score-combine", gold=cases),
    }
    sample = ["--rendered", docx, "--every", PEER_EVERY]
    peers = {"onediff": score("onediff", *sample, "--own-tracked")}
    for tool, title in PEERS.items():
        python, out = arguments.office_python if tool == "libreoffice" else sys.executable, arguments.work / tool
        subprocess.run([python, ROOT / "scoring/peers.py", tool, docx, out, f"--every={PEER_EVERY}"], check=True)
        peers[title] = score(tool, *sample, "--tracked", out, "--tool", tool)
    first = real_part(real.twins(run, arguments.work), real.human(run, arguments.work / "human"))
    (ROOT / "docs/results.md").write_text(first + gold_part(digest, ours, peers), encoding="utf-8")


if __name__ == "__main__":
    main()
