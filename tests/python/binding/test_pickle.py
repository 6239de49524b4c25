"""Pickles, copies and weak references."""

import copy
import io
import pickle
import weakref
from pathlib import Path

import numpy as np
import pytest
import tblob

DTYPES = [*tblob.__array_namespace_info__().dtypes(), "float16", "bfloat16", "float8_e4m3fn"]
DTYPES += ["float8_e5m2", "float8_e8m0fnu", "float8_e5m2fnuz"]


def facts(tensor):
    return tensor.dtype, tensor.shape, tensor.names, tensor.tobytes()


def views(dtype):
    data = bytearray(np.random.default_rng(18).bytes(24 * tblob.DType(dtype).itemsize))
    whole = tblob.frombuffer(data, dtype).reshape(2, 3, 4).with_names("batch,row,C")
    yield from (whole, whole.permute(1, 2, 0), whole[::-1, 1:, ::2], whole[1, 1, 1], whole[:, :0])
    yield whole[0, 0].with_names("").broadcast_to((3, 4))


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_and_layout_comes_back(dtype):
    for tensor in views(dtype):
        pickles = [pickle.dumps(tensor, protocol) for protocol in range(6)]
        for back in (*map(pickle.loads, pickles), copy.copy(tensor), copy.deepcopy(tensor)):
            assert facts(back) == facts(tensor)
            assert not back.read_only
            assert back.size == 0 or back.address != tensor.address


def test_a_dense_tensor_goes_out_of_band_without_a_copy():
    for tensor in (tblob.ones((100, 200)), tblob.ones((100, 200, 3), "bfloat16").permute(2, 0, 1)):
        buffers = []
        small = pickle.dumps(tensor, 5, buffer_callback=buffers.append)
        back = pickle.loads(small, buffers=buffers)
        assert len(small) < 200
        assert (back.address, back.strides, back.dtype) == (
            tensor.address,
            tensor.strides,
            tensor.dtype,
        )


def test_functions_dtypes_and_classes_pickle_by_name():
    for name in [*tblob.__all__, "sum", "bool"]:
        value = getattr(tblob, name)
        if callable(value) or isinstance(value, tblob.DType):
            data = pickle.dumps(value)
            assert pickle.loads(data) is value
            assert b"tblob._" not in data
    assert pickle.loads(pickle.dumps(tblob.arange(3).sum))().item() == 3


@pytest.mark.parametrize("protocol", [2, 4, 5])
def test_the_pickles_of_format_1_open(protocol):
    """These files were written by release 1.1, and are never written again."""
    stored = Path(__file__).with_name("pickles") / f"format_1_protocol_{protocol}.pickle"
    planes, number, nothing, function, dtype = pickle.loads(stored.read_bytes())
    assert (planes.dtype, planes.names) == ("bfloat16", "CHW")
    assert planes.tolist() == [[[0, 3], [6, 9]], [[1, 4], [7, 10]], [[2, 5], [8, 11]]]
    assert (number.dtype, number.shape, number.item()) == ("complex64", (), 1 - 2j)
    assert (nothing.dtype, nothing.shape) == ("bool", (0, 3))
    assert function is tblob.gelu and dtype is tblob.uint16


def test_a_dtype_from_the_text_protocols_opens_as_the_manual_says():
    """Release 1.1 wrote this for tblob.float32 with protocol 0."""
    stored = b"ccopy_reg\n_reconstructor\np0\n(ctblob\nDType\np1\nc__builtin__\nunicode\np2\n"
    stored += b"Vfloat32\np3\ntp4\nRp5\n."
    page = (Path(__file__).parents[3] / "docs/compatibility.md").read_text()
    scope = {}
    exec(page.split("```python")[1].split("```")[0], scope)
    assert scope["Unpickler"](io.BytesIO(stored)).load() is tblob.float32
    assert all(pickle.loads(pickle.dumps(tblob.int8, old)) is tblob.int8 for old in (0, 1))


def test_a_later_format_and_lost_bytes_are_refused():
    restore, (version, *state, data, is_shared) = tblob.arange(3).__reduce_ex__(4)
    with pytest.raises(pickle.UnpicklingError, match=r"format 2.*upgrade"):
        restore(version + 1, *state, data, is_shared)
    with pytest.raises(pickle.UnpicklingError, match="23 bytes"):
        restore(version, *state, data[1:], is_shared)


@pytest.mark.parametrize("make", [tblob.zeros, tblob.Variable])
def test_weak_references(make):
    value, ended = make(3), []
    reference = weakref.ref(value, ended.append)
    assert reference() is value
    del value
    assert ended == [reference] and reference() is None
