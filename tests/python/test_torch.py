"""Exchange with PyTorch through ctypes, and the activations against PyTorch's."""

import os
import subprocess
import sys
from pathlib import Path

import abi
import pytest
import torch
from abi import Tensor
from torch.nn import functional

ACTIVATIONS = {
    "rsqrt": torch.rsqrt,
    "erf": torch.erf,
    "relu": functional.relu,
    "leaky_relu": functional.leaky_relu,
    "elu": functional.elu,
    "sigmoid": torch.sigmoid,
    "hard_sigmoid": functional.hardsigmoid,
    "softplus": functional.softplus,
    "softsign": functional.softsign,
    "silu": functional.silu,
    "gelu": functional.gelu,
    "gelu_tanh": lambda x: functional.gelu(x, approximate="tanh"),
}


def test_both_ways_without_a_copy():
    source = torch.arange(24.0).reshape(4, 6)[:, ::2]
    back = torch.from_dlpack(Tensor.of(source).transpose())
    assert (back.data_ptr(), back.stride()) == (source.data_ptr(), source.T.stride())
    assert torch.equal(torch.from_dlpack(abi.apply("add", source, source[0])), source + source[0])


def test_a_handle_ignores_later_changes_of_shape():
    source = torch.arange(6).reshape(2, 3)
    tensor = Tensor.of(source)
    source.t_()
    assert torch.from_dlpack(tensor).shape == (2, 3)


@pytest.mark.parametrize("name", ACTIVATIONS)
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16])
def test_activations(name, dtype):
    x = torch.linspace(-30, 30, 6001).to(dtype)
    result = torch.from_dlpack(abi.apply(name, x))
    torch.testing.assert_close(result, ACTIVATIONS[name](x), equal_nan=True)


@pytest.mark.parametrize("order", ["abi, torch", "torch, abi"])
def test_both_run_threads_in_either_order_of_loading(order):
    program = f"""
import {order}
x = torch.arange(2000 * 2000.0).reshape(2000, 2000)
for _ in range(3):
    assert torch.equal(torch.from_dlpack(abi.apply("add", x, x.T)), x + x.T)
"""
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    subprocess.run(
        [sys.executable, "-c", program],
        cwd=Path(__file__).parent,
        env=environment,
        check=True,
        timeout=120,
    )
