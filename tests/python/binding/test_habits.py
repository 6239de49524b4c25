"""What a user of NumPy tries without the manual, and what help and errors then say."""

import inspect
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import jax.numpy as jnp
import numpy as np
import pytest
import tblob
import torch

ROOT = Path(__file__).parents[3]
ARRAY = np.arange(24, dtype=np.float32).reshape(2, 3, 4)


@pytest.mark.parametrize(
    "text",
    """x.reshape(6, 4); x.reshape([4, -1]); x.reshape(np.int8(4), 6); x.reshape(np.array([4, 6]))
    x.T.reshape(6, 4, order="F"); x.transpose(); x.transpose(1, 2, 0); x.transpose((0, -1, 1))
    x.transpose(None); x.T.ravel(); x[:, :, 0].ravel(); x.mT; x[:1].squeeze(axis=0); x.itemsize
    x.nbytes; x.dtype.itemsize; x.dtype.kind; x.dtype.name; x.astype(int)
    x.astype("f4", copy=False); x.T.reshape(-1); x.T.flatten(); x.T.ravel("F"); x.T.ravel("A")
    x.T.reshape(4, 6, order="A"); x.T.copy("A").strides[0] < x.T.copy("A").strides[1]
    np.transpose(x); np.moveaxis(x, 0, 2); np.ravel(x)
    np.reshape(x.T, -1); np.zeros(2, x.dtype)""".replace("\n    ", "; ").split("; "),
)
def test_numpys_spellings(text):
    ours = eval(text, {"np": np, "x": tblob.asarray(ARRAY)})
    theirs = eval(text, {"np": np, "x": ARRAY})
    np.testing.assert_array_equal(np.asarray(ours), theirs, strict=True)
    assert type(ours) is np.ndarray or not text.startswith("np.")


def test_dtypes_equal_those_of_other_libraries():
    dtype = tblob.zeros(1, np.float32).dtype
    for same in ("float32", np.float32, np.dtype("f4"), torch.float32, jnp.float32, tblob.float32):
        assert (dtype == same, same == dtype, dtype != same) == (True, True, False)
    for other in ("float64", "banana", np.dtype(">f4"), np.int32, torch.half, float, None, 4, str):
        assert (dtype == other, dtype != other) == (False, True)
    assert {"float32": 1}[dtype] == 1 and f"{dtype}" == "float32"


@pytest.mark.parametrize(
    "text",
    """x.flip(C); x.flatten(C, W); x.transpose(W, N, C); x[:, :1].squeeze(C); x.argmax(C)
    tblob.moveaxis(x, N, W); tblob.flip(x, (N, W)); tblob.concat([x, x], C)
    tblob.unstack(x, axis=C)[1]
    tblob.diff(x, axis=C, prepend=0); tblob.vecdot(x, x, axis=C); tblob.roll(x, 1, C)
    tblob.take(x, [1], C); tblob.repeat(x, 2, C); tblob.cumulative_sum(x, C)
    tblob.permute_dims(x, (C, W, N)); tblob.sliding_window_view(x, 2, W)""".replace(
        "\n    ", "; "
    ).split("; "),
)
def test_names_serve_wherever_positions_do(text):
    x = tblob.asarray(ARRAY)
    named = eval(text, {"tblob": tblob, "x": x.with_names("NCW"), "N": "N", "C": "C", "W": "W"})
    assert named.tolist() == eval(text, {"tblob": tblob, "x": x, "N": 0, "C": 1, "W": 2}).tolist()


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (ValueError, r"pass copy=None", lambda x: x.T.reshape(6, 4, copy=False)),
        (ValueError, r"view\(\) on a copy\(\)", lambda x: x.T.view("u1")),
        (ValueError, r"^shapes .*do not broadcast", lambda x: tblob.add(x, [1, 2])),
        (ValueError, r"write to a copy", lambda x: tblob.copy(b"12", 0)),
        (ValueError, r"any\(\) or all\(\)", bool),
        (TypeError, "an output goes by out=", lambda x: tblob.add(x, x, x)),
        (TypeError, "asarray", lambda x: tblob.Tensor([1])),
        (TypeError, "expected an integer", lambda x: x.reshape(2.0, 12)),
        (TypeError, "reshape.*shape", lambda x: x.reshape()),
        (TypeError, "not str", lambda x: x.var(correction="1")),
        (TypeError, "keepdims", lambda x: x.sum(True)),
        (IndexError, "repeated", lambda x: x.flip((0, -3))),
        (OverflowError, "too large", lambda x: x.reshape(2**70)),
    ],
)
def test_errors_speak_of_the_python_call(error, message, call):
    with pytest.raises(error, match=message) as caught:
        call(tblob.asarray(ARRAY))
    assert not re.search(r"\b(tb|TB)_", str(caught.value))


def test_everything_has_its_own_help():
    members = [getattr(tblob, name) for name in dir(tblob) if name[0] != "_"]
    functions = set(filter(inspect.isroutine, members))
    assert len({function.__doc__ for function in functions} - {None}) == len(functions) > 140
    for function in functions:
        assert not {"args", "kwargs", "arg", "arg0"} & inspect.signature(function).parameters.keys()
    for kind in (tblob.Tensor, tblob.Variable, tblob.Graph):
        assert all(getattr(kind, name).__doc__ for name in dir(kind) if name[0] != "_")
    text = pydoc.render_doc(tblob, renderer=pydoc.plaintext)
    assert "class Tensor" in text and "atan2(x1, x2, /, *, out=None" in text


@pytest.mark.installed
def test_the_types_accept_the_manual_and_reject_mistakes(tmp_path):
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        blocks = re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
        (tmp_path / f"page_{page.stem.replace('-', '_')}.py").write_text("\n".join(blocks))
    (tmp_path / "mistakes.py").write_text(
        "import tblob\n"
        "x, v = tblob.zeros(3), tblob.Variable(3)\n"
        "tensors: list[tblob.Tensor] = [x.sum(), 1 - x, tblob.clip([1], 0), tblob.where(x, 1, x)]\n"
        "variables: list[tblob.Variable] = [v.sum(), x - v, tblob.clip(v), tblob.add(x, v).mT]\n"
        "tblob.exp(x, out=3.0)\n"
        "x.sum(out=3.0)\n"
        "tblob.evaluate('1', out=3.0)\n"
        "tblob.copy([1.0], x)\n"
        "v.tolist()\n"
        "tblob.sort(x)\n"
    )
    (tmp_path / "mypy.ini").write_text(
        "[mypy-torch.*,dask.*,distributed.*]\nfollow_imports = skip\n"
        "[mypy-pandas.*]\nignore_missing_imports = True\n"
    )
    command = [sys.executable, "-m", "mypy", "--check-untyped-defs", "."]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    lines = re.findall(r"(\w+\.py:\d+): error", report)
    assert lines == [f"mistakes.py:{line}" for line in range(5, 11)], report
