"""The portable wheel that `make wheel` has built."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
(WHEEL,) = (ROOT / "build/dist").glob("*.whl")
TOOLS = ROOT / "build/deps/wheel-python-{}.{}".format(*sys.version_info)

COMPUTE = """
import os, tblob
x = tblob.arange(4_000_000.0).reshape(2000, 2000)
assert tblob.add(x, x.T, threads=2)[1, 2].item() == 2002 + 4001
assert len(os.listdir("/proc/self/task")) > 1
try:
    x + [1, 2]
except ValueError:
    print(*{line.split()[-1] for line in open("/proc/self/maps") if ".so" in line})
"""


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_auditwheel_accepts_it():
    report = " ".join(run(TOOLS / "bin/auditwheel", "show", WHEEL).split())
    minor = int(report.split('platform tag: "manylinux_2_')[1].split("_")[0])
    assert minor <= 28 and WHEEL.name.endswith("manylinux_2_28_x86_64.whl")


def test_it_has_the_notices_and_the_types():
    with zipfile.ZipFile(WHEEL) as wheel:
        texts = {name: wheel.read(name) for name in wheel.namelist()}
    for package, words in [
        ("highway", b"Apache License"),
        ("dlpack", b"Apache License"),
        ("nanobind", b"Redistribution and use"),
        ("robin_map", b"SOFTWARE.\n"),
        ("libgomp", b"GENERAL PUBLIC LICENSE"),
        ("libgomp", b"RUNTIME LIBRARY EXCEPTION"),
        ("libstdc++", b"RUNTIME LIBRARY EXCEPTION"),
    ]:
        folder = f"tblob/third_party/{package}/"
        assert any(name.startswith(folder) and words in text for name, text in texts.items())
    assert {"tblob/py.typed", "tblob/_tblob.pyi"} <= texts.keys()
    assert [name for name, text in texts.items() if str(ROOT).encode() in text] == []


def test_it_runs_on_glibc_2_28_without_the_systems_runtimes(tmp_path):
    run(sys.executable, "-m", "pip", "install", "--no-index", "--target", tmp_path, WHEEL)
    glibc = (TOOLS / "x86_64-conda-linux-gnu/sysroot/lib64").resolve()
    # Every manylinux system has this one too.
    (tmp_path / "libgcc_s.so.1").symlink_to(TOOLS / "lib/libgcc_s.so.1")
    folders = f"{glibc}:{tmp_path}"
    loader = [glibc / "ld-linux-x86-64.so.2", "--inhibit-cache", "--library-path", folders]
    program = f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n{COMPUTE}"
    loaded = list(map(Path, run(*loader, TOOLS / "bin/python", "-I", "-S", "-c", program).split()))
    assert glibc / "libc-2.28.so" in loaded
    assert all(path.is_relative_to(tmp_path) or path.is_relative_to(TOOLS) for path in loaded)
    runtimes = [path for path in loaded if path.name.startswith(("libgomp", "libstdc++"))]
    assert runtimes == list((tmp_path / "tblob.libs").glob("libgomp-*")) != []


@pytest.mark.parametrize("order", ["torch, tblob", "tblob, torch"])
def test_its_openmp_runtime_and_pytorchs_leave_each_other_alone(order):
    both = "t = torch.ones(2000, 2000); assert (torch.from_dlpack(tblob.add(t, t)) + t).min() == 3"
    loaded = run(sys.executable, "-c", f"import {order}; {both}\n{COMPUTE}").split()
    folders = {
        Path(path).parent.relative_to(sys.prefix).parts[3] for path in loaded if "libgomp" in path
    }
    assert folders == {"tblob.libs", "torch"}
