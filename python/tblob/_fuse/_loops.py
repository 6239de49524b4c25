"""How each of NumPy's elementwise operations is written in text, for given dtypes.

NumPy chooses the dtypes. An operation whose result would differ from NumPy's is left to it.
"""

from __future__ import annotations

import functools
import importlib
import platform
from typing import Any, NamedTuple

import numpy as np
from tblob import _elementwise, _tblob
from tblob._expressions import evaluate

# The library's operations by their numbers, and then those of NumPy's that are formulas.
NAMES = _tblob.op_names()
_FORMULAS = {"fabs": "abs({0})", "fmod": "fmod({0}, {1})", "exp2": "pow(2, {0})"}
NAMES += tuple(_FORMULAS)

# In additions. All others are functions of a math library.
_COSTS = dict.fromkeys(NAMES[: NAMES.index("exp")], 1) | {
    "fmin": 1,
    "fmax": 1,
    "fabs": 1,
    "relu": 1,
}
_COSTS |= {"divide": 3, "sqrt": 3, "reciprocal": 3, "floor_divide": 8, "remainder": 8, "pow": 20}
_MATH_COST = 10
# NumPy rounds a complex quotient in other places, and orders complex numbers.
_ON_COMPLEX = "add subtract multiply square negative positive conj abs where equal not_equal"
_ON_COMPLEX += " isfinite isinf isnan exp log sqrt sin cos"


class Loop(NamedTuple):
    pattern: str
    arguments: tuple[str, ...]
    result: str
    cost: int


def watches_float_errors() -> bool:
    return not {"ignore", "warn"}.issuperset(np.geterr().values())


def ufunc_of(name: str) -> np.ufunc | None:
    holder = importlib.import_module("numpy._core.umath") if name == "clip" else np
    found = getattr(holder, "rint" if name == "round" else name, None)
    return found if isinstance(found, np.ufunc) else None


def _cast(source: np.dtype[Any], wanted: np.dtype[Any], is_tensor: bool) -> str | None:
    if source.kind == "c" and wanted.kind != "c":
        return None
    if source.kind != "f" or wanted.kind not in "iu" or is_tensor:
        return f"{wanted}({{0}})"
    # C leaves open what a float becomes that does not fit. NumPy gives what the processor does.
    if platform.machine().lower() not in ("x86_64", "amd64") or wanted in (np.uint32, np.uint64):
        return None
    through = np.promote_types(wanted, np.int32)
    limit, value = (
        2.0 ** (8 * through.itemsize - 1),
        "float32({0})" if source == np.float16 else "{0}",
    )
    return f"{wanted}({through}(where({value} < {limit}, {value}, {-limit})))"


def _dtypes_of(name: str, types: list[Any]) -> tuple[np.dtype[Any], ...]:
    """Of the arguments and the result."""
    if name == "where":
        common = np.result_type(
            *[kind(0) if isinstance(kind, type) else kind for kind in types[1:]]
        )
        return np.dtype(bool), common, common, common
    if (ufunc := ufunc_of(name)) is not None:
        return ufunc.resolve_dtypes((*types, None))
    return (types[0], types[0]) if len(types) == 1 else ()


def _is_half_a_root(dtype: np.dtype[Any]) -> bool:
    """`x ** 0.5` is a square root, which keeps -0. `np.power` is not in every release."""
    return bool(np.signbit(np.power(np.full(2, -0.0, dtype), 0.5)[0]))


def _power(
    types: list[Any], dtype: np.dtype[Any], exponent: float | None, is_tensor: bool
) -> tuple[str, int] | None:
    """NumPy has short ways to some powers, and refuses negative ones of integers."""
    is_widened = types[0] != dtype and not isinstance(types[1], type)
    if exponent is None:
        return ("pow({0}, {1})", _COSTS["pow"]) if dtype.kind == "f" else None
    if types[0] == np.bool_ or is_widened or (dtype.kind in "iu" and exponent < 0):
        return None
    if exponent == 2:
        return "square({0})", 1
    if dtype.kind == "c" or (exponent == 0.5 and not _is_half_a_root(dtype)):
        return None
    if not is_tensor and exponent in (0.5, -1):
        return "sqrt({0})" if exponent == 0.5 else "1 / {0}", _COSTS["sqrt"]
    return f"pow({{0}}, {exponent:g})", _COSTS["sqrt"]


@functools.cache
def _sample(kind: Any) -> Any:
    return kind(1) if isinstance(kind, type) else np.ones(1, kind)


def find_loop(
    operation: int, types: list[Any], is_tensor: bool, exponent: float | None
) -> Loop | None:
    """`types` has dtypes, and the classes of Python's numbers. The operation -1 is a cast."""
    if operation < 0:
        pattern = _cast(*types, is_tensor)  # type: ignore[call-arg]
        return None if pattern is None else Loop(pattern, (), types[1].name, 1)
    name = NAMES[operation]
    try:
        *arguments, result = _dtypes_of(name, types)
    except (TypeError, ValueError):
        return None
    kinds = {dtype.kind for dtype in arguments}
    if not kinds <= set("biufc") or ("c" in kinds and name not in [*_ON_COMPLEX.split(), "pow"]):
        return None
    if (name in ("reciprocal", "fmod") and "f" not in kinds) or (
        "logical" in name and any(kind is int for kind in types)
    ):
        return None
    slots = [f"{{{i}}}" for i in range(len(types))]
    pattern, cost = _FORMULAS.get(name, f"{name}({', '.join(slots)})"), _COSTS.get(name, _MATH_COST)
    if name == "pow":
        if (power := _power(types, result, exponent, is_tensor)) is None:
            return None
        pattern, cost = power
    # A number comes in its loop's dtype already.
    given = [
        dtype if isinstance(kind, type) else kind
        for kind, dtype in zip(types, arguments, strict=True)
    ]
    casts = [
        slot if old == new else f"{new}({slot})"
        for slot, old, new in zip(slots, given, arguments, strict=True)
    ]
    pattern = pattern.format(*casts)
    try:
        # The library must have the kernel, and agree on the result.
        samples = {f"x{i}": _sample(dtype) for i, dtype in enumerate(given)}
        results = [evaluate(pattern.format(*samples), samples)]
        if is_tensor:
            results.append(getattr(_elementwise, name)(*map(_sample, types)))
    except (TypeError, AttributeError):
        return None
    if any(own.dtype != result for own in results):
        return None
    cost *= 1 if "c" not in kinds else _MATH_COST if name == "abs" else 2
    return Loop(pattern, tuple(dtype.name for dtype in arguments), result.name, cost)
