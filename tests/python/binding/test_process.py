"""Nothing that a program does with tblob ends its process, or stalls its other threads."""

import subprocess
import sys
import textwrap
import threading
import time

import numpy as np
import pytest
import tblob


def run(program):
    command = [sys.executable, "-c", "import tblob\n" + textwrap.dedent(program)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(
    "call", ["a + a", "a.sum()", "tblob.concat(x for x in (a, a))", "a + Slow()", "a[:2] + [1, 2]"]
)
def test_a_daemon_thread_may_be_in_a_call_at_exit(call):
    for _ in range(3):
        run(f"""
            import threading, time
            a = tblob.zeros(100_000)
            class Slow:
                def __dlpack__(self, **keywords):
                    time.sleep(0.0001)
                    return a.__dlpack__(**keywords)
            def loop():
                while True:
                    {call}
            for _ in range(3):
                threading.Thread(target=loop, daemon=True).start()
            time.sleep(0.05)
        """)


@pytest.mark.installed
def test_round_trips_keep_no_chain_of_arrays():
    run("""
        import sys, numpy as np
        x = np.zeros(3)
        for round in range(50_000):
            x = np.from_dlpack(tblob.add(x, 1, out=x))[:]
            if round == 100:
                blocks = sys.getallocatedblocks()
        assert x[0] == 50_000 and sys.getallocatedblocks() < blocks + 1000
    """)


def test_a_chain_through_another_owner_ends_on_a_small_stack():
    run("""
        import threading, numpy as np
        def chain():
            x = np.zeros(3)
            for _ in range(20_000):
                x = np.asarray(tblob.from_dlpack(x))
        threading.stack_size(1 << 20)
        thread = threading.Thread(target=chain)
        thread.start()
        thread.join()
    """)


def test_a_subinterpreter_is_refused_and_breaks_nothing():
    printed = run("""
        import _testcapi
        program = "try: import tblob\\nexcept ImportError as error: print(error, flush=True)"
        assert _testcapi.run_in_subinterp(program) == 0
        print(list(map(int, tblob.arange(3) + 1)))
    """)
    assert printed == "tblob can be imported only in the main interpreter\n[1, 2, 3]\n"


@pytest.mark.parametrize("shape", [(2**40,), (2**20, 2**20), (2**30, 2**30, 0)])
def test_lists_that_cannot_fit_are_refused_at_once(shape):
    with pytest.raises(MemoryError):
        tblob.zeros(1).broadcast_to(shape).tolist()


def lets_others_run(call, repeats):
    ticks, stop = [], threading.Event()

    def tick():
        while not stop.is_set():
            ticks.append(None)
            time.sleep(0.0001)

    call()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # so that only a release of the GIL lets the other thread in
    thread = threading.Thread(target=tick)
    try:
        thread.start()
        before = len(ticks)
        for _ in range(repeats):
            call()
            if len(ticks) > before:
                return True
        return False
    finally:
        stop.set()
        sys.setswitchinterval(interval)
        thread.join()


LARGE = tblob.zeros(2**22)
SMALL = tblob.zeros(2000)


@pytest.mark.parametrize(
    "call",
    [
        lambda: tblob.concat([LARGE, LARGE[:0]]),
        lambda: tblob.full(2**22, 1.0),
        lambda: tblob.zeros(200_000, "float32"),
        lambda: tblob.arange(2**22),
        lambda: SMALL[:, None] + SMALL,
        lambda: SMALL.with_names("A") + SMALL.with_names("B"),
        lambda: tblob.evaluate("sum(x * x)", x=LARGE, out=SMALL[0, ...]),
        lambda: tblob.from_dlpack(LARGE, copy=True),
        lambda: np.from_dlpack(LARGE, copy=True),
    ],
)
def test_large_calls_release_the_gil(call):
    assert lets_others_run(call, 20_000)


@pytest.mark.parametrize(
    "call",
    [
        lambda: SMALL[:128] + SMALL[:128],
        lambda: tblob.where(SMALL, SMALL, SMALL),
        lambda: tblob.concat([SMALL, SMALL]),
    ],
)
def test_small_calls_keep_the_gil(call):
    assert not lets_others_run(call, 5000)
