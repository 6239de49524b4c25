"""Seeded random programs that alias, overwrite, branch, raise and keep values."""

import os
import random
import warnings

import numpy as np
import pytest
from twins import check, defined

PRELUDE = """
def helper(a, b):
    a[..., 0] = 1
    return a * b + 1

nested = tblob.fuse(lambda a: abs(a) - 1)

def f(a, b, c, kept):
"""


class Program:
    """Runs each statement with NumPy as it is written, to know the shapes for the next."""

    def __init__(self, seed, shape):
        self.random = random.Random(seed)
        self.seed, self.shape = seed, shape
        self.lines = []
        self.scope = defined(PRELUDE + "    pass").__globals__
        self.scope["nested"] = self.scope["nested"].__wrapped__
        self.scope.update(zip(("a", "b", "c", "kept"), self.arguments(), strict=True))
        self.names = ["a", "b", "c"]
        while len(self.lines) < 25:
            self.add(self.statement())
        returned = self.random.sample(self.names, min(len(self.names), 4))
        self.lines.append(f"return {', '.join(returned)}")

    def arguments(self):
        generator = np.random.default_rng(self.seed)
        a, b, c = (
            generator.integers(-9, 10, self.shape).astype(generator.choice(list("dddfl")))
            for _ in range(3)
        )
        return a, [b, a, a[::-1], np.asfortranarray(b)][self.seed % 4], c, []

    def add(self, line):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                exec(line, self.scope)
        except Exception:
            line = f"try:\n        {line}\n    except Exception as e: kept.append(repr(e))"
        self.lines.append(line)
        self.names = [
            name
            for name, value in self.scope.items()
            if len(name) <= 2 and isinstance(value, np.ndarray) and value.ndim and name != "np"
        ]

    def pick(self, *choices):
        return self.random.choice(choices)

    def name(self):
        return self.random.choice(self.names)

    def window(self, shape, wanted=None):
        """An index for an array of this shape; if a shape is wanted, one that gives it."""
        parts = []
        for axis, extent in enumerate(shape):
            length = wanted[axis] if wanted else max(extent - self.pick(0, 0, 1, 2), 1)
            start = self.random.randint(0, extent - length)
            backward = f"{start + length - 1}:{start - 1 if start else ''}:-1"
            parts.append(self.pick(*[f"{start}:{start + length}"] * 5, backward))
        return f"[{', '.join(parts)}]"

    def operand(self, shape):
        for _ in range(10):
            name = self.name()
            own = self.scope[name].shape
            if own == shape and self.pick(0, 1, 1):
                return name
            if len(own) == len(shape) and all(map(int.__ge__, own, shape)) and 0 not in shape:
                return name + self.window(own, shape)
            if own == shape[len(shape) - len(own) :]:
                return name
        return f"np.ones({shape})"

    def formula(self, shape, depth=2):
        if depth == 0:
            return self.operand(shape)
        x, y = (self.formula(shape, self.random.randrange(depth)) for _ in range(2))
        number = self.pick("2", "-1", "0.5", "len(kept)", "np.float32(3)")
        return self.pick(
            *[f"({x} {sign} {y})" for sign in "++-*"],
            f"({x} * {number})",
            f"({number} - {x})",
            f"({x} / (abs({y}) + 1))",
            f"np.maximum({x}, {y})",
            f"np.where({x} > 0, {y}, 1)",
            f"np.clip({x}, -5, 5)",
            f"np.roll({x}, 1, -1)",
            f"({x} - {y}.max(-1, keepdims=True))",
            f"{x}.copy()",
            f"nested({x})",
        )

    def statement(self):
        x, new = self.name(), f"v{self.random.randrange(8)}"
        shape = self.scope[x].shape
        index = self.window(shape) if 0 not in shape else "[:]"
        part = eval(x + index, self.scope).shape
        whole, piece, other = self.formula(shape), self.formula(part), self.operand(shape)
        sign = self.pick("+", "-", "*")
        mask = self.pick(f"{other} > 0", f"{x} < 2")
        return self.pick(
            *[f"{new} = {whole}", f"{new} = {piece}", f"{new} = {x}{index}"] * 4,
            *[f"{x}{index} = {piece}", f"{x}{index} {sign}= {piece}", f"{x} {sign}= {whole}"] * 2,
            f"{x}[...] = {other}",
            f"{x}{index} = {self.operand(part)}",
            f"{new} = {whole}; {x}[...] = {new}",
            f"{x}[0] = {x}[-1]",
            f"{x}[{'0, ' * len(shape)}] = 4",
            f"kept.append({x}[{'-1, ' * len(shape)}])",
            f"np.add({other}, {whole}, out={x})",
            f"{x}[{mask}] = 0",
            f"{x}[{mask}] {sign}= 2",
            f"m = {mask}; {x}[m] = {x}[m] * 2 + {other}[m]",
            f"m = {mask}; {new} = {x}[m] + 1; {x} += 1",
            f"m = {mask}; {new} = {x}[m]; {x}[m] = {new} * 3; kept.append(len({new}))",
            f"kept.append({x}[{mask}].min())",
            f"{new} = {x}.T",
            f"{new} = {x}[::2]",
            f"{new} = {x}.reshape(-1)",
            f"{new} = {x}.astype('{self.pick(*'fdi')}')",
            f"{new} = {x}.min(0)",
            f"{new} = np.concatenate([{x}, {other}])[::2]",
            f"{new} = np.pad({x}, 1, 'edge')",
            f"{new} = np.zeros({shape})",
            f"{new} = np.zeros_like({x})",
            f"{new} = np.sort({x})",
            f"{new} = {x}[[0, -1]]",
            f"{new} = helper({x}, {other})",
            f"{new} = np.asarray({x})",
            f"{new} = np.asarray(memoryview({x}))",
            f"{x}.sort()",
            f"{x}.flat[1] = 7",
            f"np.copyto({x}, {whole}, 'unsafe')",
            f"kept.append({x})",
            f"kept.append({whole})",
            f"kept.append({x}.flags.c_contiguous)",
            f"{new} = {whole} if ({x} > 3).any() else {x}",
            f"for _ in range(3): {x} = np.clip({whole}, -9, 9)",
            f"for _ in range(3): {x}{index} = np.clip({piece}, -9, 9)",
            f"{new} = {x} + {self.name()}",
            f"del {x}" if len(self.names) > 3 and x not in "abc" else "pass",
        )

    def source(self):
        return PRELUDE + "".join(f"    {line}\n" for line in self.lines)


# Views, joins and reductions are recorded only on large arrays.
SHAPES = [(5, 5), (3, 4, 5), (7,), (70, 70), (272, 272), (70000,)]
ROUNDS = int(os.environ.get("TBLOB_FUSE_ROUNDS", "1"))


@pytest.mark.parametrize("has_source", [True, False])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_random_program_does_what_it_does_without_fusing(shape, has_source):
    passes, seeds = 0, range(ROUNDS * (16 if np.prod(shape) > 10000 else 60))
    for seed in seeds:
        program = Program(seed + 100000 * has_source, shape)
        function = defined(program.source(), has_source)
        try:
            passes += len(check(function, program.arguments).passes)
        except AssertionError as error:
            raise AssertionError(f"seed {program.seed}:{program.source()}") from error
    assert passes > 4 * len(seeds)
