"""Checks that both installed packages give the command's change list for each `*.old.*` and `*.new.*` pair."""

import argparse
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--onediff", type=Path, required=True)
    parser.add_argument("--node-folder", type=Path, required=True, help="where the JavaScript package is installed")
    parser.add_argument("folders", type=Path, nargs="+")
    arguments = parser.parse_args()
    olds = [old.resolve() for folder in arguments.folders for old in sorted(folder.rglob("*.old.*"))]
    differing = []
    with tempfile.TemporaryDirectory() as work:
        out = Path(work, "list.json")
        for old in olds:
            new = old.with_name(old.name.replace(".old.", ".new."))
            subprocess.run([arguments.onediff, "compare", old, new, "--out", out], check=True, capture_output=True)
            expected = out.read_bytes()
            if onediff_redline.compare(old, new).render("json") != expected:
                differing.append(f"Python: {old.name}")
            command = ["node", "--input-type=module", "--eval", IN_NODE, str(old), str(new), str(out)]
            subprocess.run(command, check=True, cwd=arguments.node_folder)
            if out.read_bytes() != expected:
                differing.append(f"JavaScript: {old.name}")
    print(f"{len(olds)} pairs, {len(differing)} lists differ", *differing, sep="\n")
    return int(bool(differing) or not olds)


if __name__ == "__main__":
    sys.exit(main())
