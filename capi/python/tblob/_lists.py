"""Tensors from numbers and nested lists, with NumPy's dtypes."""

from __future__ import annotations

import array
import itertools
from typing import Any

from tblob import _tblob
from tblob._arguments import MOST_AXES
from tblob._dtype_rules import iinfo
from tblob._dtypes import DType
from tblob._tblob import Tensor

_NESTING = {list, tuple, range}
_NUMBERS = {bool, int, float, complex}


def from_lists(items: Any, dtype: str | None = None) -> Tensor:
    """Python's integers are refused where they do not fit, as they are alone."""
    _check_depth(items)
    shape: list[int] = []
    level, kinds = [items], {type(items)}
    while kinds and kinds <= _NESTING:
        lengths = set(map(len, level))
        if len(lengths) > 1:
            raise ValueError(
                f"the lists along axis {len(shape)} have lengths from {min(lengths)} to "
                f"{max(lengths)}: pad them to one length"
            )
        shape.append(lengths.pop())
        level = list(itertools.chain.from_iterable(level))
        kinds = set(map(type, level))
    flat = _of_numbers(level, kinds, dtype) if kinds <= _NUMBERS else _of_arrays(level, dtype)
    return flat.reshape((*shape, *flat.shape[1:]))


def _check_depth(items: Any) -> None:
    """A list may hold itself."""
    for _ in range(MOST_AXES + 1):
        if type(items) not in _NESTING or not items:
            return
        items = items[0]
    raise ValueError(f"the lists are nested more than {MOST_AXES} deep")


def _natural_dtype(numbers: list[Any], kinds: set[type]) -> str:
    if complex in kinds:
        return "complex128"
    if float in kinds or not kinds:
        return "float64"
    if int not in kinds:
        return "bool"
    if max(numbers) < 2**63:
        return "int64"
    least = min(number for number in numbers if type(number) is int)
    return "uint64" if least >= 2**63 or max(numbers) >= 2**64 else "float64"


def _of_numbers(numbers: list[Any], kinds: set[type], dtype: str | None) -> Tensor:
    wanted = DType(dtype or _natural_dtype(numbers, kinds))
    if wanted.kind == "b":
        packed = _tblob.from_buffer(bytes(map(bool, numbers)))
    elif wanted.kind == "c":
        parts = [part for number in numbers for part in (number.real, number.imag)]
        packed = _tblob.from_buffer(array.array("d", parts)).view("complex128")
    elif complex in kinds:
        raise TypeError(f"a complex number cannot become {wanted}: take its real part first")
    elif wanted.kind in "iu":
        packed = _of_integers(list(map(int, numbers)) if float in kinds else numbers, wanted)
    else:
        packed = _tblob.from_buffer(array.array("d", numbers))
    return packed.astype(wanted)


def _of_integers(numbers: list[int], dtype: DType) -> Tensor:
    limits = iinfo(dtype)
    if numbers and not limits.min <= min(numbers) <= max(numbers) <= limits.max:
        raise OverflowError(
            f"an integer does not fit {dtype}, which holds {limits.min} to {limits.max}"
        )
    return _tblob.from_buffer(array.array("q" if limits.min < 0 else "Q", numbers))


def _of_arrays(items: list[Any], dtype: str | None) -> Tensor:
    if any(isinstance(item, Tensor) and item.names for item in items):
        raise TypeError("a list of tensors would lose their axis names: use stack() or concat()")
    own = _NESTING | _NUMBERS
    parts = [from_lists(item, dtype) if type(item) in own else item for item in items]
    if dtype is not None:
        parts = [_tblob.tensor(part).astype(dtype, copy=False) for part in parts]
    return _tblob.join(tuple(parts), 0, True, None, False, 0)
