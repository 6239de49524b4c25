"""Each operation that tblob.fuse records, on every dtype, against NumPy."""

import itertools

import numpy as np
import pytest
import tblob
from twins import assert_same_values, check, defined

DTYPES = [np.dtype(code) for code in "?bBhHiIlLefdFD"]
NUMBERS = [True, 0, 2, -1, 3, 300, 2**63, 2**70, 0.5, -1.0, 2.0, 1e300, 0.1, 2j]
NUMBERS += [np.float32(2), np.float64(0.1), np.int8(-3), np.uint64(5)]
EXACT = """
    add subtract multiply divide floor_divide remainder fmod negative positive absolute fabs sign
    square reciprocal sqrt minimum maximum fmin fmax ceil floor trunc rint copysign nextafter
    conjugate equal not_equal less less_equal greater greater_equal isfinite isinf isnan logical_and
    logical_or logical_xor logical_not bitwise_and bitwise_or bitwise_xor invert left_shift
    right_shift
""".split()
INEXACT = """
    power exp exp2 expm1 log log1p log2 log10 sin cos tan arcsin arccos arctan arctan2 hypot sinh
    cosh tanh arcsinh arccosh arctanh
""".split()


def samples(dtype):
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        usual = [0, 1, 2, 3, 7, 64, 100, limits.max, limits.min]
        return np.array(usual + ([-1, -2, -7] if limits.min else []), dtype)
    usual = [0.0, -0.0, 1, -1, 0.1, -0.7, 2.5, 3.5, -7.3, 300.7, 6e4, np.inf, -np.inf, np.nan]
    if dtype.kind == "f":
        return np.array(usual, dtype)
    parts = np.random.default_rng(0).normal(size=(2, 16))
    return (parts[0] + 1j * parts[1]).astype(dtype)


@pytest.mark.parametrize("name", EXACT + INEXACT)
def test_ufuncs(name):
    ufunc, passes = getattr(np, name), 0
    cases = [[samples(dtype)] for dtype in DTYPES]
    if ufunc.nin == 2:
        cases = [[samples(a)[:, None], samples(b)] for a, b in itertools.product(DTYPES, DTYPES)]
        for dtype, number in itertools.product(DTYPES, NUMBERS):
            cases += [[samples(dtype), number], [number, samples(dtype)]]

    def apply(*inputs):
        return ufunc(*inputs)

    for inputs in cases:
        is_complex = any(np.iscomplexobj(x) for x in inputs)
        is_exact = name in EXACT and not (is_complex and name in ("absolute", "sqrt"))
        passes += len(check(apply, lambda inputs=inputs: inputs, 0 if is_exact else 8).passes)
    assert passes >= 3


@pytest.mark.parametrize("sign", "+ - * / // % ** & | ^ << >>".split())
def test_operators_in_place_and_with_numbers(sign):
    functions = [
        defined(f"def f(x, y):\n    x {sign}= y\n    return x"),
        defined(f"def f(x, y):\n    return x {sign} y"),
    ]
    for function, dtype in itertools.product(functions, DTYPES):
        size = samples(dtype).size
        # NumPy leaves any values in an output when it meets a negative power of an integer.
        kinds = [kind for kind in DTYPES if sign != "**" or kind.kind not in "iu"]
        for other in [*NUMBERS, *(np.resize(samples(kind), size) for kind in kinds)]:
            # A narrower output rounds a power once more.
            check(function, lambda d=dtype, o=other: (samples(d), o), 8 if sign == "**" else 0)


@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
@pytest.mark.parametrize("source", DTYPES, ids=str)
def test_casts(source):
    def cast(x, y):
        y[:] = x
        return x.astype(y.dtype)

    values = np.resize(samples(source), 4096)
    if source.kind == "f" and source.itemsize > 2:
        values[-6:] = [2.0**31, -(2.0**31), 3e9, -3e9, 2.0**63, 1e30]
    for wanted in DTYPES:
        check(cast, lambda wanted=wanted: (values, np.zeros(4096, wanted)))


def test_numbers_are_assigned_as_numpy_does():
    def assign(x, number):
        x[0] = number
        x[1:3] = number
        x[x == 7] = number

    for dtype, number in itertools.product(DTYPES, [*NUMBERS[:13], np.nan, np.float64(-1.5)]):
        check(assign, lambda dtype=dtype, number=number: (np.arange(9).astype(dtype), number))


def test_where_and_clip():
    function = defined("def f(c, a, b):\n    return np.where(c, a, b)")
    clip = defined("def f(x, a, b):\n    return np.clip(x, a, b), x.clip(a), x.clip(max=b)")
    operands = [*NUMBERS, *(np.resize(samples(dtype), 14) for dtype in DTYPES)]
    for a, b in itertools.product(operands, operands):
        check(function, lambda a=a, b=b: (samples(np.dtype("f")), a, b))
    for x, a, b in itertools.product(operands[-14:-2], [-1, 0.5, 300, np.nan], [3, 2.5, 2**70]):
        check(clip, lambda x=x, a=a, b=b: (x, a, b))


CALLS = """
    x.sum(); x.sum(0); np.sum(x, axis=(0, 2), keepdims=True); x.mean(-1); np.mean(x, 1); x.max(1)
    np.amin(x, axis=2, keepdims=True); x.prod(0); x.any(1); np.all(x); x.argmax(); np.argmin(x, 1)
    x.var(); np.std(x, 0, ddof=1); np.count_nonzero(x, axis=1); np.count_nonzero(x)
    np.nanmean(x, 1); np.nanmax(x); x.sum(dtype=np.float64); np.add.reduce(x)
    np.maximum.reduce(x, axis=None); np.cumsum(x, 1); x.cumsum(); np.linalg.norm(x)
    np.linalg.norm(x, axis=1); x[x > 2].sum(); x[x > 2].mean(); (x[x > 1] * 2).max(); np.roll(x, 3)
    np.roll(x, (1, -2), (0, 2)); np.pad(x, 2); np.pad(x, ((1, 0), (0, 2), (3, 3)), 'reflect')
    np.concatenate([x, x[:2]]); np.stack((x, x * 0.5), -1); np.diff(x, 2, axis=1); x.copy()
    np.array(x); x.astype('f4'); np.transpose(x, (1, 0, 2)) + 1; x.reshape(-1, 8) + 1
    np.flip(x, 1)[1:] + 1; x.ravel(); np.zeros_like(x); np.full_like(x, 3)
    np.broadcast_to(x, (2, *x.shape)) + 1; np.round(x); np.asarray(x); np.add.outer(x[0, 0], x[1])
    np.outer(x[0, 0], x[1, 1]); np.bincount(x.ravel().astype(int)); np.histogram(x, 7)
    np.histogram(x, 5, (1, 3), weights=x * 1.0); x.real + 1; x.imag; x[np.arange(-24, 24)] + 1
    x.ravel()[x.astype(int)]; x.ravel()[x.astype(int) * 30000]; x.flatten()
    (x.copy().fill(2), x.copy().fill(300))
    np.lib.stride_tricks.sliding_window_view(x, 3, 2).sum(-1); x.sum(3); x.sum((0, 0)); x.sum(True)
    x[x > 9].max(); x[x > 9].mean(); x.argmax((0, 1)); x.sum(()); np.roll(x, 1, 5); np.pad(x, -1)
    np.concatenate([x, x[0]]); x.reshape(7); np.histogram(x, 0)
    np.bincount(x.ravel().astype(int) - 3); np.sum(x, where=x > 1); np.clip(x, 1)
    x.astype('f4', 'F')
    np.expand_dims(x, (0, 1, 2, 3, 4)); np.full_like(x, x); np.squeeze(x.max(keepdims=True))
"""


@pytest.mark.parametrize(
    "call", [call.strip() for call in CALLS.strip().replace("\n", ";").split(";")]
)
def test_functions_on_stored_and_pending_arrays(call):
    values = np.random.default_rng(1).integers(0, 5, (24, 48, 64))
    layouts = [lambda a: a, np.asfortranarray, lambda a: a.transpose(1, 0, 2)[:, ::-1]]
    for prefix, has_source in [("", True), ("x = np.maximum(x, x); ", True), ("", False)]:
        function = defined(f"def f(x):\n    {prefix}return {call}", has_source)
        for dtype, lay_out in itertools.product("?Bifd" + "D" * ("sum" in call), layouts):
            # NumPy adds along a slow axis one by one.
            is_rounded = any(name in call for name in ("var", "std", "norm", "prod", "mean"))
            check(function, lambda d=dtype, f=lay_out: (f(values.astype(d)),), 64 * is_rounded)


def test_operations_of_tensors():
    def function(t, a):
        t[1:] += t[:-1] * 2
        t[0, 0] = 3
        mixed = t + a, a + t, t < a, a < t, 2 * t, np.float32(2) * t, np.sqrt(t), t**0.5, -t.T
        own = (
            tblob.relu(t - 9),
            tblob.exp(a),
            tblob.sum(t, axis=0),
            (t * t).sum(),
            t.max(1),
            t.T * a.T[:1] + t.T.copy(),
            tblob.real(t),
            t[1, 1],
        )
        other = (
            t.astype("int32"),
            t.reshape(-1),
            t[t > 5],
            tblob.flip(t),
            tblob.concat([t, t]),
            t.dtype,
        )
        return mixed, own, other, tblob.evaluate("x + 1", x=t), isinstance(t, tblob.Tensor), t

    for rows in (3, 300):
        values = np.arange(rows * 100, dtype=np.float32).reshape(rows, 100) % 7
        report = check(function, lambda v=values: (tblob.asarray(v.copy()), v.copy()), 4)
        assert any("relu" in entry.text for entry in report.passes)


def test_complex_products_have_numpys_bits():
    a, b = np.random.default_rng(2).normal(size=(2, 1000, 2)).view(complex)[..., 0]
    function = tblob.fuse(
        lambda a, b: (a * b, b * a, a**2, np.where(a.real > 0, a * b, b), a * 0.3)
    )
    for dtype in "FD":
        inputs = a.astype(dtype), b.astype(dtype)
        for got, expected in zip(function(*inputs), function.__wrapped__(*inputs), strict=True):
            assert_same_values(got, expected, 0)
