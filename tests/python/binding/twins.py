"""Runs a function with and without tblob.fuse, and compares all that a caller could tell apart."""

import itertools
import linecache
import warnings

import numpy as np
import tblob

_serial = itertools.count()


def defined(source, has_source=True, **names):
    """The function `f` of some source. Without that on record, tblob cannot see its calls."""
    file = f"<program {next(_serial)}>"
    if has_source:
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    scope = {"np": np, "tblob": tblob, "__name__": "program", **names}
    exec(compile(source, file, "exec"), scope)
    return scope["f"]


def leaves(value, path=""):
    if isinstance(value, dict):
        yield path, (type(value), list(value))
        for key, item in value.items():
            yield from leaves(item, f"{path}[{key!r}]")
    elif isinstance(value, list | tuple):
        yield path, (type(value), len(value))
        for place, item in enumerate(value):
            yield from leaves(item, f"{path}[{place}]")
    else:
        yield path, value


def outcome(function, make_arguments):
    arguments = make_arguments()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        try:
            result = function(*arguments)
        except Exception as error:
            result = f"{type(error).__name__}: {error}"
    return list(leaves({"result": result, "arguments": arguments}))


def steps(array):
    pairs = zip(array.strides, array.shape, strict=True)
    return [stride for stride, extent in pairs if extent > 1 and array.size]


def assert_same_values(got, expected, ulps, path=""):
    if not ulps or expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(got, expected, path)
        return
    limits = np.finfo(expected.dtype)
    np.testing.assert_allclose(got, expected, ulps * limits.eps, ulps * limits.tiny, err_msg=path)


def check(function, make_arguments, ulps=0):
    """Returns the report of the fused call."""
    expected = outcome(function, make_arguments)
    with tblob.FuseReport() as report:
        got = outcome(tblob.fuse(function), make_arguments)
    assert [path for path, _ in got] == [path for path, _ in expected], (got[1], expected[1])
    arrays = []
    for (path, own), (_, theirs) in zip(got, expected, strict=True):
        assert type(own) is type(theirs), (path, own, theirs)
        if not isinstance(own, np.ndarray | np.generic | tblob.Tensor):
            assert own == theirs or (own != own and theirs != theirs), path
            continue
        a, b = np.asarray(own), np.asarray(theirs)
        assert (a.dtype, a.shape, steps(a)) == (b.dtype, b.shape, steps(b)), path
        assert a.flags.writeable == b.flags.writeable, path
        assert_same_values(a, b, ulps, path)
        if a.ndim:
            arrays.append((path, own, theirs, a, b))
    for first, second in itertools.combinations(arrays, 2):
        shared = [np.shares_memory(first[side], second[side]) for side in (3, 4)]
        assert shared[0] == shared[1], (first[0], second[0])
        assert first[1] is not second[1] or first[2] is second[2], (first[0], second[0])
    return report
