#!/usr/bin/env python3
"""Decides random subsets of the changes of every real Word contract pair, and has an outside checker judge them.

Each round accepts some changes, rejects others and leaves the rest tracked. Rejecting all that is left in that file
must give the file in which the rest was rejected at once, and accepting all must give the one in which it was accepted.
Accepting everything must give the new file, and rejecting everything the old one. Needs lxml.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# Subsets are drawn again if they part changes that only make sense together.
ATTEMPTS = 6
# So few changes may all be of one row.
FEW = 4
MARKUP = {"schema", "package"}


@dataclass
class Trial:
    onediff: Path
    checker: Path
    old: Path
    new: Path
    work: Path

    def compare(self, out: str, *flags: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.onediff), "compare", str(self.old), str(self.new), "--out", str(self.work / out), *flags]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def check(self, old: Path, new: Path, redline: Path) -> str:
        """What the checker objects to, or nothing."""
        problems = self.problems(old, new, redline)
        # Whatever was wrong with the markup of either input may be in the result.
        if problems.keys() & MARKUP:
            inherited = self.problems(self.old, self.new, redline)
            problems = {kind: own for kind, own in problems.items() if kind in inherited or kind not in MARKUP}
        return json.dumps(problems, ensure_ascii=False) if problems else ""

    def problems(self, old: Path, new: Path, redline: Path) -> dict[str, list[str]]:
        command = [sys.executable, str(self.checker), str(old), str(new), str(redline), "--json"]
        report = json.loads(subprocess.run(command, capture_output=True, text=True, check=False).stdout)
        return {kind: own for kind, own in report["problems"].items() if own}

    def extremes(self) -> list[str]:
        faults = []
        for flag, expected in (("--accept", self.new), ("--reject", self.old)):
            done = self.compare("all.docx", flag, "rest")
            fault = done.stderr if done.returncode else self.check(expected, expected, self.work / "all.docx")
            faults += [f"{flag} rest: {fault}"] if fault else []
        return faults

    def subset(self, count: int, lots: random.Random) -> list[str]:
        for attempt in range(ATTEMPTS):
            numbers = [str(number) for number in lots.sample(range(1, count + 1), count)]
            size = max(1, lots.randint(0, count // 2) >> attempt)
            accepted, rejected = ",".join(numbers[:size]), ",".join(numbers[size : 2 * size])
            done = self.compare("part.docx", "--accept", accepted, "--reject", rejected)
            if "accept them all or reject them all" in done.stderr:
                continue
            for name, flag in (("low.docx", "--reject"), ("high.docx", "--accept")):
                if done.returncode == 0:
                    done = self.compare(name, "--accept", accepted, "--reject", rejected, flag, "rest")
            files = (self.work / name for name in ("low.docx", "high.docx", "part.docx"))
            fault = done.stderr if done.returncode else self.check(*files)
            return [f"--accept {accepted} --reject {rejected}: {fault}"] if fault else []
        return [] if count <= FEW else ["no subset could be decided"]

    def faults(self, rounds: int) -> list[str]:
        done = self.compare("list.json")
        if done.returncode:
            return [done.stderr]
        count = len(json.loads((self.work / "list.json").read_text())["changes"])
        lots = random.Random(self.new.name)
        subsets = [fault for _ in range(rounds if count > 1 else 0) for fault in self.subset(count, lots)]
        return self.extremes() + subsets if count else []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--onediff", type=Path, required=True)
    parser.add_argument("--shared", type=Path, required=True, help="the folder with corpus/ and tools/check_docx.py")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--group", default="contracts")
    arguments = parser.parse_args()
    corpus = arguments.shared / "corpus/docx"
    with (corpus / "pairs.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["group"] == arguments.group]
    pairs = [(corpus / row["old"], corpus / row["new"]) for row in rows]

    def judge(pair: tuple[Path, Path]) -> bool:
        with tempfile.TemporaryDirectory() as work:
            trial = Trial(arguments.onediff, arguments.shared / "tools/check_docx.py", *pair, Path(work))
            faults = trial.faults(arguments.rounds)
        for fault in faults:
            print(f"{pair[1].name}: {fault}")
        return not faults

    with ThreadPoolExecutor(2) as pool:
        passed = sum(pool.map(judge, pairs))
    print(f"{passed} of {len(pairs)} pairs hold")
    return 0 if pairs and passed == len(pairs) else 1


if __name__ == "__main__":
    sys.exit(main())
