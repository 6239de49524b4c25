"""Python's threads share tensors, variables and graphs. This file needs no other package, so that
`make test-free-threaded` can run it where there is no GIL."""

import pickle
import sys
import sysconfig
import weakref
from concurrent.futures import ThreadPoolExecutor

import tblob


def on_threads(work):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(work, range(8)))


def test_the_import_leaves_the_gil_as_it_was_built():
    has_gil = getattr(sys, "_is_gil_enabled", lambda: True)()
    assert has_gil == (not sysconfig.get_config_var("Py_GIL_DISABLED"))


def test_tensors_and_expressions_are_shared():
    shared, rows = tblob.arange(64), tblob.zeros((8, 64), "int64")

    def work(index):
        for turn in range(400):
            view = weakref.ref(shared)()[::-1].reshape(8, 8).ravel()
            rows[index] += tblob.evaluate(f"x + {turn} - b", x=view, b=turn)
            assert pickle.loads(pickle.dumps(view, 5))[0].item() == 63
            assert tblob.asarray(memoryview(shared))[turn % 64].item() == turn % 64

    on_threads(work)
    assert rows.tolist() == [list(range(400 * 63, -1, -400))] * 8


def test_variables_and_graphs_are_shared():
    x = tblob.Variable(4, "int64")
    doubled = x * 2
    shared = tblob.Graph(x, doubled.sum())

    def work(index):
        for _ in range(300):
            own = tblob.Graph(x, (doubled[::-1] + index).max())
            assert (own([1, 2, 3, 4]).item(), shared([index] * 4).item()) == (8 + index, 8 * index)
        return index

    assert on_threads(work) == list(range(8))
