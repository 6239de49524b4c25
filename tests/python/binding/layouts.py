"""Seeded random arrays in random layouts, and what the tests compare them with."""

import numpy as np
import tblob

REALS = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64".split()


def scrambled(random, array):
    """The same values, with their axes in another order in memory, and some stepped or reversed."""
    order = random.permutation(array.ndim)
    steps = random.choice([1, 1, 1, -1, 2], array.ndim)
    room = np.zeros([array.shape[a] * abs(steps[a]) for a in order], array.dtype)
    view = room.transpose(np.argsort(order))[(*(slice(None, None, s) for s in steps), ...)]
    view[...] = array
    return view


def with_ties(random, shape, dtype):
    """Few distinct values or many, with the ends of the dtype, NaN and both zeros."""
    dtype, spread = np.dtype(dtype), random.choice([2, 20, 10_000])
    if dtype.kind == "b":
        return random.random(shape) < 0.3
    if dtype.kind == "f":
        x = (random.integers(-spread, spread, shape) / 4).astype(dtype)
        odd = [np.nan, -np.nan, np.inf, -np.inf, -0.0, 0.0]
    else:
        x = random.integers(-spread, spread, shape).astype(dtype)
        odd = [np.iinfo(dtype).min, np.iinfo(dtype).max]
    share = random.choice([0, 0.01, 0.7])
    return np.where(random.random(shape) < share, random.choice(np.array(odd, dtype), shape), x)


def assert_same(got, expected):
    got = np.asarray(got)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(got, expected)


def on_any_threads(text, **inputs):
    """The results as arrays, whose bits are the same on any number of threads and in a graph."""

    def listed(results):
        return [np.asarray(r) for r in (results if isinstance(results, tuple) else [results])]

    arrays = {name: x for name, x in inputs.items() if isinstance(x, np.ndarray)}
    variables = {name: tblob.Variable(x.shape, x.dtype) for name, x in arrays.items()}
    graph = tblob.Graph(list(variables.values()), tblob.evaluate(text, **inputs | variables))
    first, *others = (listed(tblob.evaluate(text, threads=n, **inputs)) for n in (1, 2, 5, 64))
    for other in [*others, listed(graph(*arrays.values()))]:
        assert [r.tobytes() for r in other] == [r.tobytes() for r in first]
    return first


def shared_bytes(text, **inputs):
    """The bytes of the temporaries that a call allocates, and its plan."""
    plan = tblob.explain(text, out=tblob.evaluate(text, **inputs), **inputs)
    _, found, rest = plan.partition("shared temporaries: ")
    return int(rest.split()[0]) if found else 0, plan
