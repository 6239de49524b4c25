"""Times whole NumPy programs as they are and under tblob.fuse, and compares their peak memory.

Usage: python programs.py [PATTERN], with tblob and NumPy installed. Fails if a result differs, or
if a target is missed.
"""

import re
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import tblob

Array = np.ndarray[Any, Any]
LEAST_SPEED_UP, LEAST_MEAN_SPEED_UP = 0.9, 3.0
SPARE_BYTES = 1 << 20


def option_prices(spot: Array, strike: Array, years: Array) -> Array:
    def normal(d: Array) -> Any:
        k = 1 / (1 + 0.2316419 * abs(d))
        series = k * (0.31938 + k * (-0.35656 + k * (1.78148 + k * (-1.82126 + k * 1.33027))))
        tail = 0.39894 * np.exp(-0.5 * d * d) * series
        return np.where(d > 0, 1 - tail, tail)

    spread = 0.3 * np.sqrt(years)
    d1 = (np.log(spot / strike) + 0.065 * years) / spread
    price: Array = spot * normal(d1) - strike * np.exp(-0.02 * years) * normal(d1 - spread)
    return price


def wave_3d(now: Array, before: Array, speed: Array) -> Array:
    for _ in range(10):
        middle = now[1:-1, 1:-1, 1:-1]
        along = now[2:, 1:-1, 1:-1] + now[:-2, 1:-1, 1:-1]
        across = now[1:-1, 2:, 1:-1] + now[1:-1, :-2, 1:-1]
        down = now[1:-1, 1:-1, 2:] + now[1:-1, 1:-1, :-2]
        pull = 0.01 * speed[1:-1, 1:-1, 1:-1] ** 2 * (along + across + down - 6 * middle)
        before[1:-1, 1:-1, 1:-1] = 2 * middle - before[1:-1, 1:-1, 1:-1] + pull
        now, before = before, now
    return now


def reaction_diffusion(u: Array, v: Array) -> Array:
    def laplacian(z: Array) -> Any:
        return np.roll(z, 1, 0) + np.roll(z, -1, 0) + np.roll(z, 1, 1) + np.roll(z, -1, 1) - 4 * z

    for _ in range(20):
        reacted = 0.1 * u * v * v
        u += 0.16 * laplacian(u) - reacted + 0.035 * (1 - u)
        v += 0.08 * laplacian(v) + reacted - 0.1 * v
    return v


def game_of_life(noise: Array) -> Array:
    cells: Array = (noise > 1).astype(np.uint8)
    for _ in range(20):
        padded = np.pad(cells, 1)
        rows = padded[2:] + padded[1:-1] + padded[:-2]
        around = rows[:, 2:] + rows[:, 1:-1] + rows[:, :-2] - cells
        cells = ((around == 3) | ((around == 2) & (cells == 1))).astype(np.uint8)
    return cells


def normalized_gelu(x: Array, gain: Array) -> Array:
    centred = x - x.mean(-1, keepdims=True)
    y = centred / np.sqrt((centred**2).mean(-1, keepdims=True) + 1e-5) * gain[0]
    result: Array = 0.5 * y * (1 + np.tanh(0.79788 * (y + 0.044715 * y**3)))
    return result


def k_means(points: Array) -> Array:
    centres = points[:16].copy()
    for _ in range(5):
        nearest = ((points[:, None] - centres) ** 2).sum(-1).argmin(1)
        sizes = np.bincount(nearest, minlength=16)
        for axis in range(points.shape[1]):
            centres[:, axis] = np.bincount(nearest, points[:, axis], 16) / sizes
    return centres


def adam_steps(weights: Array, first: Array, second: Array, gradient: Array) -> Array:
    for step in range(1, 6):
        first[:] = 0.9 * first + 0.1 * gradient
        second[:] = 0.999 * second + 0.001 * gradient**2
        weights -= 1e-3 * (first / (1 - 0.9**step)) / (np.sqrt(second / (1 - 0.999**step)) + 1e-8)
    return weights


def cleaning(readings: Array, quality: Array) -> Array:
    values = readings * 1.8 + 32
    values[quality < 0.6] = np.nan
    is_high = values > 34.5
    values[is_high] = 34.5 + (values[is_high] - 34.5) / 2
    scores: Array = (values - np.nanmean(values, 0)) / np.nanstd(values, 0)
    return scores


def tridiagonal_rows(lower: Array, upper: Array, right: Array) -> Array:
    factor = np.zeros_like(upper)
    for i in range(1, len(right)):
        pivot = 4 - lower[i] * factor[i - 1]
        factor[i] = upper[i] / pivot
        right[i] = (right[i] - lower[i] * right[i - 1]) / pivot
    for i in range(len(right) - 2, -1, -1):
        right[i] -= factor[i] * right[i + 1]
    return right


def conjugate_gradients(b: Array) -> Array:
    x, residual = np.zeros_like(b), b.copy()
    direction, norm = residual.copy(), np.sum(residual**2)
    for _ in range(30):
        product = 4.1 * direction
        product[1:-1, 1:-1] -= (
            direction[2:, 1:-1] + direction[:-2, 1:-1] + direction[1:-1, 2:] + direction[1:-1, :-2]
        )
        alpha = norm / np.sum(direction * product)
        x += alpha * direction
        residual -= alpha * product
        norm, old = np.sum(residual**2), norm
        direction = residual + norm / old * direction
    return x


# Each with the shape and dtype of all its arguments.
PROGRAMS: list[tuple[Callable[..., Array], tuple[int, ...], str]] = [
    (option_prices, (4_000_000,), "f8"),
    (wave_3d, (160, 160, 160), "f4"),
    (reaction_diffusion, (800, 800), "f8"),
    (game_of_life, (2000, 2000), "f4"),
    (normalized_gelu, (4096, 1024), "f4"),
    (k_means, (100_000, 8), "f8"),
    (adam_steps, (4_000_000,), "f4"),
    (cleaning, (4000, 1000), "f8"),
    (tridiagonal_rows, (2000, 500), "f8"),
    (conjugate_gradients, (600, 600), "f8"),
]


def measure(function: Callable[..., Array], inputs: Array) -> tuple[Array, float, float, int]:
    """The result, the seconds of the first call and of later ones, and the peak in bytes."""
    seconds = []
    for _ in range(6):
        arguments = [array.copy() for array in inputs]
        start = time.perf_counter()
        result = function(*arguments)
        seconds.append(time.perf_counter() - start)
    arguments = [array.copy() for array in inputs]
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return result, seconds[0], statistics.median(seconds[1:]), peak


def main(pattern: str = "") -> None:
    ratios, missed = [], []
    print(f"{'':22}{'NumPy ms':>9}{'fused':>8}{'first':>8}{'ratio':>7}{'NumPy MB':>10}{'fused':>7}")
    for function, shape, dtype in PROGRAMS:
        if not re.search(pattern, name := function.__name__):
            continue
        count = function.__code__.co_argcount
        inputs = np.random.default_rng(0).uniform(0.5, 1.5, (count, *shape)).astype(dtype)
        expected, _, theirs, their_peak = measure(function, inputs)
        result, first, ours, peak = measure(tblob.fuse(function), inputs)
        np.testing.assert_allclose(result, expected, 1e-4, 1e-4, err_msg=name)
        ratios.append(theirs / ours)
        print(
            f"{name:22}{theirs * 1e3:9.1f}{ours * 1e3:8.1f}{first * 1e3:8.1f}{ratios[-1]:7.2f}"
            f"{their_peak / 1e6:10.1f}{peak / 1e6:7.1f}"
        )
        if ratios[-1] < LEAST_SPEED_UP or peak > their_peak + SPARE_BYTES:
            missed.append(name)
    print(f"geometric mean: {(mean := statistics.geometric_mean(ratios)):.2f}")
    if not pattern and mean < LEAST_MEAN_SPEED_UP:
        missed.append("the mean")
    if missed:
        raise SystemExit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
