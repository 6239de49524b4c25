"""A Tensor does what a NumPy array does, or raises: every protocol, with every kind of operand."""

import array
import collections
import decimal
import fractions
import math
import operator
import random
import warnings

import ml_dtypes
import numpy as np
import pytest
import tblob

DTYPES = "? i1 u1 i4 i8 u8 f2 f4 f8 c8".split()
REFUSALS = (TypeError, ValueError, OverflowError, IndexError, BufferError)
ARITHMETIC = "add sub mul truediv floordiv mod pow and or xor lshift rshift".split()
BINARY = [getattr(operator, f"__{name}__") for name in [*ARITHMETIC, *"eq ne lt le gt ge".split()]]
IN_PLACE = [getattr(operator, f"__i{name}__") for name in ARITHMETIC]


class HasArray:
    def __array__(self, dtype=None, copy=None):
        return np.float32([1, 2, 3])


def operands():
    yield from (True, 3, 2.5, 2j, 300, 2**63, 10**20, -(10**40), 10**400)
    yield from (np.bool_(True), np.int8(3), np.uint64(2), np.float32(1.5), np.float64(2))
    yield from (np.complex128(2j), np.longdouble(2), np.datetime64("2020"))
    yield from (np.array(2), np.int16([1, 2, 3]), np.float32([[1], [2]]), np.ones(3, ">f4"))
    yield from (np.ones(3, "i1,f4")["f1"], np.ones(3, object), np.ones(4))
    yield from (
        [1, 2, 3],
        (1.5, 2, True),
        [[1], [2]],
        [np.float32(1)] * 3,
        [2**63],
        [],
        range(1, 4),
    )
    yield from ([[1], [2, 3]], ["a"], [2**70], collections.deque([1, 2, 3]), HasArray())
    yield from (array.array("h", [1, 2, 3]), memoryview(b"\1\2\3"), bytearray(b"\1\2\3"))
    yield from (fractions.Fraction(1), decimal.Decimal(1))


def sample(rng, shape=None):
    shape = rng.choice([(), (3,), (2, 3), (1,), (0, 3)]) if shape is None else shape
    values = [rng.randint(1, 4) for _ in range(math.prod(shape))]
    return np.array(values).astype(rng.choice(DTYPES)).reshape(shape)


def outcome(call, *arguments):
    """What a call gives, or None if it raises."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", DeprecationWarning)
        try:
            return (call(*arguments),)
        except REFUSALS:
            return None


def assert_agrees(ours, theirs):
    if isinstance(theirs, list | tuple):
        assert type(ours) is type(theirs)
        for mine, other in zip(ours, theirs, strict=True):
            assert_agrees(mine, other)
    elif isinstance(theirs, np.ndarray | np.generic):
        ours = np.asarray(ours)
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        if ours.dtype.kind == "c":
            # The bound of a power grows with its logarithm. What overflows may have a NaN part.
            finite = np.isfinite(theirs)
            np.testing.assert_array_equal(np.isfinite(ours), finite)
            size = np.abs(np.asarray(theirs)[finite]).astype(float)
            bound = 8 * np.finfo(ours.dtype).eps * size * np.maximum(1, np.log1p(size))
            assert (np.abs(ours[finite] - np.asarray(theirs)[finite]) <= bound).all()
        elif ours.dtype.kind == "f":
            np.testing.assert_allclose(ours, theirs, rtol=8 * np.finfo(ours.dtype).eps)
        else:
            np.testing.assert_array_equal(ours, theirs)
    else:
        assert (type(ours), ours) == (type(theirs), theirs)


@pytest.mark.parametrize("apply", [*BINARY, divmod, *IN_PLACE], ids=lambda f: f.__name__)
def test_operators_with_every_operand_on_either_side(apply):
    rng = random.Random(apply.__name__)
    sides = [apply] if apply in IN_PLACE else [apply, lambda a, b: apply(b, a)]
    agreed = 0
    for other in operands():
        for call in sides * 6:
            values = sample(rng)
            ours = outcome(call, tblob.from_dlpack(values, copy=True), other)
            if ours is None:
                continue
            theirs = outcome(call, values.copy(), other)
            note = f"{values!r} and {other!r}, on side {sides.index(call)}"
            # tblob also compares bool with any integer, and drops leading axes of 1 in place.
            if theirs is None and apply in IN_PLACE:
                theirs = outcome(call, values.copy(), np.squeeze(other))
            elif theirs is None and values.dtype == bool:
                theirs = outcome(call, values.astype("i1"), other)
            assert theirs is not None, note
            try:
                assert_agrees(ours[0], theirs[0])
            except AssertionError as error:
                raise AssertionError(note) from error
            agreed += 1
    assert agreed > 15


PROTOCOLS = {
    "len": len,
    "list": list,
    "reversed": lambda x: list(reversed(x)),
    "unpack": lambda x: [*x],
    "in": lambda x: (2 in x, 9 in x, [1, 1, 1] in x),
    "bool": bool,
    "index": operator.index,
    "as an index": lambda x: "abcdef"[x],
    "as a bound": lambda x: "abcdef"[:x],
    "range": lambda x: len(range(x)),
    "hex": hex,
    "format": lambda x: f"{x:.2f}",
    "neg": operator.neg,
    "abs": abs,
    "invert": operator.invert,
    "tolist": lambda x: x.tolist(),
    "item": lambda x: x.item(),
    "hash": hash,
    "del": lambda x: operator.delitem(x, 0),
    "asarray": np.asarray,
    "array of two": lambda x: np.array([x, x]),
    "ufunc": lambda x: np.maximum(x, 2),
    "reduce": lambda x: np.add.reduce(x, axis=None),
    "pow of three": lambda x: pow(x, 2, 5),
}


@pytest.mark.parametrize("name", PROTOCOLS)
def test_protocols(name):
    rng = random.Random(name)
    for _ in range(150):
        values = sample(rng)
        theirs = outcome(PROTOCOLS[name], values)
        ours = outcome(PROTOCOLS[name], tblob.from_dlpack(values))
        assert (ours is None) == (theirs is None), values
        if ours is not None:
            assert_agrees(ours[0], theirs[0])


def test_rank_0_serves_as_a_number():
    three, half = tblob.full((), 3, "int16"), tblob.full((), 2.5, "float32")
    assert (round(half), round(half, 1), math.trunc(half), math.ceil(half)) == (2, 2.5, 2, 3)
    assert math.floor(tblob.full((), 2**60 + 1)) == 2**60 + 1
    assert (complex(half), math.sqrt(three + 1), f"{three}", "%d" % three) == (2.5, 2, "3", "3")  # noqa: UP031
    x = tblob.arange(three * 2).reshape((three, 2))
    assert (x[three - 1].tolist(), x.sum(axis=three - 2).tolist()) == ([4, 5], [1, 5, 9])
    assert tblob.zeros(three).shape == np.zeros(three).shape == (3,)
    assert bytes(three) == b"\3\0"
    for refused in (lambda: x[half], lambda: x.sum(axis=half), lambda: tblob.zeros(half)):
        with pytest.raises(TypeError):
            refused()


@pytest.mark.parametrize("text", ["ab", b"ab"])
def test_text_is_neither_repeated_nor_joined(text):
    for apply in (operator.add, operator.mul):
        for pair in ((text, tblob.full((), 2)), (tblob.full((), 2), text)):
            with pytest.raises(TypeError):
                apply(*pair)


@pytest.mark.parametrize("apply", [*BINARY[:7], *BINARY[12:], divmod], ids=lambda f: f.__name__)
def test_names_survive_every_operand_on_either_side(apply):
    named = tblob.from_dlpack(np.float32([[1, 2, 3], [4, 5, 6]])).with_names("NC")
    for other in operands():
        # These two compare buffers when they stand on the left, with an array too.
        for pair in [(named, other)] + [(other, named)] * (
            type(other) not in (bytearray, memoryview)
        ):
            for result in outcome(apply, *pair) or ():
                for part in result if isinstance(result, tuple) else [result]:
                    assert getattr(part, "names", None) == "NC", pair


@pytest.mark.parametrize("name", ["bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_narrow_floats_meet_numpy(name):
    tensor = tblob.arange(1, 5, dtype=name)[::-2]
    values = np.asarray(tensor)
    assert (values.dtype, values.tolist()) == (getattr(ml_dtypes, name), [4, 2])
    assert values.ctypes.data == tensor.address
    for other in (np.float32([1.001, 3]), np.float32(1.001), np.int8([3, 7]), values, values[0]):
        left, right = np.asarray(other * tensor), np.asarray(tensor * other)
        assert (left.dtype, left.tolist()) == (right.dtype, right.tolist())
    assert (np.float32([1.001]) * tensor[1])[0] == np.float32(2.002)


def test_assignment_takes_lists_within_the_range():
    tensor = tblob.zeros(3, "uint8")
    tensor[1:] = [7, 255]
    with pytest.raises(OverflowError):
        tensor[:] = [1, 2, 256]
    assert tensor.tolist() == [0, 7, 255]
