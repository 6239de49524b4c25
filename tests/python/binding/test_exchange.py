"""DLPack and the buffer protocol, against each library that speaks them."""

import gc
import hashlib
import subprocess
import sys
import threading
import weakref

import jax.numpy as jnp
import numpy as np
import pyarrow as pa
import pytest
import tblob
import torch
import tvm_ffi


@pytest.mark.parametrize("dtype", "?bBhHiIlLefdFD")
def test_numpy(dtype):
    array = np.arange(12).astype(dtype).reshape(3, 4)[::-1, ::2]
    tensor = tblob.from_dlpack(array)
    for back in (np.from_dlpack(tensor), np.asarray(memoryview(tensor))):
        assert (back.ctypes.data, back.strides, back.dtype) == (
            array.ctypes.data,
            array.strides,
            array.dtype,
        )


@pytest.mark.parametrize("name", ["float32", "bool", "bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_torch(name):
    values = torch.linspace(-3, 3, 12).reshape(3, 4)
    source = values.to(getattr(torch, name)).T
    tensor = tblob.from_dlpack(source)
    back = torch.from_dlpack(tensor)
    assert (tensor.dtype, back.data_ptr(), back.stride()) == (
        name,
        source.data_ptr(),
        source.stride(),
    )
    cast = torch.from_dlpack(tblob.from_dlpack(values).T.astype(source.dtype))
    assert torch.equal(cast.float(), source.float())
    reversed_rows = torch.from_dlpack(tensor[::-1].require(no_negative_strides=True))
    assert torch.equal(reversed_rows.float(), source.float().flip(0))


@pytest.mark.parametrize("name", ["float32", "int8", "bfloat16"])
def test_jax(name):
    array = jnp.arange(12, dtype=name).reshape(3, 4)
    tensor = tblob.from_dlpack(array)
    assert tensor.address == array.unsafe_buffer_pointer()
    result = (tensor + tensor).T
    back = jnp.from_dlpack(result)
    assert (back == 2 * array.T).all()
    assert (jnp.from_dlpack(result[::2].require(dense=True, alignment=64)) == back[::2]).all()


def test_pyarrow():
    array = pa.array([1, 2, 3, 4], pa.int16()).slice(1)
    assert tblob.from_dlpack(array).address == array.buffers()[1].address + 2
    doubled = tblob.multiply(array, 2)
    assert pa.Array.from_buffers(pa.int16(), 3, [None, pa.py_buffer(doubled)]).to_pylist() == [
        4,
        6,
        8,
    ]


def test_tvm_ffi():
    tensor = tblob.arange(6.0).reshape((2, 3))
    assert tblob.from_dlpack(tvm_ffi.from_dlpack(tensor)).address == tensor.address
    assert tblob.negative(tvm_ffi.from_dlpack(tensor.T)).tolist() == [[0, -3], [-1, -4], [-2, -5]]


def test_a_producer_and_a_consumer_from_before_dlpack_1():
    class Old:
        def __init__(self, inner):
            self.inner = inner

        def __dlpack__(self, stream=None):
            return self.inner.__dlpack__()

        def __dlpack_device__(self):
            return self.inner.__dlpack_device__()

    tensor = tblob.from_dlpack(Old(np.arange(3)))
    assert tensor.read_only
    assert np.from_dlpack(Old(tensor.copy())).tolist() == [0, 1, 2]


def test_the_keywords_of_the_protocol():
    array = np.arange(4.0)
    array.flags.writeable = False
    tensor = tblob.from_dlpack(array)
    assert tensor.__dlpack_device__() == (1, 0)
    assert '"dltensor_versioned"' in repr(tensor.__dlpack__(max_version=(1, 0), dl_device=(1, 0)))
    assert '"dltensor"' in repr(tensor.__dlpack__(copy=True))
    assert not np.from_dlpack(tensor, copy=False).flags.writeable
    assert not np.shares_memory(np.from_dlpack(tensor, copy=True), array)
    for keywords in (
        {},
        {"max_version": (1, 0), "dl_device": (2, 0)},
        {"max_version": (1, 0), "stream": 5},
    ):
        with pytest.raises(BufferError):
            tensor.__dlpack__(**keywords)


def test_the_buffer_protocol_refuses_what_it_cannot_describe():
    tensor = tblob.arange(6, dtype="uint8").reshape((2, 3))
    assert bytes(tensor.T) == bytes([0, 3, 1, 4, 2, 5])
    assert hashlib.sha256(tensor).digest() == hashlib.sha256(bytes(range(6))).digest()
    with pytest.raises(BufferError, match="contiguous"):
        hashlib.sha256(tensor.T)
    with pytest.raises(BufferError, match="bfloat16"):
        memoryview(tensor.astype("bfloat16"))


@pytest.mark.parametrize(
    "consume",
    [
        np.from_dlpack,
        torch.from_dlpack,
        jnp.from_dlpack,
        tvm_ffi.from_dlpack,
        memoryview,
        pa.py_buffer,
        tblob.Tensor.__dlpack__,
    ],
)
def test_memory_is_freed_with_its_last_user_on_any_thread(consume):
    array = np.from_dlpack(tblob.zeros(64, "float32"))[:]  # aligned, so that JAX shares it
    alive = weakref.ref(array)
    holder = [consume(tblob.from_dlpack(array)[:32])]
    del array
    assert alive() is not None
    thread = threading.Thread(target=holder.clear)
    thread.start()
    thread.join()
    gc.collect()
    assert alive() is None


def test_a_failed_call_keeps_no_reference():
    array = np.zeros(3)
    references = sys.getrefcount(array)
    with pytest.raises(ValueError, match="broadcast"):
        tblob.evaluate("a + b", a=array, b=np.zeros(4))
    assert sys.getrefcount(array) == references


@pytest.mark.parametrize(
    "program",
    [
        "import sys, tblob; tblob.exp(tblob.zeros(10**6)); assert 'numpy' not in sys.modules",
        "import numpy as np, tblob; t = tblob.from_dlpack(np.ones(3)); "
        "cycle = [t, np.from_dlpack(t), t.__dlpack__()]; cycle.append(cycle)",
    ],
)
def test_exit_is_clean(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("letter", "?bBhHiIlLqQefdFD")
def test_an_array_is_read_as_its_dlpack_export_is(letter):
    whole = np.arange(24).astype(letter).reshape(2, 3, 4)
    frozen = whole.copy()
    frozen.flags.writeable = False
    for array in (whole, whole.T[::-1, 1:], whole[0, 0, 0, ...], whole[:, :0], frozen):
        direct = tblob.asarray(array)
        exported = tblob.from_dlpack(array.view(type("Other", (np.ndarray,), {})))
        assert (direct.dtype, direct.shape) == (exported.dtype, exported.shape)
        back = np.from_dlpack(direct)
        assert np.array_equal(back, array) and back.flags.writeable == array.flags.writeable
        assert np.shares_memory(back, array) or not array.size
