"""The Python API, against NumPy."""

import importlib.metadata
import operator
import re
import resource
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import tblob

ROOT = Path(__file__).parents[3]
ARRAY = np.arange(1, 25, dtype=np.int32).reshape(2, 3, 4)


def assert_same(tensor, array):
    np.testing.assert_array_equal(np.from_dlpack(tensor), array, strict=True)


@pytest.mark.parametrize(
    "key",
    [
        1,
        -1,
        (),
        ...,
        None,
        np.s_[::-1],
        np.s_[1, :, 2],
        np.s_[..., None, 1::2],
        np.s_[:, 9:],
        np.int8(1),
    ],
    ids=str,
)
def test_indexing(key):
    expected, actual = ARRAY.copy(), ARRAY.copy()
    tensor = tblob.from_dlpack(actual)
    assert_same(tensor[key], expected[key])
    tensor[key] = expected[key] = 7
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize(
    "name",
    "add sub mul truediv floordiv mod pow and_ or_ xor lshift rshift eq ne lt le gt ge".split(),
)
def test_operators(name):
    apply, tensor = getattr(operator, name), tblob.from_dlpack(ARRAY)
    assert_same(apply(tensor, 2), apply(ARRAY, 2))
    assert_same(apply(2, tensor), apply(2, ARRAY))
    assert_same(apply(tensor, ARRAY[0]), apply(ARRAY, ARRAY[0]))


def test_in_place_and_unary_operators():
    array = ARRAY.copy()
    tensor = same = tblob.from_dlpack(array)
    tensor += tensor[::-1]
    assert tensor is same
    np.testing.assert_array_equal(array, ARRAY + ARRAY[::-1])
    assert_same(abs(-(+~tensor)), abs(-(+~array)))
    assert (tensor == "text") is False


def test_scalars():
    small = tblob.arange(3, dtype="uint8")
    assert (small + np.float32(1)).dtype == "float32"
    assert (small + np.int64(300)).tolist() == [300, 301, 302]
    assert (small * 1j).dtype == "complex128"
    assert (tblob.zeros((), np.uint64) + (2**64 - 1)).item() == 2**64 - 1
    assert (int(small[2]), float(small[1]), bool(small[0]), len(small)) == (2, 1.0, False, 3)
    assert [row.item() for row in small] == [0, 1, 2]


def test_creation_views_and_casts():
    tensor = tblob.from_dlpack(ARRAY)
    assert_same(tblob.full((2, 2), 1.5, np.dtype("f2"), "F"), np.full((2, 2), 1.5, "f2"))
    assert_same(tblob.arange(0, 1, 0.25), np.arange(0, 1, 0.25))
    assert_same(
        tensor.permute((2, 0, 1)).flip(0).flatten(1), ARRAY.transpose(2, 0, 1)[::-1].reshape(4, 6)
    )
    assert_same(tensor.T.reshape(-1, copy=None), ARRAY.T.reshape(-1))
    assert_same(tensor.expand_dims(0).squeeze().view("uint8"), ARRAY.view("uint8"))
    assert_same(
        (tensor * 20).astype("int8", saturate=True), np.minimum(ARRAY * 20, 127).astype("i1")
    )
    assert_same(tblob.stack([tensor, ARRAY], 1), np.stack([ARRAY, ARRAY], 1))
    assert_same(tblob.concat([tensor, ARRAY], -1), np.concatenate([ARRAY, ARRAY], -1))
    assert (tensor.T.shape, tensor.T.strides, tensor.T.byte_strides) == (
        (4, 3, 2),
        (1, 4, 12),
        ARRAY.T.strides,
    )
    assert "F (column-major)" in tensor.T.describe()


def test_named_axes():
    tensor = tblob.from_dlpack(ARRAY).with_names("NTC")
    assert_same(tensor.rearrange("CNT"), ARRAY.transpose(2, 0, 1))
    assert_same(tensor + tensor.permute("CTN"), 2 * ARRAY)
    assert tensor.combine_axes("NT", "row").expand_dims(0, "U").squeeze("U").names == "row,C"
    assert tensor.axis("C") == 2


def test_functions_take_any_producer():
    out = np.empty((4, 3, 2), np.float32)
    tblob.copy(out, ARRAY.T)
    np.testing.assert_array_equal(out, ARRAY.T)
    tblob.leaky_relu(-out, 0.5, out=out)
    np.testing.assert_array_equal(out, ARRAY.T / -2)
    assert tblob.evaluate("(x - m) / s", x=ARRAY.T, m=1, s=2.0, out=out) is out
    np.testing.assert_array_equal(out, (ARRAY.T - 1) / 2)
    quotient, rest = tblob.evaluate("x // 5, x % 5", x=ARRAY)
    assert_same(quotient * 5 + rest, ARRAY)
    assert "merged axes" in tblob.explain("x", x=ARRAY.T, out=out)


def test_from_dlpack_copies_only_when_asked():
    for copy in (None, False, True):
        shared = np.shares_memory(np.from_dlpack(tblob.from_dlpack(ARRAY, copy=copy)), ARRAY)
        assert shared == (not copy)


@pytest.mark.installed
def test_the_version_is_that_of_the_package():
    assert tblob.__version__ == importlib.metadata.version("tblob")


def test_repr():
    assert repr(tblob.arange(4).reshape((2, 2)).with_names("HW")) == (
        "Tensor([[0, 1],\n        [2, 3]], shape=(2, 2), dtype='int64', names='HW')"
    )


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (ValueError, "do not broadcast", lambda t: t + tblob.zeros(5)),
        (ValueError, "without a copy", lambda t: t.T.reshape(-1, copy=False)),
        (ValueError, "24 elements", bool),
        (IndexError, "index 2", lambda t: t[2]),
        (IndexError, "too many", lambda t: t[0, 0, 0, 0]),
        (TypeError, "not dict", lambda t: t[{}]),
        (TypeError, "not str", lambda t: tblob.exp("x")),
        (TypeError, "2 inputs", lambda t: tblob.exp(t, t)),
        (TypeError, "float128", lambda t: t.astype("float128")),
        (TypeError, "unhashable", hash),
        (OverflowError, "does not fit", lambda t: t + 2**40),
        (OverflowError, "", lambda t: t + 2**70),
        (SyntaxError, "column 4", lambda t: tblob.evaluate("x +", x=t)),
        (MemoryError, "cannot allocate", lambda t: tblob.empty(2**60, "int8")),
    ],
)
def test_errors_are_ordinary_exceptions(error, message, call):
    with pytest.raises(error, match=message or "."):
        call(tblob.from_dlpack(ARRAY))


def test_other_threads_run_during_a_large_kernel():
    ticks, stop = [], threading.Event()

    def tick():
        while not stop.is_set():
            ticks.append(None)
            time.sleep(0.0001)

    x = tblob.full(10**7, 1e30, "float64")
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # so that only a release of the GIL lets the other thread in
    thread = threading.Thread(target=tick)
    try:
        thread.start()
        before = len(ticks)
        tblob.sin(x, out=x, threads=1)
        after = len(ticks)
    finally:
        stop.set()
        sys.setswitchinterval(interval)
        thread.join()
    assert after > before


def test_the_manual_runs(tmp_path):
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    scripts = [re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL) for page in pages]
    assert sum(map(len, scripts)) >= 3
    for blocks in filter(None, scripts):
        subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True)


@pytest.mark.installed
def test_the_stubs_type_a_program(tmp_path):
    (tmp_path / "user.py").write_text(
        "import numpy as np, tblob\n"
        "t = tblob.from_dlpack(np.zeros(3))\n"
        "shape: tuple[int, ...] = tblob.exp(2 * t[1:] + 1.5, out=np.zeros(2)).shape\n"
        "tblob.exp('text')\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", "user.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.findall(r"user.py:(\d+): error", report) == ["4"], report


@pytest.mark.parametrize("shape", [(), (3,), (2, 0), (2, 3)])
@pytest.mark.parametrize("odd_one", [None, "dtype", "order", "tensor", "rows"])
def test_joining_many_small_arrays(shape, odd_one):
    arrays = [np.arange(i, i + np.prod(shape), dtype="int16").reshape(shape) for i in range(40)]
    if odd_one == "dtype":
        arrays[7] = arrays[7].astype("uint16")
    if odd_one == "order":
        arrays[7] = np.asarray(np.flip(arrays[7]))
    if odd_one == "rows" and shape:
        arrays[7] = arrays[7][1:]
    inputs = [*arrays[:-1], tblob.from_dlpack(arrays[-1])] if odd_one == "tensor" else arrays
    for ours, theirs in ((tblob.concat, np.concatenate), (tblob.stack, np.stack)):
        try:
            expected = theirs(arrays)
        except ValueError:
            with pytest.raises((ValueError, IndexError)):
                ours(inputs)
        else:
            np.testing.assert_array_equal(np.from_dlpack(ours(iter(inputs))), expected, strict=True)


@pytest.mark.installed
def test_reuse_of_memory_can_be_turned_off():
    def faults_of_a_large_result():
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        tblob.full(3 << 20, 1, "uint8")
        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

    kept = min(faults_of_a_large_result() for _ in range(3))
    tblob.set_reuse_limit(0)
    try:
        assert faults_of_a_large_result() > kept
    finally:
        tblob.set_reuse_limit(128 << 20)
    with pytest.raises(ValueError, match="negative"):
        tblob.set_reuse_limit(-1)
