"""Keeps NumPy's reductions of a Tensor NumPy's own.

Left alone, `numpy.sum(t)` would find the method `t.sum`, return a Tensor, and refuse the keywords
that the method lacks.
"""

import sys
from collections.abc import Collection
from typing import Any

from tblob._tblob import Tensor

_REDUCTIONS = frozenset("all amax amin any argmax argmin max mean min prod std sum var".split())


def array_function(
    _self: Tensor, function: Any, types: Collection[Any], args: Any, kwargs: dict[str, Any]
) -> Any:
    """Runs any NumPy function as if Tensor had neither this hook nor reductions."""
    numpy = sys.modules["numpy"]
    plain = (array_function, numpy.ndarray.__array_function__)
    implementation = getattr(function, "_implementation", None)
    if implementation is None or any(kind.__array_function__ not in plain for kind in types):
        return NotImplemented
    if function.__name__ not in _REDUCTIONS:
        return implementation(*args, **kwargs)

    def as_array(value: Any) -> Any:
        return numpy.asarray(value) if isinstance(value, Tensor) else value

    return implementation(*map(as_array, args), **{k: as_array(v) for k, v in kwargs.items()})


Tensor.__array_function__ = array_function  # type: ignore[attr-defined]
