"""Prints the plan and a hash of the result for each of a seeded corpus of calls.

`make replay BASE=commit` compares that between two commits, to show what a change to the planner
has done. Usage: TBLOB_LIBRARY=... python replay.py plans|results
"""

import ctypes as C
import hashlib
import sys

import abi
import numpy as np

CALLS = 600
FORMULAS = [
    "a",
    "a + b",
    "float32(a) * exp(float32(c)) + log(abs(float32(b)) + 1)",
    "where(a > b, a, c), a * b",
    "sum(a, axis={axis})",
    "max(a * b, axis={axis})",
    "argmin(a + c, axis={axis})",
    "var(a, axis={axis}), mean(b)",
    "cumulative_sum(a, axis={axis}) * 2",
    "cumulative_sum(a, axis={axis}, include_initial=True)",
    "(a - mean(a, axis={axis}, keepdims=True)) / std(a, axis={axis}, keepdims=True) * c",
    "p = exp(a - max(a, axis={axis}, keepdims=True)); p / sum(p, axis={axis}, keepdims=True)",
    "take(a, i, axis={axis}, mode='wrap') + 1",
    "sum(take(a * 2, i, axis={axis}, mode='clip'), axis={axis})",
    "unpack(uint8(a), int4) * 2",
]
SHAPES = [(16,), (300_000,), (40, 50), (700, 900), (90_000, 3), (3, 90_000), (8, 60, 50, 4)]


def random_view(random, shape, dtype):
    order = random.permutation(len(shape)) if random.random() < 0.3 else np.arange(len(shape))
    steps = random.choice([1, 1, 1, 1, 2, -1], len(shape))
    memory = random.uniform(0, 9, [shape[axis] * abs(steps[axis]) for axis in order]).astype(dtype)
    return memory.transpose(np.argsort(order))[tuple(slice(None, None, step) for step in steps)]


def record(text, arrays, wants_plan):
    names = (C.c_char_p * len(arrays))(*(name.encode() for name in arrays))
    expr = abi.ask(C.c_void_p, "tb_expr_parse", text.encode(), names, len(arrays))
    tensors = [abi.Tensor.of(array) for array in arrays.values()]
    inputs = abi.handles(tensors), len(tensors)
    count = abi.ask(C.c_int32, "tb_expr_output_count", expr).value
    results = (C.c_void_p * count)()
    abi.call("tb_expr_run_new", expr, *inputs, None, results, count)
    outputs = [abi.Tensor("tb_with_names", C.c_void_p(result), None) for result in results]
    plan = C.create_string_buffer(1 << 20)
    abi.call(
        "tb_expr_explain", expr, results, count, *inputs, None, plan, C.c_int64(len(plan)), None
    )
    for result in results:
        abi.lib.tb_release(C.c_void_p(result))
    abi.lib.tb_expr_release(expr)
    if wants_plan:
        return f"\n{plan.value.decode()}\n"
    return hashlib.sha256(b"".join(np.from_dlpack(x).tobytes() for x in outputs)).hexdigest()[:16]


def main():
    random = np.random.default_rng(1)
    for number in range(CALLS):
        shape = SHAPES[random.integers(len(SHAPES))]
        dtype = random.choice(["float32", "float32", "float64", "float16", "uint8", "int32"])
        text = FORMULAS[number % len(FORMULAS)].format(axis=random.integers(len(shape)))
        arrays = {name: random_view(random, shape, dtype) for name in "ab"}
        arrays["c"] = random_view(random, [n if random.random() < 0.5 else 1 for n in shape], dtype)
        if "take" in text:
            arrays["i"] = random.integers(0, 40, 7)
        outcome = record(text, arrays, sys.argv[1] == "plans")
        print(f"{number}: {text} on {dtype} {shape}:", outcome)


if __name__ == "__main__":
    main()
