"""How a function of NumPy's gets recorded.

A handler is called with the function and its arguments. It returns NotImplemented for a call that
it leaves to NumPy, as it does for any that would raise.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from tblob import _tblob

Handler = Callable[..., Any]

# On fewer elements, NumPy is done before a reduction, or a view or a join of a formula, is planned.
LEAST_REDUCED = 1 << 14
LEAST_MOVED = 1 << 16


class Unusual(Exception):
    """The call is left to NumPy."""


def require(condition: object) -> None:
    if not condition:
        raise Unusual


def handles(*functions: object, least: int = 0) -> Callable[[Handler], Handler]:
    """The handler tries the calls in which an argument takes `least` elements to compute."""

    def register(handler: Handler) -> Handler:
        def guarded(*args: Any, **kwargs: Any) -> Any:
            try:
                return handler(*args, **kwargs)
            except (Unusual, TypeError, ValueError, IndexError, OverflowError):
                return NotImplemented

        for function in functions:
            _tblob.add_handler(function, guarded, least)
        return handler

    return register


def is_stand_in(value: object) -> bool:
    return type(value) is _tblob.StandIn


def order_of(x: object) -> tuple[int, ...]:
    """The axes of an array, from the slowest."""
    order = _tblob.memory_order(x)
    if order is None:
        raise Unusual
    return order[0]


def is_row_major(x: object) -> bool:
    order = order_of(x)
    return list(order) == sorted(order)


def integer(value: Any) -> int:
    require(not isinstance(value, bool))
    return operator.index(value)


def axes_of(axis: Any, rank: int) -> tuple[int, ...]:
    """Counted from the front. None means all."""
    given = range(rank) if axis is None else map(integer, axis if type(axis) is tuple else (axis,))
    return np.lib.array_utils.normalize_axis_tuple(tuple(given), rank)
