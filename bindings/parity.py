"""Checks that both installed packages give the command's change list for each pair of some tables."""

import argparse
import csv
import subprocess
import sys
import tempfile
from pathlib import Path

import onediff_redline

IN_NODE = """
import { compare } from "onediff-redline";
const [old, next, out] = process.argv.slice(1);
await (await compare(old, next)).save(out);
"""


def pairs_of(tables: list[Path]) -> list[tuple[Path, Path]]:
    """Each table has the columns `old` and `new`, parted by tabs, with paths from its own folder."""
    pairs = []
    for table in tables:
        folder = table.resolve().parent
        rows = csv.DictReader(table.read_text().splitlines(), delimiter="\t")
        pairs += [(folder / row["old"], folder / row["new"]) for row in rows]
    return pairs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--onediff", type=Path, required=True)
    parser.add_argument("--node-folder", type=Path, required=True, help="where the JavaScript package is installed")
    parser.add_argument("tables", type=Path, nargs="+")
    arguments = parser.parse_args()
    pairs = pairs_of(arguments.tables)
    differing = []
    with tempfile.TemporaryDirectory() as work:
        out = Path(work, "list.json")
        for old, new in pairs:
            native = [arguments.onediff, "compare", old, new, "--out", out]
            subprocess.run(native, check=True, capture_output=True)
            expected = out.read_bytes()
            if onediff_redline.compare(old, new).render("json") != expected:
                differing.append(f"Python: {old}")
            if b'"pdf.recognised"' in expected:
                # WebAssembly cannot start tesseract, so its list is the one that says so.
                subprocess.run([*native, "--ocr", "never"], check=False, capture_output=True)
                expected = out.read_bytes()
            command = ["node", "--input-type=module", "--eval", IN_NODE, str(old), str(new), str(out)]
            subprocess.run(command, check=True, cwd=arguments.node_folder)
            if out.read_bytes() != expected:
                differing.append(f"JavaScript: {old}")
    print(f"{len(pairs)} pairs, {len(differing)} lists differ", *differing, sep="\n")
    return int(bool(differing) or not pairs)


if __name__ == "__main__":
    sys.exit(main())
