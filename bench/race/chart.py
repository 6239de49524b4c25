"""Draws a race's results, and prints them as a table. Usage: chart.py RESULTS.json OUT.svg"""

import json
import statistics
import sys
from pathlib import Path

import matplotlib.pyplot as plt


def main(results_path: str, chart_path: str) -> None:
    results: dict[str, dict[str, float]] = json.loads(Path(results_path).read_text())
    if any(not times.keys() - {"tblob", "roof"} for times in results.values()):
        sys.exit("No chart: some workload was run without any peer.")
    ours, theirs = [], []
    print("| Workload | tblob, µs | Fastest peer | Speed-up | Of the roof |\n|---|--:|---|--:|--:|")
    for label, times in results.items():
        peer = min(times.keys() - {"tblob", "roof"}, key=times.__getitem__)
        ours.append(100 * times["roof"] / times["tblob"])
        theirs.append(100 * times["roof"] / times[peer])
        ratios = f"{ours[-1] / theirs[-1]:.2f}x | {ours[-1]:.0f}%"
        print(f"| {label} | {times['tblob'] * 1e6:.0f} | {peer} | {ratios} |")
    mean = statistics.geometric_mean
    print(
        f"| **Geometric mean** | | | **{mean(ours) / mean(theirs):.2f}x** | **{mean(ours):.0f}%** |"
    )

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
