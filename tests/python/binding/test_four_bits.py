"""Four-bit formats and power-of-two scales: every code and rounding, against ml_dtypes."""

import ml_dtypes
import numpy as np
import pytest
import tblob

E8M0 = ml_dtypes.float8_e8m0fnu
FORMATS = ["int4", "uint4", "float4_e2m1fn"]


def in_pairs(values):
    codes = values.view(np.uint8) & 15
    return codes[..., ::2] | codes[..., 1::2] << 4


def around_every_boundary(dtype):
    """Each number with 3 bits of mantissa in float32, its neighbours, and the special values."""
    with np.errstate(all="ignore"):
        exact = (np.arange(1 << 12, dtype=np.uint32) << 20).view(np.float32).astype(dtype)
        return np.concat([exact, np.nextafter(exact, np.inf), np.nextafter(exact, -np.inf)])


def sources():
    everything = np.arange(1 << 16, dtype=np.uint16)
    yield from (around_every_boundary(dtype) for dtype in (np.float32, np.float64))
    yield from (everything.view(dtype) for dtype in (np.float16, ml_dtypes.bfloat16))
    yield everything.astype(np.uint8).view(ml_dtypes.float8_e4m3fn)
    yield everything.view(np.int16)


def cast(values, dtype):
    with np.errstate(all="ignore"):
        return values.astype(np.float64).astype(dtype)


@pytest.mark.parametrize("name", FORMATS)
def test_unpacking_every_byte(name):
    pairs = np.arange(256, dtype=np.uint8)
    codes = np.stack([pairs & 15, pairs >> 4], axis=1).reshape(-1)
    dtype = {"int4": np.int8, "uint4": np.uint8}.get(name, np.float32)
    expected = codes.view(getattr(ml_dtypes, name)).astype(dtype)
    for given in (pairs, pairs.view(np.int8), tblob.from_dlpack(pairs).view(f"{name}x2")):
        result = np.asarray(tblob.evaluate(f"unpack(q, {name})", q=given))
        assert (result.dtype, result.tobytes()) == (expected.dtype, expected.tobytes())


def test_rounding_to_float4():
    for values in sources():
        result = np.asarray(tblob.evaluate("pack(x, float4_e2m1fn)", x=values))
        # A NaN's sign is left open, and with it that of the zero which it becomes.
        open_signs = in_pairs(np.isnan(cast(values, float)).astype(np.uint8) << 3)
        expected = in_pairs(cast(values, ml_dtypes.float4_e2m1fn))
        np.testing.assert_array_equal(result | open_signs, expected | open_signs)


@pytest.mark.parametrize("name", ["int4", "uint4"])
def test_casts_to_four_bit_integers(name):
    dtype = getattr(ml_dtypes, name)
    limits = ml_dtypes.iinfo(dtype)
    for values in sources():
        clamped = in_pairs(
            cast(np.nan_to_num(cast(values, float)).clip(limits.min, limits.max), dtype)
        )
        expected = in_pairs(values.astype(dtype)) if values.dtype.kind == "i" else clamped
        np.testing.assert_array_equal(tblob.evaluate(f"pack(x, {name})", x=values), expected)
        for text, saturate in (
            (f"pack(x, {name}, saturate=True)", False),
            (f"pack(x, {name})", True),
        ):
            result = tblob.evaluate(text, x=values, saturate=saturate)
            np.testing.assert_array_equal(result, clamped)


def test_scales_round_and_widen():
    for values in sources():
        tensor = tblob.from_dlpack(values.view(f"u{values.itemsize}")).view(values.dtype)
        assert np.asarray(tensor.astype(E8M0)).tobytes() == cast(values, E8M0).tobytes()
        clamped = cast(cast(values, float).clip(2.0**-127, 2.0**127), E8M0)
        assert np.asarray(tensor.astype(E8M0, saturate=True)).tobytes() == clamped.tobytes()
    scales = np.arange(256, dtype=np.uint8).view(E8M0)
    for dtype in (np.float16, ml_dtypes.bfloat16, np.float32, np.float64):
        result = np.asarray(tblob.evaluate(f"{np.dtype(dtype).name}(s)", s=scales))
        np.testing.assert_array_equal(result.astype(float), cast(scales, dtype).astype(float))


@pytest.mark.parametrize(
    ("name", "top"), [("float4_e2m1fn", 2), ("float8_e4m3fn", 8), ("float8_e5m2", 15)]
)
def test_block_formats_are_formulas(name, top):
    random = np.random.default_rng(7)
    sizes = 10 ** random.uniform(-30, 30, (50, 9, 1))
    weights = (random.normal(size=(50, 9, 32)) * sizes).astype(np.float32)
    weights[3, 4] = 0
    largest = np.abs(weights).max(axis=-1, keepdims=True)
    exponents = np.where(largest > 0, np.frexp(largest)[1] - 1 - top, -127).clip(-127)
    limit = float(ml_dtypes.finfo(getattr(ml_dtypes, name)).max)
    values = cast(np.ldexp(weights, -exponents).clip(-limit, limit), getattr(ml_dtypes, name))

    is_packed = name in FORMATS
    codes, scales = tblob.evaluate(
        f"e = bitcast(max(abs(w), axis=-1, keepdims=True), int32) >> 23\n"
        f"s = bitcast(uint8(e - {top}, saturate=True), float8_e8m0fnu)\n"
        + (f"pack(w / s, {name}), s" if is_packed else f"{name}(w / s, saturate=True), s"),
        w=weights,
    )
    assert np.asarray(codes).tobytes() == (in_pairs(values) if is_packed else values).tobytes()
    np.testing.assert_array_equal(np.asarray(scales).astype(float), 2.0**exponents)
    back = tblob.evaluate(f"unpack(q, {name}) * s" if is_packed else "q * s", q=codes, s=scales)
    np.testing.assert_array_equal(
        cast(np.asarray(back), float), cast(values, float) * 2.0**exponents
    )
