"""resample, against Pillow, PyTorch and the definition of its filters."""

import ml_dtypes
import numpy as np
import pytest
import tblob
import torch
from layouts import REALS, on_any_threads, scrambled, shared_bytes
from PIL import Image

FILTERS = {"nearest": Image.NEAREST, "linear": Image.BILINEAR, "cubic": Image.BICUBIC}


def matrix(old, new, method, antialias):
    centres = (np.arange(new)[:, None] + 0.5) * old / new
    if method == "nearest":
        return np.arange(old) == (2 * np.arange(new)[:, None] + 1) * old // (2 * new)
    d = abs(np.arange(old) + 0.5 - centres) / (max(old / new, 1) if antialias else 1)
    cubic = np.where(
        d < 1, 1.5 * d**3 - 2.5 * d**2 + 1, (-0.5 * d**3 + 2.5 * d**2 - 4 * d + 2) * (d < 2)
    )
    weights = cubic if method == "cubic" else np.maximum(1 - d, 0)
    return weights / weights.sum(1, keepdims=True)


@pytest.mark.parametrize("seed", range(6))
def test_any_axes_layout_and_dtype_get_the_filter(seed):
    random = np.random.default_rng(seed)
    for _ in range(50):
        shape = random.choice([1, 2, 3, 4, 5, 9, 20, 70], random.integers(1, 5))
        dtype = random.choice([*REALS, ml_dtypes.bfloat16, "uint8", "float32"])
        x = random.integers(0, 100, shape).astype(dtype)
        axes = random.permutation(len(shape))[: random.integers(1, 4)].tolist()
        sizes = random.choice([1, 2, 3, 7, 20, 33], len(axes)).tolist()
        how = str(random.choice(list(FILTERS))), bool(random.integers(2))
        expected = x.astype("f8")
        for axis, size in zip(axes, sizes, strict=True):
            expected = np.moveaxis(
                np.tensordot(matrix(shape[axis], size, *how), expected, (1, axis)), 0, axis
            )
        view = scrambled(random, x) if random.random() < 0.6 else x
        computed = tblob.evaluate(
            f"resample(maximum(x, x), {sizes}, {axes}, *how)".replace("*how", str(how)[1:-1]),
            x=view,
        )
        for got in (tblob.resample(view, sizes, axes, *how), computed):
            assert (got.dtype, got.shape) == (
                "float64" if dtype == "float64" else "float32",
                expected.shape,
            )
            np.testing.assert_allclose(got, expected, atol=1e-10 if dtype == "float64" else 1e-4)


@pytest.mark.parametrize("size", [(224, 224), (90, 160), (301, 555), (7, 480)])
@pytest.mark.parametrize("method", FILTERS)
def test_antialiasing_is_pillows(size, method):
    # Pillow clamps between the two axes, which values away from 0 and 255 do not meet.
    photo = np.random.default_rng(4).integers(50, 200, (271, 479, 3)).astype("u1")
    theirs = np.asarray(Image.fromarray(photo).resize(size[::-1], FILTERS[method]))
    got = tblob.resample(photo, size, (0, 1), method)
    assert abs(np.round(got) - theirs).max() <= 1
    plane = Image.fromarray(photo[..., 0].astype("f4")).resize(size[::-1], FILTERS[method])
    np.testing.assert_allclose(got[..., 0], plane, atol=1e-4)


@pytest.mark.parametrize("size", [(24, 24), (100, 131)])
@pytest.mark.parametrize("antialias", [False, True])
def test_linear_is_pytorchs(size, antialias):
    x = np.random.default_rng(5).random((2, 3, 77, 90))
    theirs = torch.nn.functional.interpolate(
        torch.from_numpy(x), size, mode="bilinear", antialias=antialias
    )
    np.testing.assert_allclose(
        tblob.resample(x, size, (2, 3), antialias=antialias), theirs, atol=1e-12
    )


@pytest.mark.parametrize("size", [(224, 224), (360, 640)])
def test_a_photograph_is_resized_and_normalised_in_one_phase(size):
    x = np.random.default_rng(6).integers(0, 256, (1, 1080, 1920, 3), "u1")
    m, s = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], "f4")
    text = f"float16((resample(x, {size}, axis=(1, 2)) / 255 - m) / s)"
    (got,) = on_any_threads(text, x=x, m=m, s=s)
    alone = np.asarray(tblob.resample(x, size, (1, 2)))
    assert got.tobytes() == ((alone / 255 - m) / s).astype("f2").tobytes()
    temporaries, plan = shared_bytes(text, x=x, m=m, s=s)
    assert temporaries == 0 and plan.split("phase")[-1].count("resample with") == 2


def test_a_nan_spreads_only_as_far_as_the_filter():
    x = np.ones(30)
    x[[0, 14]] = np.nan
    for size in (10, 45):
        reached = (matrix(30, size, "linear", True)[:, [0, 14]] > 1e-9).any(1)
        assert np.isnan(tblob.resample(x, size, 0)).tolist() == reached.tolist()


def test_a_long_filter_stays_accurate():
    np.testing.assert_allclose(tblob.resample(np.full(2_000_000, 0.1, "f4"), 2, 0), 0.1, 1e-7)


def test_names_stay_and_bad_sizes_are_named():
    x = tblob.zeros((4, 6, 3), "uint8").with_names("HWC")
    result = tblob.resample(x, (2, 9), "HW")
    assert (result.shape, result.names) == ((2, 9, 3), "HWC")
    assert tblob.resample(np.zeros((0, 4)), 2, 1).shape == (0, 2)
    for arguments, message in [
        ((x, 0, 0), "to size 0"),
        ((x[:0], 2, 0), "from size 0"),
        ((x, (1, 2, 3), "HW"), "3 sizes"),
    ]:
        with pytest.raises(ValueError, match=message):
            tblob.resample(*arguments)
