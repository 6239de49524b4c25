"""What CMake makes of a user's settings. Nothing here builds the whole library."""

import json
import shutil
import subprocess

import pytest
from places import EXAMPLES, QUICK, ROOT, dlpack_header, run

PARENT = f"""
cmake_minimum_required(VERSION 3.25)
project(user C)
add_subdirectory("{ROOT}" tb)
add_executable(first "{EXAMPLES}/first.c")
target_link_libraries(first tblob::tblob)
get_target_property(kind tblob TYPE)
message(STATUS "tblob is a ${{kind}}")
"""


def configure_parent(folder, *options):
    """The parent is a C project, which has not enabled C++."""
    (folder / "CMakeLists.txt").write_text(PARENT)
    listed = "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    return run("cmake", "-S", folder, "-B", folder / "build", listed, *QUICK, *options)


def entries(folder, target):
    listed = json.loads((folder / "build/compile_commands.json").read_text())
    return [entry for entry in listed if f"/{target}.dir/" in entry["command"]]


def test_a_parent_without_a_build_type_gets_optimised_code(tmp_path):
    assert "SHARED_LIBRARY" in configure_parent(tmp_path)
    for target in ("tblob_core", "tblob_baseline", "first"):
        optimised = {" -O2" in entry["command"] for entry in entries(tmp_path, target)}
        assert optimised == {target != "first"}


def test_build_shared_libs_is_honoured(tmp_path):
    assert "STATIC_LIBRARY" in configure_parent(tmp_path, "-DBUILD_SHARED_LIBS=OFF")
    assert "SHARED_LIBRARY" in configure_parent(tmp_path, "-DBUILD_SHARED_LIBS=ON")
    assert "STATIC_LIBRARY" in configure_parent(tmp_path, "-DTBLOB_STATIC=ON")


@pytest.mark.parametrize(
    "option", ["-DCMAKE_CXX_FLAGS=-flto", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"]
)
def test_kernels_stay_out_of_link_time_optimisation(tmp_path, option):
    configure_parent(tmp_path, option)
    for target, is_kept_out in [("tblob_baseline", True), ("tblob_core", False)]:
        flags = entries(tmp_path, target)[0]["command"].split()
        last = [flag for flag in flags if flag.startswith(("-flto", "-fno-lto"))][-1]
        assert (last == "-fno-lto") == is_kept_out


def test_an_old_dlpack_is_named_and_a_new_one_is_then_found(tmp_path):
    (tmp_path / "old/include/dlpack").mkdir(parents=True)
    (tmp_path / "old/include/dlpack/dlpack.h").write_text("#define DLPACK_VERSION 60\n")
    shutil.copytree(dlpack_header().parent, tmp_path / "new/include/dlpack")
    command = ["cmake", "-S", ROOT, "-B", tmp_path / "build", *QUICK]
    hidden = ["-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF", "-DTBLOB_FETCH=OFF"]
    old = [*command, *hidden, f"-DCMAKE_PREFIX_PATH={tmp_path}/old"]
    for options in ([], [f"-DTBLOB_DLPACK_INCLUDE_DIR={tmp_path}/old/include"]):
        done = subprocess.run([*old, *options], capture_output=True, text=True)
        assert done.returncode != 0 and "needs dlpack 1.1 or later" in done.stderr

    run(*command, "-DTBLOB_FETCH=ON", f"-DCMAKE_PREFIX_PATH={tmp_path}/old;{tmp_path}/new")
    found = f"TBLOB_DLPACK_INCLUDE_DIR:PATH={tmp_path}/new/include"
    assert found in (tmp_path / "build/CMakeCache.txt").read_text()
