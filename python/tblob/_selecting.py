"""top_k and searchsorted."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

from tblob import _tblob
from tblob._arguments import one_of, position
from tblob._expressions import call
from tblob._tblob import Variable
from tblob._typing import Axis, Operand, Output

__all__ = ["searchsorted", "top_k"]


class TopK(NamedTuple):
    """Two Tensors, or two Variables."""

    values: Any
    indices: Any


def top_k(
    x: Operand | Variable,
    k: int,
    /,
    axis: Axis = -1,
    mode: str = "largest",
    *,
    out: tuple[Output, Output] | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> TopK:
    """The `k` "largest" or "smallest" elements along an axis and their int64 indices, best first.
    Equal elements go by index, and NaN counts as the largest."""
    array = _tblob.array(x)
    literals = {"axis": position(array, axis), "mode": one_of("mode", mode, "largest", "smallest")}
    return TopK(*call("top_k", array, {"k": operator.index(k)}, literals, out, saturate, threads))


def searchsorted(
    x1: Operand | Variable,
    x2: Operand | Variable,
    /,
    side: str = "left",
    sorter: Operand | Variable | None = None,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """Where each element of `x2` belongs in the sorted vector `x1`: before the entries that equal
    it, or with side="right" after them. `sorter` has the indices that would sort `x1`."""
    literals = {"side": one_of("side", side, "left", "right")}
    return call("searchsorted", x1, {"v": x2, "sorter": sorter}, literals, out, saturate, threads)
