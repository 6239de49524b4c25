"""Numbers alone in text against Python itself, and integers of any size against NumPy."""

import cmath
import random

import numpy as np
import pytest
import tblob

ATOMS = "True False 0 1 2 3 7 255 0.5 2.0 0.1 1e300 2j".split()
ATOMS += [str(2**53 + 1), "2.0**53", str(2**63), str(2**64 - 1), "2**70", "(2**70 + 1)"]
INFIX = "+ - * / // % & | ^ == != < <= > >=".split()


def random_text(rng, depth):
    if depth == 0:
        return rng.choice(ATOMS)
    a, b, c = (f"({random_text(rng, rng.randrange(depth))})" for _ in range(3))
    small = rng.choice(["0", "1", "2", "3", "-1", "-2"])
    forms = [f"{a} {rng.choice(INFIX)} {b}"] * 8
    forms += [f"{a} ** {small}", f"{a} << {small}", f"{a} >> {small}", f"{a} if {b} else {c}"]
    return rng.choice([*forms, f"-{a}", f"+{a}", f"not {a}", f"abs{a}", f"{a} < {b} <= {c}"])


def test_numbers_alone_fold_as_in_python():
    rng = random.Random(16)
    compared = 0
    for _ in range(6000):
        text = random_text(rng, 3)
        try:
            expected = eval(text)
        except (ArithmeticError, TypeError, ValueError):
            continue
        try:
            # The rest shows an integer that no dtype holds.
            got = tblob.evaluate(text).item()
            rest = tblob.evaluate(f"({text}) % 1000003").item() if type(expected) is int else 0
        except (OverflowError, TypeError):  # past 125 bits, or in a part that Python skips
            continue
        compared += 1
        if type(expected) is int:
            assert rest == expected % 1000003, text
            expected = expected if -(2**63) <= expected < 2**64 else float(expected)
        assert type(got) is type(expected), text
        if "j" in text:
            assert not cmath.isfinite(expected) or got == pytest.approx(expected, rel=1e-14), text
        else:
            assert repr(got) == repr(expected), text
    assert compared > 3500


@pytest.mark.parametrize("dtype", ["uint8", "int64", "uint64", "float32", "float64", "complex64"])
@pytest.mark.parametrize("large", [2**64, 10**20, -(10**30), 10**38 + 1, -(10**300), 10**400])
def test_integers_of_any_size(dtype, large):
    values = np.array([1, 2], dtype)
    names = ["add", "divide", "not_equal"] + ["less", "maximum", "arctan2"] * (dtype != "complex64")
    for name in names:
        for pair in ((values, large), (large, values)):
            try:
                with np.errstate(all="ignore"):
                    expected = getattr(np, name)(*pair)
            except OverflowError:
                with pytest.raises(OverflowError):
                    getattr(tblob, name)(*pair)
                continue
            in_text = tblob.evaluate(f"{name}(a, b)", a=pair[0], b=pair[1])
            for got in (getattr(tblob, name)(*pair), in_text):
                assert got.dtype == expected.dtype
                if np.isfinite(expected).all():
                    np.testing.assert_allclose(np.asarray(got), expected, rtol=1e-3, atol=1e-44)


def test_ranges_past_int64():
    middle = 2**63
    for bounds in [(middle - 2, middle + 1), (2**64 - 1, 0, -middle), (-middle, middle, 2**62)]:
        assert tblob.arange(*bounds).tolist() == list(range(*bounds))
    assert tblob.arange(middle - 2, middle + 1, dtype="uint64").size == 3
    assert tblob.arange(0, 10**30, 4 * 10**29, dtype=float).tolist() == [0, 4e29, 8e29]
    with pytest.raises(OverflowError):
        tblob.arange(middle - 2, middle + 1, dtype="int64")
