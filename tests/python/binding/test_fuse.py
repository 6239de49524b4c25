"""tblob.fuse: what is fused, and that a caller cannot tell."""

import ast
import collections
import concurrent.futures
import copy
import gc
import importlib
import inspect
import os
import pickle
import subprocess
import sys
import traceback
import tracemalloc
import types
import weakref

import numpy as np
import pandas as pd
import pytest
import scipy.ndimage
import scipy.optimize
import scipy.special
import tblob
import torch
from twins import check, defined

Pair = collections.namedtuple("Pair", "u v")


def arrays(shape=(6, 6), count=2):
    return lambda: tuple(a.copy() for a in np.random.default_rng(0).random((count, *shape)))


def program(body, has_source=True, **names):
    lines = "".join(f"    {line}\n" for line in body.split("; "))
    return defined(f"def f(x, y):\n{lines}", has_source, **names)


def times(entries):
    return sum(entry.times for entry in entries)


@pytest.mark.parametrize(
    ("body", "passes"),
    [
        ("return np.sqrt(x * x + y * y) / 2", 1),
        ("a = x + y; b = np.exp(a); return b * 2, b - a", 1),
        ("unused = np.exp(x) + y; return 0", 0),
        ("y[1:-1] += 0.1 * (x[2:] - 2 * x[1:-1] + x[:-2])", 1),
        ("x += x * y", 1),
        ("d = x[1:] - x[:-1]; y[1:-1] = d[1:] - d[:-1]", 1),
        ("e = np.exp(x - x.max(1, keepdims=True)); return e / e.sum(1)[:, None]", 1),
        ("return ((x - y) ** 2).mean()", 1),
        ("return x[x > y].sum()", 1),
        ("z = x * 2; m = x > y; z[m] = x[m] * y[m]; return z", 1),
        ("return np.roll(x, 1, 0) + np.pad(y[1:], ((1, 0), (0, 0)))", 1),
        ("z = np.zeros(x.shape); z[1:] = x[1:] * 2 + z[:-1]; return z", 1),
        ("x = np.asarray(x); return (x * 255).astype(np.uint8).T", 1),
        ("for _ in range(50): x = x * 0.5 + y; return x", 1),
    ],
)
def test_these_take_so_many_passes(body, passes):
    report = check(program(body), arrays((300, 300)), 64)
    assert (times(report.passes), report.stops) == (passes, [])


@pytest.mark.parametrize("has_source", [True, False])
@pytest.mark.parametrize("shape", [(6, 6), (300, 300)])
@pytest.mark.parametrize(
    "body",
    [
        "z = x * 2; x[:] = z; return z + 1",
        "z = x[::-1] * 2; x[:] = z; x += 1; return z",
        "a = x + 1; b = a * y; c = b - x; x *= 0; return a, b, c",
        "x[0], x[1] = x[1], x[0].copy(); x[0, 0], x[2, 2] = x[2, 2], x[0, 0]",
        "z = x + y; v = z[1:]; z += 1; v *= 2; return z, v, z.T",
        "z = x + y; w = z * 2; z[0] = 0; return w, z",
        "z = x * 2; p = np.asarray(x); w = x + 1; p[:] = 0; return z, w, x + 1",
        "p = np.ones(x.shape); z = x + p; p[:] = 5; return z",
        "z = x + G; G[:] = 3; w = x * G[0]; G[0] += 1; return z, w",
        "z = x + 1; memoryview(x).cast('B')[:8] = bytes(8); return z",
        "z = x + 1; np.fill_diagonal(x, 0); x.sort(); return z",
        "z = x + 1; x.flat[3] = 9; x.real[0] = 1; return z",
        "z = x + 1; x.shape = (-1,); x[0] = 5; return z, x",
        "z = x * 2; z.flags.writeable = False; z += 1",
        "z = np.zeros(3); z.resize(5); return z + 1",
        "z = x[x > 0.5]; x[:] = 0; return z * 2, len(z)",
        "z = x[x > 2]; return z + 1, z.sum(), z.shape",
        "z = x @ y + x; return np.sort(z, 0) * 2, np.fft.fft(z).real, divmod(z, 2)",
        "return scipy.special.erf(x) + scipy.ndimage.uniform_filter(y + 1, 3)",
        "return (x + pd.DataFrame(y)).to_numpy(), (pd.Series(x[0]) * y[0]).to_numpy()",
        "return np.ma.masked_less(x + 1, 1.5).sum(), (y * np.ma.array(x)).filled()",
        "return x.astype('>f8') + 1, x.astype(object)[0, 0], x.astype(np.longdouble).dtype",
        "return repr(x + 1), str(y), f'{x}', 0.5 in x, [row.max() for row in x * 2], len(x)",
        "return pickle.loads(pickle.dumps(x + 1)), copy.copy(x), copy.deepcopy([y * 2])",
        "return isinstance(x + 1, np.ndarray), x.strides, x.nbytes, x.dtype, hasattr(x, 'mask')",
        "return x, x[...], x[None], (x + 1)[0, 0, ...], x[[1, 0]], {'y': [y]}, Pair(x + 1, y)",
        "return np.concatenate(collections.deque([x, y + 1])), np.block([[x, y]]), sum([x, y])",
        "z = x + 1; return z, z, np.array([z, x]), (x[0] * 2).tolist(), float(z.min())",
        "x += 1; z = y * 2; return x + np.ones(7)",
        "x += 1; return x[99]",
        "x += 1j",
        "if x > 0: return 1",
        "with np.errstate(divide='raise'): z = x / 0",
        "z = x / 0; np.seterr(all='raise'); w = z + 1; np.seterr(all='warn', under='ignore')",
    ],
)
def test_these_do_what_they_do_without_fusing(body, shape, has_source):
    names = {"scipy": scipy, "pd": pd, "Pair": Pair, "G": np.ones(shape)}
    names |= {"pickle": pickle, "copy": copy, "collections": collections}

    def make_arguments():
        names["G"][:] = 1
        return arrays(shape)()

    check(program(body, has_source, **names), make_arguments, 64 * ("sum()" in body))


@pytest.mark.parametrize(
    "body",
    [
        "z = x + 1; np.random.default_rng(0).shuffle(x); return z",
        "z = np.empty(4); np.random.default_rng(0).random(out=z); return z * 2",
        "z = x * 2; t = torch.from_numpy(x); w = x + 1; t += 1; return z, w, x * 1",
        "z = y + 1; scipy.ndimage.uniform_filter(x * 2, 3, output=y); return z",
        "return type(x + 1), type(np.zeros(2)) is np.ndarray",
        "items = [x + 1, y + 1, x]; np.random.default_rng(1).shuffle(items); return items",
        "return scipy.optimize.fsolve(lambda p: p * np.ones(6) - x[0] * 2, y[0])",
    ],
)
def test_libraries_that_insist_on_real_arrays_get_them(body):
    check(program(body, scipy=scipy, torch=torch), arrays())


def test_an_argument_may_be_written_through_another_name():
    def make_arguments():
        x = np.arange(9.0)
        return x, types.SimpleNamespace(same=x)

    check(program("z = x * 2; y.same[:] = 0; y.same = None; return z"), make_arguments)


@pytest.mark.parametrize(
    "alias",
    [
        lambda x: x,
        np.flip,
        lambda x: x.view(np.matrix),
        np.ma.array,
        lambda x: x.view(">f8"),
        tblob.asarray,
    ],
)
def test_arguments_may_share_memory(alias):
    def function(x, y):
        z = x + 1
        y[...] = 2
        return z

    x = np.arange(9.0)
    assert tblob.fuse(function)(x, alias(x)).tolist() == list(range(1, 10)) and x[0] != 0


def test_other_kinds_of_array_are_left_to_numpy():
    for x in [np.float32(2), np.array(2.0), np.zeros((0, 3)), np.ones([1] * 9), np.ones(3, ">f4")]:
        check(program("return x * 2 + 1, x.sum()"), lambda x=x: (x, None))
    check(program("x += 1"), lambda: (np.broadcast_to(1.0, 3), None))
    check(program("x[0] = 1"), lambda: (np.frombuffer(bytes(16)), None))


def test_containers_keep_their_identity_and_get_their_changes():
    @tblob.fuse
    def function(state, pair, log):
        state["u"] = state["u"] + pair.u * pair.v
        state["w"][0] += 1
        del state["old"]
        log.append(pair.u)
        return state, pair, [state["w"]]

    u, v = arrays()()
    pair, inner, log = Pair(u, v), [v], [u]
    state = {"u": u, "old": 0, "w": inner}
    state["itself"], expected = state, u + u * v
    with tblob.FuseReport() as report:
        results = function(state, pair, log=log)
    assert results[0] is state and results[1] is pair and results[2][0] is inner
    assert list(state) == ["u", "w", "itself"] and state["itself"] is state
    assert type(state["u"]) is np.ndarray and np.array_equal(state["u"], expected)
    assert inner[0] is v and log[1] is u and not any("plain" in e.text for e in report.stops)


@pytest.mark.parametrize("kind", [np.asarray, tblob.asarray])
def test_what_is_kept_becomes_a_real_array_even_after_an_error(kind):
    holder = types.SimpleNamespace()

    @tblob.fuse
    def function(x):
        holder.value = value = x * 2
        holder.view, holder.reference, holder.method = value[1:], weakref.ref(value), value.sum
        holder.selection, holder.argument = x[x > 0], x
        x + x[:2]

    x = kind(np.arange(3.0))
    with pytest.raises(ValueError, match="broadcast") as caught:
        function(x)
    lines = [frame.line for frame in traceback.extract_tb(caught.tb)]
    assert lines[-1] == "x + x[:2]"
    x[0] = 7
    holder.view[0] = 5
    assert type(holder.value) is type(holder.selection) is type(x)
    assert (holder.value.tolist(), holder.selection.tolist()) == ([0, 5, 4], [1, 2])
    assert holder.reference() is holder.value and holder.method() == 9 and holder.argument[0] == 7


def test_nothing_is_left_behind():
    x = np.ones(70000)
    function = tblob.fuse(program("z = np.sort(x[1:] * 2); x[z.size :] = 1; return [z[z > 0], y]"))
    function(x, [x])
    before = sys.getrefcount(x)
    result = weakref.ref(function(x, [x])[0])
    gc.collect()
    assert sys.getrefcount(x) == before and result() is None


def test_results_own_their_memory():
    for size in (10, 100000):
        result = tblob.fuse(lambda x: x + 1)(np.zeros(size))
        assert result.base is None and result.flags.owndata
        result.resize(2 * size, refcheck=False)
        assert result.sum() == size


def test_the_body_runs_each_time():
    factor, calls = 2, []

    @tblob.fuse
    def function(x, *, shift=1):
        nonlocal factor
        factor += 1
        calls.append(len(x))
        return x * factor + shift if x[0] > 0 else -x

    results = [function(np.array([sign]), shift=0.5)[0] for sign in (1.0, 1.0, -1.0)]
    assert (results, factor, calls) == ([3.5, 4.5, 1], 5, [1, 1, 1])


class Base:
    def scale(self, x):
        return x * 2


class Model(Base):
    __shift = 1

    @tblob.fuse
    def scale(self, x):
        """Scales."""
        return super().scale(np.ones(3) * x) + self.__shift + twice(x)


@tblob.fuse
def twice(x):
    return x + x


def test_methods_helpers_and_nested_functions_share_one_pass():
    with tblob.FuseReport() as report:
        assert Model().scale(np.arange(3.0)).tolist() == [1, 5, 9]
    assert times(report.passes) == 1
    assert Model.scale.__doc__ == "Scales." and str(inspect.signature(twice)) == "(x)"
    assert pickle.loads(pickle.dumps(twice)) is twice


def test_source_that_has_changed_is_not_run(tmp_path, monkeypatch):
    (tmp_path / "edited.py").write_text("def f(x):\n    return abs(x) + 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    function = importlib.import_module("edited").f
    (tmp_path / "edited.py").write_text("def f(x):\n    return abs(x) + 2\n")
    assert tblob.fuse(function)(np.zeros(1))[0] == 1


def test_what_is_no_plain_function_is_refused():
    with pytest.raises(TypeError, match="not int"):
        tblob.fuse(3)
    with pytest.raises(TypeError, match="generator"):
        tblob.fuse(lambda x: (yield x))


@pytest.mark.parametrize(
    "body",
    [
        "for i in range(3000): x = x * 0.999 + y[0, 0] * i; return x",
        "for i in range(300): x = np.minimum(x + x, x * x + 1) / 3; return x",
        "return sum(x * y.copy() for _ in range(200))",
        "return sum([x[i % 6, i // 6 % 6 :][:1] * i for i in range(400)])",
        "return [x * i + y for i in range(600)]",
        "for i in range(40): x = np.roll(x, 1, 0) * 0.5 + x[::-1] * 0.5; return x",
        "for i in range(40): x = x - x.max(1, keepdims=True) * y; return x",
    ],
)
def test_long_records_are_cut(body):
    shape = (260, 260) if "(40)" in body else (6, 6)
    function = program(body)
    check(function, arrays(shape))
    check(function, lambda: tuple(a * 0.5 for a in arrays(shape)()))  # with other numbers


@pytest.mark.parametrize(
    "body",
    [
        "for _ in range(30): x = x + np.sort(y); return x",
        "return np.sort(x) + np.sort(y)",
        "for _ in range(20):;     v = y + x * 0.1;     x += v;     y = v * 0.5",
        "a = np.exp(x); b = a * a; c = b + a; x += c",
        "x[x > 0.99] = np.exp(y[x > 0.99])",
    ],
)
def test_peak_memory_is_no_higher_than_numpys(body):
    def peak(function):
        x, y = arrays((500, 500))()
        function(x.copy(), y.copy())
        tracemalloc.start()
        function(x, y)
        result = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return result

    assert peak(tblob.fuse(program(body))) <= peak(program(body)) + 50000


def test_threads_share_a_function_and_its_arguments():
    @tblob.fuse
    def function(shared, out, label):
        for _ in range(20):
            out[shared["labels"] == label] = label
            total = (shared["x"] * label).sum()
        return total

    shared, out = {"x": np.ones(40000), "labels": np.arange(40000) % 8}, np.zeros(40000)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        totals = list(pool.map(lambda label: function(shared, out, label), range(8)))
    assert totals == [40000 * label for label in range(8)]
    assert np.array_equal(out, shared["labels"])


def test_a_parse_during_the_first_call_does_no_harm(tmp_path, monkeypatch):
    source = "import numpy as np\ndef function():\n    return (np.ones(99999) * 2 + 1).sum()\n"
    (tmp_path / "long_module.py").write_text(source + "unused = [1, 2, 3]\n" * 3000)
    monkeypatch.syspath_prepend(tmp_path)
    function = tblob.fuse(importlib.import_module("long_module").function)
    turns = iter(range(20))

    def parse(*_):  # As another thread can, once a finalizer has released the GIL.
        if next(turns, None):
            ast.parse("x")

    gc.callbacks.append(parse)
    try:
        with tblob.FuseReport() as report:
            assert function() == 3 * 99999
    finally:
        gc.callbacks.remove(parse)
    assert report.passes


def test_the_body_may_start_threads():
    def function(x, y):
        z = x * 2

        def work(row):
            y[row] = z[row] + np.sort(x[row])
            return twice(y[row])

        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            return list(pool.map(work, range(len(x))))

    check(function, arrays((16, 20000)))


def test_the_report_names_lines_and_reasons():
    function = tblob.fuse(program("z = x * 2 + y; s = np.sort(z); x[0] = s[0] - 1; return x // 1j"))
    with tblob.FuseReport() as report, pytest.raises(TypeError):
        function(*arrays()())
    assert [(entry.line, entry.text[:6]) for entry in report.passes] == [
        (3, "(6, 6)"),
        (4, "(6): v"),
    ]
    assert [entry.line for entry in report.stops] == [3, 5]
    assert "sort is not fused" in str(report) and "no such kernel" in str(report)


@pytest.mark.parametrize(
    ("setting", "preamble", "reason"),
    [("0", "", "TBLOB_FUSE"), ("1", "sys.modules['numpy'] = None", "not installed")],
)
def test_fusing_can_be_off(setting, preamble, reason):
    script = f"""import sys\n{preamble}\nimport tblob
x = tblob.ones(3)
with tblob.FuseReport() as report:
    assert tblob.fuse(lambda y: id(y))(x) == id(x)
assert {reason!r} in str(report)"""
    environment = os.environ | {"TBLOB_FUSE": setting}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
