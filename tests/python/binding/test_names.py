"""Named axes line up in every index, output and NumPy call, whichever side they are on."""

import numpy as np
import pytest
import tblob

VALUES = np.arange(27.0).reshape(3, 3, 3)


def cube(names="NHW"):
    return tblob.asarray(VALUES, copy=True).with_names(names)


def turned(x):
    """The same values by name, in memory of another order."""
    return x.T.copy()


def assert_same(x, expected, names="NHW"):
    np.testing.assert_array_equal(np.asarray(x.permute(names)), expected)


def test_masks():
    square = tblob.asarray([[1, 2], [3, 4]]).with_names("HW")
    square[(square == 2).transpose("WH")] = 0
    assert square.tolist() == [[1, 0], [3, 4]]

    x, plane = cube(), VALUES[0] % 4 == 1
    mask = turned(tblob.asarray(plane).with_names("HW"))
    assert x[mask].tolist() == x[:, mask].tolist() == VALUES[:, plane].tolist()
    assert x[[0], mask].tolist() == VALUES[[0], plane].tolist()
    assert x[mask[0]].tolist() == VALUES[:, plane[:, 0]].tolist()
    x[..., mask] = -1
    assert_same(x, np.where(plane, -1, VALUES))
    with pytest.raises(IndexError, match="stands at N, H"):
        x[mask, 0] = 0


def test_indices_and_their_values():
    i, j = np.array([[0, 1], [2, 0]]), np.array([[1, 1], [0, 2]])
    rows, columns = (tblob.asarray(x).with_names("AB") for x in (i, j))
    x, expected = cube(), VALUES.copy()
    assert x[:, rows, turned(columns)].tolist() == VALUES[:, i, j].tolist()
    x[:, rows, turned(columns)] = turned(-cube("NAB")[:, :2, :2])
    expected[:, i, j] = -VALUES[:, :2, :2]
    assert_same(x, expected)
    x[[2, 0, 1]] = turned(cube())
    assert_same(x, VALUES[[1, 2, 0]])
    x[:, [0, 1, 2], [0, 1, 2]] = turned(cube("NKW")[..., 0])
    assert np.diagonal(x, 0, 1, 2).tolist() == VALUES[..., 0].tolist()


def test_ufuncs():
    x = cube("batch,H,W") + 1
    assert not np.fmod(x, turned(x)).any() and np.fmod(turned(x), x).names == "W,H,batch"
    x = cube()
    assert_same(np.fmod(x + 5, x[0, 0] + 2), np.fmod(VALUES + 5, VALUES[0, 0] + 2))
    for call in (
        lambda out: np.add(x, 0, out=out),
        lambda out: np.fabs(x, out=out),
        lambda out: np.add(x, 0, out=out, casting="no"),
        lambda out: np.cumsum(x, 0, out=out) is out and np.clip(x, 0, 99, out=out),
        lambda out: np.copyto(out, x) or out,
        lambda out: tblob.abs(x, out=out),
    ):
        out = turned(x * 0)
        assert call(out) is out
        assert_same(out, VALUES)
    assert_same(
        np.negative(x, out=x.copy(), where=turned(x > 5)), np.where(VALUES > 5, -1, 1) * VALUES
    )
    for total in (np.add.reduce, np.sum):
        out = tblob.zeros((3, 3)).with_names("WH")
        assert_same(
            total(x, 0, out=out, where=turned(x > 5)), VALUES.sum(0, where=VALUES > 5), "HW"
        )


def test_numpys_functions():
    x = cube()
    assert np.array_equal(x, turned(x)) and np.allclose(turned(x), x)
    assert (
        np.where(x > 5, turned(x), x[0, :, 0]).tolist()
        == np.where(VALUES > 5, VALUES, VALUES[0, :, :1]).tolist()
    )
    assert np.concatenate([x, turned(x)]).tolist() == [*VALUES.tolist()] * 2
    assert (
        np.dot(x[0], x[0].T).tolist()
        == np.matmul(x[0], x[0].T).tolist()
        == (VALUES[0] @ VALUES[0].T).tolist()
    )


def test_an_array_has_no_names_on_either_side():
    x, array = cube(), VALUES.copy()
    for call in (
        lambda: x + array,
        lambda: array + x,
        lambda: array.__iadd__(x),
        lambda: np.fmod(array, x),
    ):
        with pytest.raises(ValueError, match="with and without axis names"):
            call()
    assert (np.float64(2) * x).names == "NHW" and (array == VALUES).all()


def test_the_text_sets_the_order():
    a = cube()
    for text in ("a - b", "a - b + 0 * sum(b)"):
        assert tblob.evaluate(text, b=turned(a), a=a).names == "NHW"
