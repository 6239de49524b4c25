"""NumPy's everyday names that are made of other functions: on tensors, in text and on Variables."""

import numpy as np
import pytest
import tblob
from layouts import REALS, assert_same, scrambled, with_ties

FORMULAS = [
    "cumsum(x > 0)",
    "cumsum(x > 0, axis=1)",
    "concatenate((x, y), axis=1)",
    "split(x, 3, axis=1)[1]",
    "split(x, [1, 9, -1])[2]",
    "split(x, [1, -1], -1)[1]",
    "diagonal(x)",
    "diagonal(x, -2, 2, 0)",
    "diagonal(x, offset=1, axis1=1, axis2=2)",
    "diagonal(x, 9)",
    "nan_to_num(x)",
    "nan_to_num(x, nan=7, posinf=9, neginf=1)",
    "isclose(x, y)",
    "isclose(x, y, rtol=0.25, atol=0.5, equal_nan=True)",
    "fmod(x, y)",
    "fmod(x, 3)",
    "fmod(7, y)",
    "round(x, 1)",
    "round(x, decimals=-1)",
]


@pytest.mark.parametrize("text", FORMULAS)
def test_they_are_numpys(text):
    random = np.random.default_rng(len(text))
    for dtype in REALS[1:]:
        x, y = (scrambled(random, with_ties(random, (4, 6, 5), dtype)) for _ in "xy")
        if text.startswith("round"):  # where NumPy goes through floats, or stays in float16
            x = (
                x // (2**20 if "64" in dtype else 2)
                if "int" in dtype
                else x.astype(dtype.replace("16", "32"))
            )
        with np.errstate(all="ignore"):
            expected = eval(text, vars(np), {"x": x, "y": y})
        inputs = {
            name: a
            for name, a in zip("xy", (x, y), strict=True)
            if f"{name}" in text.replace("axis", "")
        }
        variables = {name: tblob.Variable(a.shape, a.dtype) for name, a in inputs.items()}
        graph = tblob.Graph(list(variables.values()), eval(text, vars(tblob), variables))
        for got in (
            eval(text, vars(tblob), inputs),
            tblob.evaluate(text, **inputs),
            graph(*inputs.values()),
        ):
            assert_same(got, expected)


def test_rounding_is_exact_for_integers_and_never_overflows():
    assert tblob.round([2**62 + 1, 25, 35, -25, -26], -1).tolist() == [2**62 - 4, 20, 40, -20, -30]
    assert tblob.round(np.array([120], "i1"), -30).tolist() == [0]
    assert tblob.round([1e308, 1.26 + 2.34j], 1).tolist() == [1e308, 1.3 + 2.3j]
    assert tblob.round([1e300, np.inf], -400).tolist() == [0, np.inf]
    assert tblob.round(np.array([1000.5], "f2"), 3).tolist() == [1000.5]


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize(
    "text", ["round(z, 1)", "round(z, -1)", "nan_to_num(z)", "nan_to_num(z, posinf=inf, nan=nan)"]
)
def test_each_part_of_a_complex_number_is_treated_alone(text, dtype):
    parts = [1.25, -0.01, -0.0, 0.0, 27.5, np.inf, -np.inf, np.nan]
    z = np.array([complex(re, im) for re in parts for im in parts] * 9, dtype)
    got, expected = (
        np.asarray(eval(text, vars(module), {"z": z})).view(z.real.dtype) for module in (tblob, np)
    )
    np.testing.assert_array_equal(got, expected)
    np.testing.assert_array_equal(np.signbit(got[got == 0]), np.signbit(expected[got == 0]))
    weak = tblob.evaluate("z * round(1.26j + c, 1)", z=z[:1], c=2.04)
    assert weak.dtype == dtype
    np.testing.assert_allclose(weak, z[:1] * (2 + 1.3j), 1e-6)


def test_parts_and_diagonals_are_views_and_clip_is_a_method():
    x = tblob.zeros((2, 4))
    tblob.split(x, 2, 1)[1][...] = 5
    x.diagonal(1)[...] = 1
    assert x.clip(max=3).tolist() == [[0, 1, 3, 3], [0, 0, 1, 3]]
    assert tblob.evaluate("a, b = split(x, 2, axis=-1); a * b", x=x).tolist() == [[0, 5], [0, 0]]
    for bad in (lambda: tblob.split(x, 3, 1), lambda: tblob.evaluate("split(x, 3, 1)", x=x)):
        with pytest.raises(ValueError, match="extent 4 does not split into 3"):
            bad()
    assert tblob.nan_to_num([complex(np.nan, 2)]).tolist() == [2j]
