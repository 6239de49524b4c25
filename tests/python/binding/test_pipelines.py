"""The examples that do a whole job, against the same job in NumPy and ml_dtypes."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import safetensors
import safetensors.numpy
import skimage.data
import skimage.transform
import tblob

ROOT = Path(__file__).parents[3]
MEAN, STD = np.float32([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])


def compiled(name, folder):
    library = ROOT / "build/release"
    source = ROOT / f"docs/examples/{name}.c"
    build = ["cc", source, f"-I{ROOT}/include", f"-L{library}", f"-Wl,-rpath,{library}", "-ltblob"]
    subprocess.run([*build, "-o", name], cwd=folder, check=True)
    return folder / name


def normalized(rgb):
    return ((rgb.astype(np.float32) / 255 - MEAN) / STD).astype(np.float16).transpose(2, 0, 1)


@pytest.mark.installed
def test_a_photograph_from_python_and_from_c(tmp_path):
    photo = skimage.data.astronaut()[:, :500].copy()
    expected = normalized(photo)

    planes = np.empty(expected.shape, np.float16)
    tblob.evaluate(
        "(float32(x) / 255 - m) / s", x=photo, m=MEAN, s=STD, out=planes.transpose(1, 2, 0)
    )
    np.testing.assert_array_equal(planes, expected)

    (tmp_path / "in.ppm").write_bytes(b"P6\n500 512\n255\n" + photo.tobytes())
    subprocess.run([compiled("photo", tmp_path), "in.ppm", "out.f16"], cwd=tmp_path, check=True)
    assert (tmp_path / "out.f16").read_bytes() == expected.tobytes()


@pytest.mark.installed
@pytest.mark.parametrize(
    ("name", "columns", "shape"),
    [("coffee", 600, (427, 640)), ("retina", 900, (640, 408)), ("rocket", 1, (640, 1))],
)
def test_a_photograph_is_letterboxed_in_c(tmp_path, name, columns, shape):
    photo = getattr(skimage.data, name)()[:, :columns]
    small = np.asarray(tblob.resample(photo, shape, (0, 1), antialias=False))
    other = skimage.transform.resize(
        photo, shape, 1, "edge", preserve_range=True, anti_aliasing=False
    )
    np.testing.assert_allclose(small, other, atol=1e-4)
    widths = [((640 - extent) // 2, (641 - extent) // 2) for extent in shape]
    expected = normalized(np.pad(small.round(), [*widths, (0, 0)], constant_values=114))

    (tmp_path / "in.bgr").write_bytes(photo[..., ::-1].tobytes())
    arguments = [*map(str, photo.shape[:2]), "in.bgr", "out.f16"]
    subprocess.run([compiled("letterbox", tmp_path), *arguments], cwd=tmp_path, check=True)
    assert (tmp_path / "out.f16").read_bytes() == expected.tobytes()


def quantized(matrix):
    w = matrix.T.astype(np.float32)
    scales = np.abs(w).max(axis=1, keepdims=True) / 127
    codes = np.round(w / np.where(scales > 0, scales, 1)).astype(np.int8)
    blocks = np.pad(w, [(0, 0), (0, -w.shape[1] % 32)]).reshape(len(w), -1, 32)
    largest = np.abs(blocks).max(axis=-1, keepdims=True)
    exponents = np.where(largest > 0, np.frexp(largest)[1] - 3, -127).clip(-127)
    fours = np.ldexp(blocks, -exponents).astype(ml_dtypes.float4_e2m1fn).view(np.uint8)
    return {
        "int8": codes,
        "int8_scales": scales,
        "mxfp4": fours[..., ::2] | fours[..., 1::2] << 4,
        "mxfp4_scales": (2.0**exponents).astype(ml_dtypes.float8_e8m0fnu),
    }


def quantize_file(folder, weights, monkeypatch):
    safetensors.numpy.save_file(weights, folder / "in", metadata={"format": "np"})
    monkeypatch.setattr(sys, "argv", ["quantize.py", str(folder / "in"), str(folder / "out")])
    runpy.run_path(ROOT / "docs/examples/quantize.py", run_name="__main__")
    return dict(safetensors.deserialize((folder / "out").read_bytes()))


def test_a_checkpoint_is_quantized_in_python(tmp_path, monkeypatch):
    random = np.random.default_rng(3)
    matrices = {
        "wide": random.normal(size=(256, 700)).astype(np.float32),
        "ragged": random.normal(size=(101, 33)).astype(np.float16),
        "brain": random.normal(0, 1e-3, (64, 5)).astype(ml_dtypes.bfloat16),
    }
    matrices["wide"][:, 7] = 0
    stored = quantize_file(tmp_path, {**matrices, "bias": np.ones(9, np.float32)}, monkeypatch)
    for name, matrix in matrices.items():
        for part, expected in quantized(matrix).items():
            entry = stored.pop(f"{name}.{part}")
            assert (tuple(entry["shape"]), entry["data"]) == (expected.shape, expected.tobytes())
    assert stored == {}
    data = (tmp_path / "out").read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    assert start % 8 == 0
    for entry in json.loads(data[8:start]).values():
        assert entry["dtype"] != "F32" or entry["data_offsets"][0] % 4 == 0


def test_the_manuals_mxfp4_gives_a_block_with_a_nan_the_nan_scale():
    page = (ROOT / "docs/indexing.md").read_text()
    code = page[page.index("weights = np.linspace") :].split("back =")[0].split("\n", 1)[1]
    for nan in (np.nan, -np.nan):
        scope = {"tblob": tblob, "weights": np.ones((2, 32), np.float32)}
        scope["weights"][1, 5] = nan
        exec(code, scope)
        assert scope["scales"].view("uint8").tolist() == [[125], [255]]


def test_a_checkpoint_with_a_nan_is_refused(tmp_path, monkeypatch):
    with pytest.raises(SystemExit, match="broken has a NaN"):
        quantize_file(tmp_path, {"broken": np.float32([[1, 2], [np.nan, 3]])}, monkeypatch)
    assert not (tmp_path / "out").exists()
