"""The namespace of the array API standard, against its strict reference implementation."""

import inspect
import itertools
import random

import array_api_strict as strict
import numpy as np
import pytest
import tblob

strict.set_array_api_strict_flags(api_version=tblob.__array_api_version__)
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

DTYPES = list(strict.__array_namespace_info__().dtypes())
LEFT_OUT = "matmul tensordot sort argsort isin linalg fft".split()
LEFT_OUT += [f"unique_{name}" for name in ("all", "counts", "inverse", "values")]
FUNCTIONS = {
    name: function
    for name in strict.__all__
    if inspect.isfunction(function := getattr(strict, name)) and "array_api_strict" not in name
}
ELEMENTWISE = [name for name, f in FUNCTIONS.items() if "elementwise" in f.__module__]


def assert_same(ours, theirs, note):
    if isinstance(theirs, tuple):
        assert type(ours) is tuple, note
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair, note)
    elif hasattr(theirs, "__dlpack__"):
        assert type(ours) is tblob.Tensor, note
        ours, theirs = np.from_dlpack(ours), np.from_dlpack(theirs)
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), note
        tolerance = 64 * np.finfo(ours.dtype).eps if ours.dtype.kind in "fc" else 0
        if tolerance:
            np.testing.assert_allclose(ours, theirs, tolerance, tolerance, err_msg=note)
        else:
            np.testing.assert_array_equal(ours, theirs, note)
    else:
        assert ours == theirs, note


def agrees(text, **arrays):
    """Whether the standard defines the call. If so, both must give the same."""

    def run(xp):
        scope = {name: xp.asarray(values, copy=True) for name, values in arrays.items()}
        return eval(text, {"xp": xp} | scope)

    try:
        theirs = run(strict)
    except (TypeError, ValueError, IndexError):
        return False
    assert_same(run(tblob), theirs, f"{text} on {arrays}")
    return True


def sample(rng, shape, dtype):
    count = int(np.prod(shape))
    values = np.array([rng.choice([0.25, 0.5, 1.5, 2, 3]) for _ in range(count)])
    if "complex" in dtype:
        values = values - 0.5j * values[::-1]
    return (values > 1 if dtype == "bool" else values).astype(dtype).reshape(shape)


def test_every_function_takes_the_standards_arguments():
    assert len(FUNCTIONS) > 130
    for name in FUNCTIONS.keys() - LEFT_OUT:
        ours = inspect.signature(getattr(tblob, name)).parameters
        for place, wanted in enumerate(inspect.signature(FUNCTIONS[name]).parameters.values()):
            if wanted.kind is wanted.POSITIONAL_OR_KEYWORD:
                assert list(ours)[place] == wanted.name, name
            elif wanted.kind is wanted.KEYWORD_ONLY:
                assert wanted.name in ours, name


@pytest.mark.parametrize("name", LEFT_OUT)
def test_what_is_left_out_says_so(name):
    with pytest.raises(AttributeError, match=f"leaves out {name}.*NumPy"):
        getattr(tblob, name)


def test_a_matrix_product_is_left_to_numpy():
    matrix = tblob.eye(2)
    with pytest.raises(TypeError, match="leaves out matmul"):
        matrix @ matrix
    assert (matrix @ np.float64([1, 2])).tolist() == [1, 2]


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_elementwise_functions(name):
    rng = random.Random(name)
    is_unary = name == "clip" or len(inspect.signature(FUNCTIONS[name]).parameters) == 1
    defined = 0
    for first, second in itertools.product(DTYPES, DTYPES[:1] if is_unary else DTYPES):
        a, b = sample(rng, (2, 3), first), sample(rng, (3,), second)
        defined += agrees(f"xp.{name}(a)" if is_unary else f"xp.{name}(a, b)", a=a, b=b)
    assert defined > 0


ON_ARRAYS = """
x.mT; x[1, ..., None, ::-1]; x[m]; x[m[:, 0]]; x[i, i, i]; x[xp.asarray(True)]
x[xp.zeros((2, 0), dtype=xp.bool)]
xp.astype(x, xp.complex128); xp.astype(x, xp.bool); xp.asarray(x, dtype=xp.complex128)
xp.zeros_like(x); xp.ones_like(x, dtype=xp.int8); xp.full_like(x, True); xp.empty_like(x).shape
xp.tril(x); xp.tril(x, k=-1); xp.triu(x, k=2); xp.triu(x, k=-99)
xp.meshgrid(x[0, 0, :], x[0, :, 0], x[:, 0, 0]); xp.meshgrid(x[0, 0, :], x[0, :, 0], indexing="ij")
xp.broadcast_arrays(x, x[0, :, :1], x[0, 0, 0]); xp.broadcast_to(x, (2, 2, 3, 4))
xp.concat([x, x[:, :1, :]], axis=-2); xp.concat((x, i), axis=None); xp.stack([x, x], axis=3)
xp.expand_dims(x, axis=-1); xp.expand_dims(x, axis=(-1, 0, 2))
xp.squeeze(x[:1, :, :1], axis=(0, 2))
xp.flip(x); xp.flip(x, axis=(0, -1)); xp.moveaxis(x, 0, -1); xp.moveaxis(x, (2, 0), (0, 1))
xp.permute_dims(x, (2, 0, 1)); xp.matrix_transpose(x); xp.reshape(x.mT, (-1, 6))
xp.unstack(x, axis=1)
xp.repeat(x, 2); xp.repeat(x, i, axis=0); xp.roll(x, 5); xp.roll(x, (1, -1), axis=(1, 2))
xp.tile(x, (2, 1)); xp.take(x, i, axis=2)
xp.take_along_axis(x, xp.argmax(x, axis=2, keepdims=True))
xp.argmin(x); xp.nonzero(x); xp.count_nonzero(x, axis=(0, 1)); xp.where(m[..., None], x, x[0, 0, :])
xp.sum(x, axis=1); xp.prod(x, axis=0, keepdims=True); xp.mean(x); xp.std(x, axis=2, correction=1)
xp.var(x); xp.min(x, axis=(0, 2)); xp.max(x); xp.all(x, axis=2); xp.any(x, axis=())
xp.cumulative_sum(x, axis=1, include_initial=True); xp.cumulative_prod(x, axis=0)
xp.diff(x); xp.diff(x, axis=1, n=2); xp.diff(x, n=9); xp.diff(x, axis=0, prepend=x, append=x)
xp.vecdot(x, x[0, ...]); xp.vecdot(x, x, axis=-2); xp.clip(x, min=1); xp.clip(x, max=x[0, 0, :])
"""


@pytest.mark.parametrize("text", ON_ARRAYS.replace("; ", "\n").strip().split("\n"))
def test_functions_of_arrays(text):
    rng = random.Random(text)
    others = {"m": sample(rng, (2, 3), "bool"), "i": np.array([1, 0])}
    assert sum(agrees(text, x=sample(rng, (2, 3, 4), dtype), **others) for dtype in DTYPES) > 0


CREATION = """
xp.asarray([[1, 2], [3, True]]); xp.asarray(2.5); xp.asarray([1, 2j]); xp.asarray([])
xp.asarray([True])
xp.asarray([2**64 - 1, 0], dtype=xp.uint64); xp.asarray(((), ()))
xp.asarray([2**62 + 1, 1.0], dtype=xp.int64)
xp.ones((2, 0, 3)); xp.ones(2, dtype=xp.bool); xp.zeros(3, dtype=xp.float64)
xp.full((2,), fill_value=1j)
xp.full(2, 7); xp.arange(5); xp.arange(2, 0, -0.5); xp.arange(3, dtype=xp.float32)
xp.eye(3); xp.eye(2, 5, k=4); xp.eye(4, 2, k=-1, dtype=xp.int8); xp.eye(2, k=7); xp.eye(3, 0)
xp.linspace(0, 1, 7); xp.linspace(1, 2j, 3, endpoint=False); xp.linspace(3, 4, 1)
xp.linspace(3, 4, 0)
xp.broadcast_shapes((2, 1), (3,), ()); xp.broadcast_shapes(); xp.broadcast_shapes((1,), (0,))
(xp.e, xp.pi, xp.inf, xp.nan != xp.nan, xp.newaxis)
"""


@pytest.mark.parametrize("text", CREATION.replace("; ", "\n").strip().split("\n"))
def test_creation(text):
    assert agrees(text)


def test_the_rules_of_dtypes():
    kinds = ["bool", "signed integer", "unsigned integer", "integral", "real floating"]
    kinds += ["complex floating", "numeric", ("bool", "integral")]
    for a in DTYPES:
        assert all(agrees(f"xp.isdtype(xp.{a}, {kind!r})") for kind in kinds)
        fields = "f.bits, f.min, f.max"
        assert a == "bool" or (
            agrees(f"[({fields}) for f in [xp.iinfo(xp.{a})]]")
            or agrees(f"[({fields}, f.eps, f.smallest_normal) for f in [xp.finfo(xp.{a})]]")
        )
        for b, c in itertools.product([*DTYPES, True, 1, 1.0, 1j], DTYPES):
            assert tblob.result_type(a, b, c) == np.result_type(a, b, c), (a, b, c)
            assert tblob.can_cast(a, c) == np.can_cast(a, c)


def test_inspection():
    ours, theirs = tblob.__array_namespace_info__(), strict.__array_namespace_info__()
    assert ours.capabilities().keys() == theirs.capabilities().keys()
    assert ours.default_dtypes() == theirs.default_dtypes()
    for kind in (None, "integral", ("bool", "complex floating")):
        assert ours.dtypes(kind=kind) == theirs.dtypes(kind=kind)
    x = tblob.ones(1, device=ours.default_device())
    assert (x.device,) == ours.devices() and x.to_device("cpu") is x
    assert x.__array_namespace__(api_version="2023.12") is tblob
    for refused in (lambda: x.to_device("cuda"), lambda: x.__array_namespace__(api_version="1")):
        with pytest.raises(ValueError, match=r"cuda|version"):
            refused()
