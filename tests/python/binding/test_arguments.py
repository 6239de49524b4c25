"""Ordinary arguments are accepted, and doubtful ones get an error."""

import ctypes

import jax.numpy as jnp
import numpy as np
import pandas as pd
import polars as pl
import pytest
import tblob
import torch

X = np.float32([-4, 0.5, 30])


class Producer:
    """Records what it is asked, and may hand out a copy."""

    def __init__(self, copies=False):
        self.tensor, self.copies, self.asked = tblob.zeros(3), copies, None

    def __dlpack__(self, **keywords):
        self.asked = keywords
        return self.tensor.__dlpack__(**keywords | {"copy": self.copies})


def test_a_producer_is_asked_for_the_default_stream_and_for_no_copy():
    producer = Producer()
    tblob.from_dlpack(producer)
    assert (producer.asked["stream"], producer.asked.get("copy")) == (None, None)
    tblob.from_dlpack(producer, copy=False)
    assert producer.asked["copy"] is False


@pytest.mark.parametrize(
    "write",
    [
        lambda out: tblob.copy(out, 1),
        lambda out: tblob.add(1, 1, out=out),
        lambda out: tblob.clip(1, max=1, out=out),
        lambda out: tblob.evaluate("1, 2", out=(np.zeros(np.shape(out) or 3), out)),
        lambda out: tblob.sum(np.ones((2, 3)), axis=0, out=out),
    ],
)
def test_an_output_is_never_a_temporary(write):
    for out in (np.float32(3), 3.0, [0.0] * 3, Producer(copies=True), np.zeros(3, ">f4")):
        with pytest.raises((TypeError, BufferError)):
            write(out)


def test_an_output_that_is_a_tensor_is_returned_itself():
    out = tblob.zeros(3)
    assert tblob.add(X, 1, out=out) is tblob.cumulative_sum(X, out=out) is out
    assert isinstance(tblob.add(X, 1, out=X.copy()), tblob.Tensor)


def test_the_recipe_for_jax_takes_a_read_only_tensor():
    tensor = tblob.from_dlpack(np.broadcast_to(np.from_dlpack(tblob.full(3, 2, "int8")), 3))
    assert tensor.read_only
    ready = tensor.require(dense=True, alignment=64, writable=True)
    assert jnp.from_dlpack(ready).tolist() == [2, 2, 2]


def test_lazy_views_of_torch_are_refused():
    conjugate = torch.tensor([1 + 2j]).conj()
    for lazy in (conjugate, conjugate.imag):
        with pytest.raises((BufferError, RuntimeError)):
            tblob.positive(lazy)


def test_dtypes():
    for dtype in ("f4", "<i2", "?", "double", np.longlong, np.intc, np.dtype("Q"), float, bool):
        assert tblob.zeros(1, dtype).dtype == np.dtype(dtype).name
    carried = tblob.from_dlpack(torch.zeros(2, dtype=torch.float8_e5m2fnuz))
    assert tblob.zeros(1, carried.dtype).dtype == "float8_e5m2fnuz"
    for dtype in ("float32\0x", ">f4", np.longdouble, np.dtype("g"), np.dtype("G"), ctypes.c_wchar):
        with pytest.raises(TypeError):
            tblob.zeros(1, dtype)
    assert type(np.asarray(tblob.arange(1))[0]) is np.int64


def test_keywords_and_spellings():
    for got, expected in [
        (tblob.leaky_relu(X, slope=0.25), [-1, 0.5, 30]),
        (tblob.clip(X, min=0), [0, 0.5, 30]),
        (tblob.clip(X, None, 1), [-4, 0.5, 1]),
        (tblob.clip(X), X.tolist()),
        (tblob.clip(np.uint8([9]), min=-1), [9]),
        (tblob.softplus(X[1:], threshold=0), [0.5, 30]),
        (tblob.power(X, 2), [16, 0.25, 900]),
        (tblob.evaluate("float8_e4m3fn(x * 20)", x=X, saturate=True), [-80, 10, 448]),
    ]:
        assert got.tolist() == expected


def test_any_identifier_names_an_input():
    # Python turns the micro sign of a keyword into a Greek mu, and the ligature into two letters.
    for name in (
        "größe",
        "\N{MICRO SIGN}",
        "\N{LATIN SMALL LIGATURE FI}n",
        "变量",
        "text",
        "inputs",
    ):
        assert eval(f"tblob.evaluate('{name} + 1', {name}=2)").item() == 3
    with pytest.raises(ValueError, match="input größe"):
        tblob.evaluate("x + größe", x=X, größe=np.zeros(2))
    with pytest.raises(SyntaxError):
        tblob.evaluate("2\N{SUPERSCRIPT TWO}")
    with pytest.raises(ValueError, match="name"):
        tblob.zeros(1).with_names("é" * 40)


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, pl.DataFrame])
def test_evaluate_takes_from_a_mapping_what_the_text_names(kind):
    others = {f"other {i}": ["text", "too"] for i in range(100)}
    table = kind({"out": [1.0, 2.0], "e": [3, 4], "d": [0, 0], "größe": [5, 6], **others})
    assert tblob.evaluate("d = out * e; d + größe + 0 * pi", table).tolist() == [8, 14]
    assert tblob.evaluate("out + e", table, e=10).tolist() == [11, 12]
    with pytest.raises(SyntaxError, match='found "missing"'):
        tblob.evaluate("e + missing", table)


def test_evaluate_takes_locals_and_no_array_by_position():
    µ, ﬁ = np.ones(2), 2
    assert tblob.evaluate("µ * ﬁ", locals()).tolist() == [2, 2]
    assert tblob.evaluate("µ * ﬁ", µ=µ, ﬁ=ﬁ).tolist() == [2, 2]
    with pytest.raises(TypeError, match="by keyword or in a mapping"):
        tblob.evaluate("x + 1", µ)
