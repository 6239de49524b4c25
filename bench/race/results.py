"""What a race found, and the ratios that follow from it."""

import math
import statistics
from collections.abc import Sequence

# For each contestant that has the operation: its seconds per call, or why it failed.
Row = dict[str, float | str]


class Result:
    """One workload. A ratio is NaN where one of its sides did not run."""

    def __init__(self, row: Row) -> None:
        self.times = {name: time for name, time in row.items() if isinstance(time, float)}
        self.failures = {name: why for name, why in row.items() if isinstance(why, str)}
        peers = self.times.keys() - {"tblob", "roof"}
        self.peer = min(peers, key=self.times.__getitem__, default="none")
        self.speed_up = self.ratio(self.peer, "tblob")
        self.of_roof = self.ratio("roof", "tblob")

    def ratio(self, first: str, second: str) -> float:
        return self.times.get(first, math.nan) / self.times.get(second, math.nan)


def means(results: Sequence[Result]) -> tuple[float, float]:
    """The geometric means of the speed-up and of the share of the roof."""
    mean = statistics.geometric_mean
    return mean(r.speed_up for r in results), mean(r.of_roof for r in results)
