#!/usr/bin/env python3
"""After `cargo bench --bench text`, prints our time as a share of the faster peer's, for each row."""

import json
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

SIZES = ["2 KB", "40 KB", "400 KB"]


def main() -> None:
    times: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for path in sorted((Path(__file__).resolve().parent.parent / "target/criterion").glob("**/new/benchmark.json")):
        row = json.loads(path.read_text())
        if row["value_str"] in SIZES:
            median = json.loads(path.with_name("estimates.json").read_text())["median"]["point_estimate"]
            times[row["group_id"]][row["value_str"]][row["function_id"]] = median
    if not times:
        raise SystemExit("There are no results; run `cargo bench -p onediff-bench --bench text` first.")
    print(f"| Row | {' | '.join(SIZES)} | Geometric mean |\n|{' --- |' * (len(SIZES) + 2)}")
    for area, sizes in times.items():
        ratios = [sizes[size].pop("onediff") / min(sizes[size].values()) for size in SIZES]
        print(f"| {area} | {' | '.join(f'{ratio:.2f}' for ratio in [*ratios, geometric_mean(ratios)])} |")


if __name__ == "__main__":
    main()
