"""What default threads cost or save between the calls of a library that has a pool of its own.

Usage: python neighbours.py, with tblob, PyTorch, onnx and onnxruntime installed. The ratios are to
one thread in the same run. `request` is the time of the kernel and the model together.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import onnxruntime
import tblob
import torch
from onnx import TensorProto, helper, numpy_helper

ROUNDS, SECONDS, SIDE = 4, 0.25, 384
KERNELS = {"scale": "x * 2 + 1", "gelu": "gelu(x)", "norm": "x / sum(x * x, axis=1, keepdims=True)"}
WEIGHTS = np.eye(SIDE, dtype=np.float32)


def onnx_model() -> Callable[[], object]:
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [SIDE, SIDE]) for name in "xy")
    product = helper.make_node("MatMul", ["x", "w"], ["y"])
    graph = helper.make_graph([product], "model", [x], [y], [numpy_helper.from_array(WEIGHTS, "w")])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return partial(session.run, None, {"x": WEIGHTS})


def torch_model() -> Callable[[], object]:
    weights = torch.from_numpy(WEIGHTS)
    return lambda: torch.relu(weights @ weights)


def compare(model: Callable[[], object], text: str, kibibytes: int) -> str:
    x = tblob.full((kibibytes, 256), 0.5, dtype="float32")
    y = tblob.empty_like(x)
    times: dict[int, list[tuple[float, float]]] = {1: [], 0: []}
    for threads in [1, 0] * ROUNDS:
        end = time.perf_counter() + SECONDS
        while (start := time.perf_counter()) < end:
            tblob.evaluate(text, x=x, out=y, threads=threads)
            middle = time.perf_counter()
            model()
            times[threads].append((middle - start, time.perf_counter() - start))
    alone, default = (np.percentile(samples, [50, 95], axis=0) for samples in times.values())
    (median, request), (slow, _) = default / alone
    return (
        f"{alone[0, 0] * 1e6:9.1f} us  median {median:5.2f}x  95th {slow:5.2f}x"
        f"  request {request:5.2f}x"
    )


def main() -> None:
    for library, make in {"onnxruntime": onnx_model, "pytorch": torch_model}.items():
        model = make()
        for name, text in KERNELS.items():
            for kibibytes in (128, 512, 1024, 4096, 32768):
                print(f"{library:13} {name:6} {kibibytes:6} KiB", compare(model, text, kibibytes))


if __name__ == "__main__":
    main()
