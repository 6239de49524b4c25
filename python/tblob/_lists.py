"""Tensors from numbers and nested lists, with NumPy's dtypes."""

from __future__ import annotations

import array
import contextlib
import functools
import itertools
from collections.abc import Sequence
from typing import Any

from tblob import _tblob
from tblob._arguments import MOST_AXES
from tblob._dtype_rules import iinfo
from tblob._dtypes import DType, to_dtype
from tblob._tblob import Tensor

_NUMBERS = (bool, int, float, complex)
_ISFINITE, _ISNAN = map(_tblob.find_op, ("isfinite", "isnan"))


@functools.lru_cache(256)
def is_list(kind: Any) -> bool:
    """Whether it is a sequence of Python's objects, and not text or memory."""
    others = (str, bytes, bytearray, memoryview, array.array)
    return issubclass(kind, Sequence) and not (
        issubclass(kind, others) or hasattr(kind, "__array__") or hasattr(kind, "__dlpack__")
    )


@functools.lru_cache(256)
def _number_of(kind: Any) -> Any:
    """Which of Python's numbers it is or derives from, if any."""
    return next((number for number in _NUMBERS if issubclass(kind, number)), None)


def is_numpy_scalar(kind: type) -> bool:
    return hasattr(kind, "__array_struct__") and not hasattr(kind, "__dlpack__")


def is_python(value: object) -> bool:
    """Whether it is a number or a list, and so has no dtype of its own."""
    kind: Any = type(value)
    return is_list(kind) or _number_of(kind) is not None


def in_dtype(value: object, dtype: DType | str) -> object:
    """A number or a list as a tensor of the dtype, which must hold it. An array stays as it is."""
    return from_lists(value, to_dtype(dtype)) if is_python(value) else value


def from_lists(items: Any, dtype: DType | None = None) -> Tensor:
    """Python's numbers are refused where they do not fit."""
    _check_depth(items)
    shape: list[int] = []
    level = [items]
    kinds: set[Any] = {type(items)}
    while kinds and all(map(is_list, kinds)):
        lengths = set(map(len, level))
        if len(lengths) > 1:
            raise ValueError(
                f"the lists along axis {len(shape)} have lengths from {min(lengths)} to "
                f"{max(lengths)}: pad them to one length"
            )
        shape.append(lengths.pop())
        is_flat = len(level) == 1 and type(level[0]) is list
        level = level[0].copy() if is_flat else list(itertools.chain.from_iterable(level))
        kinds = set(map(type, level))
    numbers = set(map(_number_of, kinds))
    if None not in numbers:
        flat = _of_numbers(level, numbers, dtype)
    elif all(is_numpy_scalar(kind) or _number_of(kind) for kind in kinds):
        flat = _of_scalars(level, kinds, dtype)
    else:
        flat = _of_arrays(level, dtype)
    return flat.reshape((*shape, *flat.shape[1:]))


def _check_depth(items: Any) -> None:
    """A list may hold itself."""
    for _ in range(MOST_AXES + 1):
        kind: Any = type(items)
        if not is_list(kind) or not items:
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
    least = min(number for number in numbers if type(number) is not bool)
    return "uint64" if least >= 2**63 or max(numbers) >= 2**64 else "float64"


def _of_numbers(numbers: list[Any], kinds: set[type], dtype: DType | None) -> Tensor:
    if kinds == {int} and dtype in (None, "int64"):
        with contextlib.suppress(OverflowError):
            return _tblob.from_buffer(array.array("q", numbers), False).astype("int64")
    wanted = dtype or to_dtype(_natural_dtype(numbers, kinds))
    if wanted.kind == "b":
        return _tblob.from_buffer(bytes(map(bool, numbers)), False).astype(wanted)
    if wanted.kind == "c":
        parts: list[Any] = numbers * 2
        parts[::2] = [number.real for number in numbers]
        parts[1::2] = [number.imag for number in numbers]
        return _of_floats(parts, to_dtype(f"f{wanted.itemsize // 2}")).view(wanted)
    if complex in kinds:
        raise TypeError(f"a complex number cannot become {wanted}: take its real part first")
    if wanted.kind in "iu":
        return _of_integers(list(map(int, numbers)) if float in kinds else numbers, wanted)
    return _of_floats(numbers, wanted)


def _of_integers(numbers: list[int], dtype: DType) -> Tensor:
    limits = iinfo(dtype)
    for number in (min(numbers, default=0), max(numbers, default=0)):
        if not limits.min <= number <= limits.max:
            shown = number if number.bit_length() <= 128 else "an integer"
            raise OverflowError(
                f"{shown} does not fit {dtype}, which holds {limits.min} to {limits.max}"
            )
    packed = array.array("q" if limits.min < 0 else "Q", numbers)
    return _tblob.from_buffer(packed, False).astype(dtype)


def _of_floats(numbers: list[Any], dtype: DType) -> Tensor:
    """A number may be rounded, but not become infinite or NaN."""

    def test(op: int, x: Tensor) -> Any:
        return _tblob.apply(op, (x,), None, False, 0)

    exact = _tblob.from_buffer(array.array("d", numbers), False)
    result = exact.astype(dtype)
    if dtype.itemsize < 8 and not test(_ISFINITE, result).all():
        lost = test(_ISFINITE, exact) != test(_ISFINITE, result)
        lost |= test(_ISNAN, exact) != test(_ISNAN, result)
        if lost.any():
            raise OverflowError(f"{exact[lost.argmax()].item()} does not fit {dtype}")
    return result


def _of_scalars(items: list[Any], kinds: set[type], dtype: DType | None) -> Tensor:
    """Some are NumPy's. Those of one type are converted together."""

    def of_one_type(group: list[Any]) -> Tensor:
        if is_python(group[0]):
            return from_lists(group, dtype)
        own = _tblob.tensor(group[0]).dtype
        if group[0].dtype.isbuiltin != 1:  # Those of ml_dtypes are no buffers.
            group = [item.tobytes() for item in group]
        return _tblob.from_buffer(b"".join(group), False).view(own).astype(dtype or own)

    if len(kinds) == 1:
        return of_one_type(items)
    places = [[i for i, item in enumerate(items) if type(item) is kind] for kind in kinds]
    groups = tuple(of_one_type([items[i] for i in own]) for own in places)
    joined = _tblob.join(groups, 0, False, None, False, 0)
    result = joined.copy()
    result[from_lists([i for own in places for i in own])] = joined
    return result


def _of_arrays(items: list[Any], dtype: DType | None) -> Tensor:
    if any(isinstance(item, Tensor) and item.names for item in items):
        raise TypeError("a list of tensors would lose their axis names: use stack() or concat()")
    parts = [from_lists(item, dtype) if is_python(item) else item for item in items]
    if dtype is not None:
        parts = [_tblob.tensor(part).astype(dtype, copy=False) for part in parts]
    return _tblob.join(tuple(parts), 0, True, None, False, 0)
