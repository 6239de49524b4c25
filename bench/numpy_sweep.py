"""Times each function that NumPy has too, on every dtype and some ordinary layouts, and lists the
worst. Both allocate their results, and tblob gets one thread, as NumPy has.

Usage: python numpy_sweep.py [--calls REGEX] [--dtypes REGEX] [--layouts REGEX] [--all]
"""

import argparse
import functools
import re
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import tblob

DTYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64"
DTYPES += " complex64 complex128"

# Each makes a view of the shape's array.
LAYOUTS: dict[str, tuple[tuple[int, ...], Callable[[Any], Any]]] = {
    "1000": ((1000,), lambda x: x),
    "200000": ((200_000,), lambda x: x),
    "stepped": ((200_000,), lambda x: x[::2]),
    "matrix": ((400, 500), lambda x: x),
    "fortran": ((400, 500), lambda x: x.T),
    "pixels": ((50_000, 3), lambda x: x),
}

REDUCTIONS = "sum prod mean var std min max argmin argmax any all count_nonzero cumsum cumprod"
REDUCTIONS += " nansum nanmean nanvar nanstd nanmin nanmax"

# `x` and `y` have the dtype and layout, `mask` is half true, and `i` indexes the first axis.
OTHERS = """
xp.add(x, 1); xp.multiply(x, 3); xp.floor_divide(x, 3); xp.remainder(x, 3); xp.pow(x, 2)
xp.less(x, 3); xp.logical_xor(x, 3); xp.maximum(x, 3); xp.bitwise_right_shift(x, 2)
xp.where(mask, x, y); xp.clip(x, 2, 4); xp.round(x); xp.round(x, 2); xp.real(x); xp.imag(x)
xp.isclose(x, y); xp.nan_to_num(x); xp.vecdot(x, y); xp.diff(x); xp.nonzero(x); x.copy()
x.astype("bool"); x.astype("uint8"); x.astype("int16"); x.astype("int32"); x.astype("int64")
x.astype("float16"); x.astype("float32"); x.astype("float64"); x.astype("complex64")
xp.concat([x, y]); xp.concat([x, y], axis=-1); xp.stack([x, y]); xp.stack([x, y], axis=-1)
xp.roll(x, 1); xp.roll(x, 1, axis=0); xp.tile(x, 2); xp.repeat(x, 2, axis=0); xp.pad(x, 1)
xp.repeat(x, 2, axis=-1); xp.flip(x).copy(); xp.tril(x); xp.reshape(x, -1); x.tolist()
x[mask]; x[i]; xp.take(x, i, axis=0); y.__setitem__(mask, 1); y.__setitem__(i, 1)
y.__iadd__(x); xp.bincount(x); xp.histogram(x, 10); xp.searchsorted(xp.arange(9), x)
xp.zeros_like(x); xp.ones_like(x); xp.empty_like(x); xp.full(x.shape, 1, x.dtype)
xp.zeros(x.shape, x.dtype).__iadd__(1); xp.eye(int(x.size**0.5), dtype=x.dtype)
xp.arange(x.size); xp.arange(0, 1, 1 / x.size); xp.linspace(0, 1, x.size)
xp.asarray(numbers); xp.asarray(scalars); xp.sum(x[:1000, None] * y[:1000], axis=0)
"""

LEAST_SECONDS = 2e-4


class Row(NamedTuple):
    ratio: float
    call: str
    dtype: str
    layout: str
    seconds: float


def calls() -> Iterator[str]:
    ufuncs = {getattr(np, name, None): name for name in reversed(dir(tblob)) if name[0] != "_"}
    for ufunc, name in ufuncs.items():
        if isinstance(ufunc, np.ufunc) and ufunc.signature is None:
            yield f"xp.{name}({'x, y' if ufunc.nin == 2 else 'x'})"
    for name in REDUCTIONS.split():
        yield from (f"xp.{name}(x{axis})" for axis in ("", ", axis=0", ", axis=-1"))
    yield from re.split("; |\n", OTHERS.strip())


def operands(dtype: str, layout: str) -> list[dict[str, Any]]:
    """NumPy's and tblob's."""
    shape, view = LAYOUTS[layout]
    random = np.random.default_rng(0)

    def values() -> Any:
        if dtype == "bool":
            return view(random.random(shape) < 0.5)
        numbers = (
            random.uniform(0.9, 1.1, shape) if dtype[0] in "fc" else random.integers(1, 9, shape)
        )
        return view((numbers * (0.6 + 0.8j if dtype[0] == "c" else 1)).astype(dtype))

    arrays = {"x": values(), "y": values(), "mask": view(random.random(shape) < 0.5)}
    arrays["i"] = random.integers(0, len(arrays["x"]), len(arrays["x"]))
    first = arrays["x"].ravel()[:10_000]
    lists = {"numbers": first.tolist(), "scalars": list(first)}
    tensors = {name: tblob.asarray(array) for name, array in arrays.items()}
    return [{"xp": np} | arrays | lists, {"xp": tblob} | tensors | lists]


def seconds_per_call(functions: list[Callable[[], object]]) -> list[float]:
    """The functions take turns, so that a slow spell of the machine meets all."""

    def lap(function: Callable[[], object]) -> float:
        count, start = 0, time.perf_counter()
        while (spent := time.perf_counter() - start) < LEAST_SECONDS or count == 0:
            function()
            count += 1
        return spent / count

    laps = [[lap(function) for function in functions]]
    # Where tblob is far ahead, noise cannot bring it into the list.
    laps += [[lap(f) for f in functions] for _ in range(4 if laps[0][1] > laps[0][0] else 0)]
    return list(map(min, zip(*laps, strict=True)))


def sweep(options: argparse.Namespace) -> Iterator[Row]:
    chosen = [call for call in calls() if re.search(options.calls, call)]
    for dtype in filter(re.compile(options.dtypes).search, DTYPES.split()):
        for layout in filter(re.compile(options.layouts).search, LAYOUTS):
            for call in chosen:
                if "axis=-1)" in call and "stack" not in call and len(LAYOUTS[layout][0]) == 1:
                    continue
                scopes = operands(dtype, layout) if "y.__" in call else shared(dtype, layout)
                functions = [eval(f"lambda: {call}", scope) for scope in scopes]
                try:
                    for function in reversed(functions):
                        function()
                except (TypeError, ValueError):  # One of them is not defined on these operands.
                    continue
                theirs, ours = seconds_per_call(functions)
                yield Row(ours / theirs, call, dtype, layout, ours)


shared = functools.lru_cache(1)(operands)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("calls", "dtypes", "layouts"):
        parser.add_argument(f"--{name}", default="")
    parser.add_argument("--all", action="store_true", help="list every case")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    tblob.set_num_threads(1)
    rows = sorted(sweep(options), reverse=True)
    slow = [row for row in rows if row.ratio > 2]
    worst = {row.call: row for row in reversed(slow)}
    print(f"{'':48}{'dtype':12}{'layout':9}{'µs':>8}{'of NumPy':>10}{'cases over 2':>14}")
    for row in rows if options.all else sorted(worst.values(), reverse=True):
        count = sum(other.call == row.call for other in slow)
        figures = f"{row.seconds * 1e6:8.1f}{row.ratio:10.2f}{count:14}"
        print(f"{row.call:48}{row.dtype:12}{row.layout:9}{figures}")
    mean = statistics.geometric_mean(row.ratio for row in rows)
    print(f"{len(rows)} cases take {mean:.2f} of NumPy's time, and {len(slow)} over twice as long")


if __name__ == "__main__":
    main()
