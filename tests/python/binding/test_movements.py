"""Views, joins, pads and indices give NumPy's results in text and on Variables."""

import threading

import numpy as np
import pytest
import tblob

X = np.arange(4 * 6 * 5, dtype=np.float32).reshape(4, 6, 5)
INDICES = np.array([[3, -1], [0, 2]])
NAMES = ["concat", "stack", "pad", "roll", "tile", "repeat", "reshape", "permute_dims", "flip"]
NAMES += ["take", "take_along_axis", "broadcast_to", "expand_dims", "squeeze", "sum", "arange"]
FORMULAS = [
    "x[1:-1, ::2, None] * 2 + x[0, 0]",
    "(x * x)[..., ::-2].T",
    "x[-1, None, 2 * 2 :]",
    "x[:, i]",
    "x[i, :, i]",
    "x[1, :, i]",
    "(x + 1)[:, i, i]",
    "x.T[i, i[0]]",
    "x[::-1, 1:5][i, i, 2]",
    "take(x.T, i * 20)",
    "take_along_axis(x, i[None, :, :1], axis=1)",
    "reshape(permute_dims(x - 1, (2, 0, 1)), (-1, 4))",
    "concat((x, x[:, :2] * 3, x[:, :0]), axis=1)",
    "concat([x, i], axis=None)",
    "stack((x[0], x[1] > 40), axis=-1)",
    "pad(x, 1)",
    "pad(x * 2, (1, 2), 'reflect')[1:]",
    "pad(x, ((0, 9), (1, 0), (7, 7)), mode='symmetric')",
    "pad(x[0], 2, constant_values=-1.5)",
    "roll(x, 7)",
    "roll(x + 1, (1, -2), axis=(0, 2))",
    "tile(x[0], (2, 1, 3))",
    "repeat(x, 3, axis=1)",
    "repeat(i, 2)",
    "flip(x)[0] - flip(x, axis=(0, 2))[1]",
    "squeeze(expand_dims(broadcast_to(x[0, :1], (3, 5)), axis=1), axis=1)",
    "sum(sliding_window_view(x, (2, 3), axis=(0, 1)) * i[0, 0], axis=(3, 4))",
    "x * arange(10, 0, -2)",
]


@pytest.mark.parametrize("text", FORMULAS)
@pytest.mark.parametrize("order", "CF")
def test_text_and_variables_give_what_numpy_does(text, order):
    given = {"x": np.asarray(X, order=order), "i": INDICES}
    given = {
        name: value for name, value in given.items() if name in compile(text, "", "eval").co_names
    }
    windows = {"sliding_window_view": np.lib.stride_tricks.sliding_window_view}
    expected = eval(text, {name: getattr(np, name) for name in NAMES} | windows | given)
    variables = {name: tblob.Variable(value.shape, value.dtype) for name, value in given.items()}
    recorded = [tblob.evaluate(text, **variables), eval(text, vars(tblob) | variables)]
    tensors = {name: tblob.asarray(value) for name, value in given.items()}
    results = [tblob.evaluate(text, **given), eval(text, vars(tblob) | tensors)]
    results += tblob.Graph(list(variables.values()), recorded)(*given.values())
    for result in results:
        np.testing.assert_array_equal(np.asarray(result), expected, strict=True)


def test_a_variable_joins_many_and_pads_each_side_with_its_own_value():
    x = tblob.Variable(X.shape)
    values = ((1, 2), (3, 4), (5, 6))
    outputs = [tblob.stack([x + n for n in range(150)], 1), tblob.pad(x, 1, constant_values=values)]
    outputs.append(tblob.repeat(x, [2, 0, 1, 3], axis=0))
    stacked, padded, repeated = tblob.Graph(x, outputs)(X)
    np.testing.assert_array_equal(stacked, np.stack([X + n for n in range(150)], 1))
    np.testing.assert_array_equal(padded, np.pad(X, 1, constant_values=values))
    np.testing.assert_array_equal(repeated, np.repeat(X, [2, 0, 1, 3], axis=0))


def test_indexing_touches_only_its_elements():
    # A copy of these windows would take 4 TB.
    windows = tblob.sliding_window_view(tblob.arange(2_000_000.0), 1_000_000)
    assert windows[[5], [1]].tolist() == [6]
    assert tblob.take(windows, [1_000_003]).tolist() == [4]
    assert tblob.evaluate("w[i, i]", w=windows, i=np.array([7])).tolist() == [14]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("values", ["number", "entry", "list"])
def test_assignment_through_a_mask(order, values):
    random = np.random.default_rng(0)
    for shape, rank in [((700, 900), 2), ((500, 300, 3), 2), ((90, 80, 70), 1)]:
        ours = np.asarray(random.integers(0, 99, shape), order=order)
        theirs, mask = ours.copy(), random.random(shape[:rank])[1:] < 0.7
        shapes = {"number": (), "entry": shape[rank:], "list": (mask.sum(), *shape[rank:])}
        value = random.integers(100, 200, shapes[values], dtype=np.int16)
        tblob.asarray(ours)[1:][mask] = theirs[1:][mask] = value
        np.testing.assert_array_equal(ours, theirs)
        np.testing.assert_array_equal(tblob.asarray(ours)[1:][~mask], theirs[1:][~mask])


def test_threads_assign_through_masks_that_do_not_meet():
    x = tblob.zeros((300, 301))[:, :300]
    is_even = np.arange(300 * 300).reshape(300, 300) % 2 == 0

    def count(mask):
        for turn in range(1, 101):
            x[mask] = turn

    threads = [threading.Thread(target=count, args=(mask,)) for mask in (is_even, ~is_even)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (x == 100).all()


@pytest.mark.parametrize("extent, rank", [(2, 20), (3, 12)])
def test_a_roll_along_many_axes(extent, rank):
    x = np.arange(extent**rank, dtype=np.int32).reshape((extent,) * rank)
    expected = x
    for axis in range(rank):
        expected = np.roll(expected, 1, axis)
    np.testing.assert_array_equal(tblob.roll(x, 1, tuple(range(rank))), expected)


def test_variables_are_flattened_for_a_join_without_an_axis():
    x = tblob.Variable((2, 2), "int64")
    graph = tblob.Graph(x, tblob.concat([x.T, np.array([[9]])], axis=None))
    assert graph(np.arange(4).reshape(2, 2)).tolist() == [0, 2, 1, 3, 9]


def test_many_small_arrays_are_joined_into_an_output():
    pieces = [np.full(3, i, np.float32) for i in range(100)]
    for join, shape in ((np.concatenate, 300), (np.stack, (100, 3))):
        out = np.zeros(shape)
        (tblob.stack if join is np.stack else tblob.concat)(pieces, out=out)
        assert np.array_equal(out, join(pieces))


def test_any_strided_view_of_a_computed_value():
    random = np.random.default_rng(5)
    x, row = random.random((40, 50)).T, random.random(40)
    flat, accepted = np.sqrt(x + row).ravel(), 0
    for _ in range(400):
        rank = random.integers(1, 4)
        shape, offset = random.integers(1, 30, rank).tolist(), int(random.integers(2000))
        strides = random.choice([0, 1, 2, -1, 7, 39, 40, 41, -40, 80], rank).tolist()
        places = offset + np.tensordot(strides, np.indices(shape), 1)
        text = f"2 * as_strided(sqrt(x + row), {shape}, {strides}, {offset})"
        if places.min() < 0 or places.max() >= flat.size:
            with pytest.raises(IndexError, match="reaches outside the 2000 elements"):
                tblob.evaluate(text, x=x, row=row)
        else:
            assert np.array_equal(tblob.evaluate(text, x=x, row=row), 2 * flat[places]), text
            accepted += 1
    assert 100 < accepted < 390
    with pytest.raises(SyntaxError, match="do not fit the shape"):
        tblob.evaluate("as_strided(x, (2, 2))", x=x)
