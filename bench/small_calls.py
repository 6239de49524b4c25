"""Times calls on 16 elements from Python, where the binding is nearly all of the cost.

Usage: python small_calls.py, with tblob, NumPy and PyTorch installed. Fails if a target is missed.
"""

import timeit

import numpy as np
import tblob
import torch

ROUNDS, CALLS = 200, 2000

# Ours, the peer's, and the most that the ratio of their times may be.
CASES = [
    ("t + t", "a + a", 1.2),
    ("t[1:]", "a[1:]", 1.2),
    ("t.reshape(4, 4)", "a.reshape(4, 4)", 1.2),
    ("t.reshape((4, 4))", "a.reshape((4, 4))", 1.2),
    ("tblob.add(p, p)", "torch.add(p, p)", 2),
    ("tblob.add(p, p, out=q)", "torch.add(p, p, out=q)", 2),
    ("t * 2", "a * 2", None),
    ("t[3]", "a[3]", None),
    ("t.sum()", "a.sum()", None),
    ("t.astype('float16')", "a.astype('float16')", None),
    ("tblob.reshape(t, (4, 4))", "np.reshape(a, (4, 4))", None),
    ("tblob.add(a, a)", "np.add(a, a)", 1.5),
    ("tblob.add(a, a, out=b)", "np.add(a, a, out=b)", 1.5),
    ("tblob.multiply(a, 2)", "np.multiply(a, 2)", 1.5),
    ("tblob.exp(a)", "np.exp(a)", 1.5),
    ("tblob.sum(a)", "np.sum(a)", 1.5),
    ("tblob.evaluate('x * x + 1', x=t)", "a * a + 1", None),
]


def main() -> None:
    array = np.arange(16, dtype=np.float32)
    scope = {"np": np, "tblob": tblob, "torch": torch, "a": array, "t": tblob.asarray(array)}
    scope |= {"b": array.copy(), "p": torch.arange(16.0), "q": torch.empty(16)}
    missed = []
    print(f"{'':36}{'ns':>6}{'peer':>6}{'ratio':>7}{'target':>8}")
    for ours, theirs, target in CASES:
        timers = [timeit.Timer(text, globals=scope) for text in (ours, theirs)]
        # The two take turns, so that a slow spell of the machine meets both.
        rounds = [[timer.timeit(CALLS) / CALLS * 1e9 for timer in timers] for _ in range(ROUNDS)]
        own, peer = map(min, zip(*rounds, strict=True))
        print(f"{ours:36}{own:6.0f}{peer:6.0f}{own / peer:7.2f}{target or '':>8}")
        if target is not None and own / peer > target:
            missed.append(ours)
    if missed:
        raise SystemExit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
