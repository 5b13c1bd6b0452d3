"""Times the installed packages beside the command on one pair, and Ray on many pairs."""

import argparse
import itertools
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import onediff_redline
import ray
from onediff_redline.ray import Place, compare_pairs
from parity import pairs_of

RUNS = 15
IN_NODE = f"""
import {{ compare }} from "onediff-redline";
const times = [];
for (let run = 0; run < {RUNS}; run++) {{
  const start = performance.now();
  await (await compare(...process.argv.slice(1))).render("docx");
  times.push(Math.round(performance.now() - start));
}}
console.log(`Node: first ${{times[0]}} ms, median ${{times.sort((a, b) => a - b)[{RUNS // 2}]}} ms`);
"""


def median_milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * sorted(times)[RUNS // 2]


def time_cluster(tables: list[Path], count: int, output: Path) -> None:
    repeated = zip(range(count), itertools.cycle(pairs_of(tables)))
    pairs: list[dict[str, Place]] = [{"pair": str(number), "old": old, "new": new} for number, (old, new) in repeated]
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    ray.init(address="local", include_dashboard=False, _node_ip_address="127.0.0.1")
    start = time.perf_counter()
    failures = len(compare_pairs(pairs, output).failures)
    rate = count / (time.perf_counter() - start) / (os.cpu_count() or 1)
    print(f"Ray: {rate:.1f} pairs a second per core, {1e6 / rate / 3600:.1f} core-hours a million, {failures} failures")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--onediff", type=Path, required=True)
    parser.add_argument("--node-folder", type=Path, required=True, help="where the JavaScript package is installed")
    parser.add_argument("--pair", type=os.path.abspath, nargs=2, required=True)
    parser.add_argument("--archive", type=Path, nargs="+", required=True, help="tables of pairs, as for parity.py")
    parser.add_argument("--count", type=int, default=1500)
    arguments = parser.parse_args()
    old, new = arguments.pair
    with tempfile.TemporaryDirectory() as work:
        out = Path(work, "redline.docx")
        command = [arguments.onediff, "compare", old, new, "--out", out]
        native = median_milliseconds(lambda: subprocess.run(command, check=True))
        python = median_milliseconds(lambda: onediff_redline.compare(old, new).save(out))
        print(f"Command: {native:.0f} ms. Python: {python:.0f} ms, {python / native:.2f} of that")
        subprocess.run(
            ["node", "--input-type=module", "--eval", IN_NODE, old, new], check=True, cwd=arguments.node_folder
        )
        time_cluster(arguments.archive, arguments.count, Path(work, "tables"))


if __name__ == "__main__":
    main()
