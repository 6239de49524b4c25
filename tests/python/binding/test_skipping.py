"""Reductions that skip NaN or take a mask, and softmax, against NumPy and PyTorch."""

import warnings

import numpy as np
import pytest
import tblob
import torch
from layouts import on_any_threads, scrambled, shared_bytes

PLAIN = "sum prod mean var std min max any all".split()


def random_case(random):
    shape = tuple(
        random.choice(
            [0, 1, 2, 3, 9, 70], random.integers(0, 4), p=[0.04, 0.16, 0.2, 0.2, 0.2, 0.2]
        )
    )
    axis = tuple(np.flatnonzero(random.random(len(shape)) < 0.6).tolist())
    return shape, {"axis": axis, "keepdims": bool(random.integers(2))}


@pytest.mark.parametrize(
    "name", [*PLAIN, "nansum", "nanmean", "nanvar", "nanstd", "nanmin", "nanmax"]
)
def test_nan_and_where_are_numpys(name):
    random = np.random.default_rng(sum(name.encode()))
    for _ in range(60):
        shape, how = random_case(random)
        is_extreme = name.endswith(("min", "max"))
        dtype = random.choice(["f2", "f4", "f8", "i2", "u1", "f4" if is_extreme else "c16"])
        x = np.asarray(
            random.choice([1, 1, 1, 1, -1] if name == "prod" else [0, 1, 2, 3, -5], shape)
        ).astype(dtype)
        if x.dtype.kind in "fc":
            x[np.asarray(random.random(shape) < random.choice([0, 0.2, 0.9]))] = np.nan
        if name in PLAIN or random.random() < 0.4:
            how["where"] = np.asarray(
                random.random([random.choice([1, n]) for n in shape[1:]]) < 0.6
            )
        if (is_extreme and ("where" in how or 0 in shape)) or (
            name.endswith("sum") and random.random() < 0.3
        ):
            how["initial"] = 2
        if name.endswith(("var", "std")):
            how["ddof"] = int(random.integers(2))
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            expected = np.asarray(getattr(np, name)(x.astype("f4") if dtype == "f2" else x, **how))
        got = np.asarray(getattr(tblob, name)(scrambled(random, x), **how))
        assert (got.shape, got.dtype) == (
            expected.shape,
            "f2" if dtype == "f2" and expected.dtype == "f4" else expected.dtype,
        )
        np.testing.assert_allclose(got, expected, 1e-3 if dtype == "f2" else 1e-5, 1e-6)


def test_extremes_skip_nan_of_either_sign_and_keep_infinities():
    x = np.array([[-np.nan, -np.inf, np.nan], [np.nan, -np.nan, np.nan], [np.inf, -np.nan, -0.0]])
    np.testing.assert_array_equal(tblob.nanmax(x, 1), [-np.inf, np.nan, np.inf])
    np.testing.assert_array_equal(tblob.nanmin(x, 1), [-np.inf, np.nan, 0])


def test_means_of_climate_data_take_one_pass():
    x = np.random.default_rng(0).normal(280, 9, (366, 36, 72)).astype("f4")
    x[x > 290] = np.nan
    text = "nanmean(x, axis=0), nanmax(x, axis=0)"
    mean, most = on_any_threads(text, x=x)
    np.testing.assert_allclose(mean, np.nanmean(x, 0, "f8"), 1e-7)
    np.testing.assert_array_equal(most, np.nanmax(x, 0))
    size, plan = shared_bytes(text, x=x)
    assert size == 0 and sum("input 0" in phase for phase in plan.split("phase")) == 1


def test_a_mask_lines_up_by_name_and_extremes_need_an_initial_value():
    x = tblob.arange(6).reshape(2, 3).with_names("HW")
    assert x.sum("H", where=(x > 2).permute("WH")).tolist() == [3, 4, 5]
    with pytest.raises(ValueError, match="max with where needs initial"):
        x.max(where=x > 2)
    with pytest.raises(ValueError, match="broadcast"):
        tblob.sum([1, 2], where=[[True], [False]])


@pytest.mark.parametrize("name", ["softmax", "log_softmax", "logsumexp"])
@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_softmax_is_pytorchs_rounded_once(name, dtype):
    random = np.random.default_rng(7)
    x = torch.from_numpy(random.normal(500, 4, (5, 33, 700))).to(getattr(torch, dtype))
    x[0, 0, 0], x[1, 1], x[2, 2, 2], x[3, 3, 3] = -torch.inf, -torch.inf, torch.inf, torch.nan
    for axis in range(3):
        got = torch.from_dlpack(getattr(tblob, name)(x, axis))
        expected = getattr(torch, name)(x.double(), axis)
        limits = torch.finfo(x.dtype)
        rtol = limits.eps * (0.51 if limits.bits == 16 else 40)
        assert got.dtype == x.dtype
        np.testing.assert_allclose(
            got.double(), expected, rtol, 1e-6 if limits.bits < 64 else 1e-14
        )


def test_softmax_takes_masks_several_axes_and_none_at_all():
    x = np.array([[1.0, 2, 900], [4, 5, 6]])
    assert tblob.softmax(x, where=x < 3)[0].tolist() == [*tblob.softmax(x[0, :2]).tolist(), 0]
    for whole in (tblob.softmax(x, None), tblob.evaluate("softmax(x, None)", x=x)):
        assert whole.tolist() == [[0, 0, 1], [0, 0, 0]]
    assert tblob.evaluate("softmax(x)", x=x).tolist() == tblob.softmax(x, 1).tolist()
    assert tblob.logsumexp(np.zeros((2, 0)), 1).tolist() == [-np.inf] * 2
    assert tblob.softmax(np.zeros((2, 0), "i4")).dtype == "float64"
