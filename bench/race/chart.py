"""Draws a race's results, and prints them as a table. Usage: chart.py RESULTS.json OUT.svg"""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt
from results import Result, means


def main(results_path: str, chart_path: str) -> None:
    found = json.loads(Path(results_path).read_text())
    results = {label: Result(row) for label, row in found.items()}
    print("| Workload | tblob, µs | Fastest peer | Speed-up | Of the roof | Peers that failed |")
    print("|---|--:|---|--:|--:|---|")
    for label, result in results.items():
        print(
            f"| {label} | {result.times['tblob'] * 1e6:.0f} | {result.peer} |",
            f"{result.speed_up:.2f}x | {result.of_roof:.0%} | {', '.join(result.failures)} |",
        )
    speed_up, of_roof = means(list(results.values()))
    print(f"| **Geometric mean** | | | **{speed_up:.2f}x** | **{of_roof:.0%}** | |")

    ours = [100 * result.of_roof for result in results.values()]
    theirs = [100 * result.ratio("roof", result.peer) for result in results.values()]
    plt.rcParams.update({"svg.fonttype": "none", "font.size": 9})
    figure, axes = plt.subplots(figsize=(8, 1 + 0.26 * len(results)), layout="constrained")
    rows = range(len(results))
    axes.barh([row - 0.2 for row in rows], ours, 0.4, color="#1f6fb2", label="tblob")
    axes.barh([row + 0.2 for row in rows], theirs, 0.4, color="#b8b8b8", label="fastest peer")
    axes.axvline(100, color="black", linewidth=0.6)
    axes.set_yticks(rows, list(results))
    axes.set_ylim(len(results) - 0.4, -0.6)
    axes.set_xlabel("Speed, as a percentage of a plain copy of as many bytes")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(chart_path, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
