"""Tensors in einops, Pillow, matplotlib, multiprocessing and Dask."""

import io
import multiprocessing
import os
import subprocess
import sys

import numpy as np
import pytest
import tblob

pytestmark = pytest.mark.installed

PHOTO = np.random.default_rng(18).integers(0, 256, (12, 16, 3), np.uint8)


def assert_same(tensor, expected):
    assert type(tensor) is tblob.Tensor
    np.testing.assert_array_equal(np.asarray(tensor), expected, strict=True)


@pytest.mark.parametrize("names", ["", "HWC"])
def test_einops(names):
    import einops
    import einops.array_api

    values = PHOTO.astype("f4")
    tensor = tblob.asarray(values).with_names(names)
    for name, arguments, lengths in [
        ("rearrange", ["(h a) (w b) c -> (h w) (c a b)"], {"a": 4, "b": 2}),
        ("reduce", ["(h 2) (w 2) c -> c h w", "mean"], {}),
        ("reduce", ["h w c -> c 1", "max"], {}),
        ("repeat", ["h w c -> n (h 2) c w"], {"n": 3}),
    ]:
        expected = getattr(einops, name)(values, *arguments, **lengths)
        for module in (einops, einops.array_api):
            assert_same(getattr(module, name)(tensor, *arguments, **lengths), expected)
        variable = tblob.Variable(tensor.shape, names=names)
        recorded = getattr(einops, name)(variable, *arguments, **lengths)
        assert_same(tblob.Graph(variable, recorded)(tensor), expected)
    pattern = "n h w c -> h (n w) c"
    assert_same(einops.rearrange([tensor, tensor], pattern), np.hstack([values, values]))
    assert_same(einops.pack([tensor, tensor], "h *")[0], einops.pack([values, values], "h *")[0])


@pytest.mark.parametrize(
    "imports",
    ["import einops, tblob", "import tblob; assert 'einops' not in sys.modules; import einops"],
)
def test_einops_in_either_order_of_imports(imports):
    use = "assert einops.rearrange(tblob.eye(2, 3), 'a b -> b a').shape == (3, 2)"
    subprocess.run([sys.executable, "-c", f"import sys; {imports}; {use}"], check=True)


def test_pillow():
    from PIL import Image

    for values in (
        PHOTO,
        PHOTO[::-1, ::2],
        PHOTO[..., 0],
        PHOTO[..., 1].astype("f4"),
        PHOTO[..., 0] > 99,
    ):
        assert_same(tblob.asarray(Image.fromarray(tblob.asarray(values))), values)
    assert_same(tblob.evaluate("255 - x", x=Image.fromarray(PHOTO)), 255 - PHOTO)


def test_matplotlib_draws_what_it_draws_for_arrays():
    from matplotlib.figure import Figure

    def draw(convert):
        figure, picture = Figure(), io.BytesIO()
        lines, image, bars, points = figure.subplots(1, 4)
        x = convert(np.linspace(0, 1, 16))
        lines.plot(x, x * x)
        lines.plot(convert(PHOTO[0]))
        image.imshow(convert(PHOTO))
        bars.hist(convert(PHOTO).ravel())
        points.scatter(x, -x, c=x)
        figure.savefig(picture, format="raw")
        return picture.getvalue()

    assert draw(tblob.asarray) == draw(np.asarray)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(method):
    parts = [tblob.full(300_000, value, "bfloat16").with_names("T") + 0 for value in (1, 2, 3)]
    with multiprocessing.get_context(method).Pool(2) as pool:
        squares = pool.map_async(tblob.square, parts).get(60)
    found = [(x.dtype, x.names, x.mean().item()) for x in squares]
    assert found == [("bfloat16", "T", square) for square in (1, 4, 9)]


def test_dask_on_a_cluster_of_processes():
    import dask.array as da
    from distributed import Client

    def normalize(block):
        return np.asarray(tblob.evaluate("(float32(x) - 128) / 64", x=block))

    values = np.random.default_rng(18).integers(0, 256, (1024, 512), np.uint8)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with Client(n_workers=2, processes=True, **options) as client:
        client.run(tblob.set_num_threads, 1)
        workers = client.run(os.getpid)
        assert len(set(workers.values()) - {os.getpid()}) == 2

        blocks = da.from_array(values, (128, 256)).map_blocks(normalize, dtype="f4")
        np.testing.assert_array_equal(blocks.compute(), (values.astype("f4") - 128) / 64)
        sums = da.reduction(blocks, tblob.sum, tblob.sum, axis=0, dtype="f4", split_every=2)
        np.testing.assert_array_equal(sums.compute(), ((values - 128.0) / 64).sum(0))

        # Tensors themselves go from worker to worker, with their names.
        rows = [tblob.asarray(part).with_names("HW") for part in np.split(values, 8)]
        level = [
            client.submit(tblob.sum, row, "H", workers=[list(workers)[i % 2]], pure=False)
            for i, row in enumerate(client.scatter(rows))
        ]
        while len(level) > 1:
            level = client.map(tblob.add, level[::2], level[1::2])
        assert level[0].result().names == "W"
        assert_same(level[0].result(), values.sum(0))
