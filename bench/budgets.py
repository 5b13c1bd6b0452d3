#!/usr/bin/env python3
"""Times whole comparisons beside other tools, and prints the tables of docs/speed.md with the machine's record.

Needs Linux, a release build of the workspace, GNU time, LibreOffice, poppler, and the packages of
scoring/requirements.txt. Figures from a machine that was doing other work are not results.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "target/release"
SHAPES = ["unrelated", "shuffled", "identical", "table", "paragraph"]
PATIENCE = 60
# The peer's own call, without the start of Python and its imports.
PEER = """
import pathlib, peers, sys, time
with peers.start(sys.argv[1]) as compare:
    began = time.perf_counter()
    compare(*map(pathlib.Path, sys.argv[2:]))
    print(time.perf_counter() - began)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(*command: object, runs: int = 5) -> Cost:
    """The median wall time and peak memory of a process, after one untimed run."""
    costs = []
    for _ in range(1 + runs):
        began = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", *map(str, command)], capture_output=True, check=True)
        costs.append(Cost(time.perf_counter() - began, int(done.stderr.split()[-1]) / 1024))
    return Cost(*map(statistics.median, zip(*costs[1:], strict=True)))


def sides(case: Path, kind: str) -> list[Path]:
    return [case / f"{side}.{kind}" for side in ("old", "new")]


def ours(case: Path, kind: str, *flags: str) -> Cost:
    return measure(RELEASE / "onediff", "compare", *sides(case, kind), "--out", case / f"out.{kind}", *flags)


def peer(tool: str, case: Path, seconds: float) -> str:
    command = ["timeout", str(PATIENCE), sys.executable, "-Bc", PEER, tool, *map(str, sides(case, "docx"))]
    done = subprocess.run(command, cwd=ROOT / "scoring", capture_output=True, check=False)
    if done.returncode:
        return f"over {PATIENCE} s" if done.returncode == 124 else "failed"
    theirs = float(done.stdout.split()[-1])
    return f"{theirs:.2f} s ({theirs / seconds:.0f}×)"


def head(*titles: str) -> None:
    print(f"\n| {' | '.join(titles)} |\n|{' --- |' * len(titles)}")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def cells(cost: Cost, pages: int, baseline: float) -> list[str]:
    per_page = 1024 * (cost.megabytes - baseline) / pages
    return [f"{1000 * cost.seconds:.0f} ms", f"{cost.megabytes:.0f} MB", f"{per_page:.0f} KB"]


def word_files(work: Path, baseline: float) -> None:
    head("Word, pages", "onediff", "Peak", "A page", "Floor", "jubarte", "Docxodus")
    for pages in (5, 40, 120, 1000):
        case = work / f"pages-{pages}"
        cost = ours(case, "docx")
        floor = measure(RELEASE / "onediff-bench", "--floor", case).seconds
        peers = (peer(tool, case, cost.seconds) for tool in ("jubarte", "docxodus"))
        row(pages, *cells(cost, pages, baseline), f"{1000 * floor:.0f} ms (ours {cost.seconds / floor:.1f}×)", *peers)


def pdf_files(case: Path, baseline: float) -> None:
    old, new = sides(case, "pdf")
    if not new.exists():
        convert = ["soffice", f"-env:UserInstallation={(case / 'profile').as_uri()}", "--headless", "--convert-to"]
        subprocess.run([*convert, "pdf", "old.docx", "new.docx"], cwd=case, capture_output=True, check=True)
    pages = int(re.findall(rb"Pages: +(\d+)", subprocess.check_output(["pdfinfo", new]))[0])
    reading = sum(measure("pdftotext", path, "-").seconds for path in (old, new))
    costs = {f"onediff, {view}": ours(case, "pdf", "--view", view) for view in ("marked", "inline", "side-by-side")}
    pdfdelta = shutil.which("pdfdelta", path=Path(sys.executable).parent) or "pdfdelta"
    costs["pdfdelta"] = measure(pdfdelta, old, new, "--old-out", case / "a.pdf", "--new-out", case / "b.pdf", runs=1)
    head(f"PDF, {pages} pages", "Time", "Peak", "A page", "Share of pdftotext's time")
    for name, cost in costs.items():
        row(name, *cells(cost, pages, baseline), f"{cost.seconds / reading:.2f}")


def reviewers(work: Path) -> None:
    cases = [work / f"reviewer-{number}" for number in range(4)]
    files = [cases[0] / "old.docx", *(case / "new.docx" for case in cases)]
    one, four = ours(cases[0], "docx"), measure(RELEASE / "onediff", "combine", *files, "--out", work / "all.docx")
    head("Word, 100 pages", "Time", "Peak", "Ratio")
    for name, cost in (("One comparison", one), ("Four reviewers combined", four)):
        row(name, f"{1000 * cost.seconds:.0f} ms", f"{cost.megabytes:.0f} MB", f"{cost.seconds / one.seconds:.1f}×")


def shapes(work: Path) -> None:
    head("Hard shape, in Word", "1,000 sentences", "10,000 sentences", "Growth", "Peak")
    for name in SHAPES:
        small, large = (ours(work / f"{name}-{count}", "docx") for count in (1000, 10000))
        times = (f"{1000 * cost.seconds:.0f} ms" for cost in (small, large))
        row(name, *times, f"{large.seconds / small.seconds:.1f}×", f"{large.megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, default=ROOT / "target/budgets", help="where the pairs are written")
    work = parser.parse_args().work.resolve()
    subprocess.run([RELEASE / "onediff-bench", work], check=True)
    facts = dict(re.findall(r"(?m)^([\w ]+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text()))
    flags = sorted({"avx2", "avx512f", "sha_ni", "asimd"} & set(facts.get("flags", facts.get("Features", "")).split()))
    print(f"Machine: {facts.get('model name', os.uname().machine)}, {os.cpu_count()} cores ({', '.join(flags)}).")
    loads, baseline = [os.getloadavg()[0]], measure(RELEASE / "onediff", "--version").megabytes
    word_files(work, baseline)
    loads.append(os.getloadavg()[0])
    pdf_files(work / "pages-120", baseline)
    reviewers(work)
    shapes(work)
    loads.append(os.getloadavg()[0])
    print(f"\nLoad average before, during and after the runs: {', '.join(f'{load:.1f}' for load in loads)}.")


if __name__ == "__main__":
    main()
