"""The installed library, used from outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib

import cffi
import pytest
from places import BUILD, EXAMPLES, QUICK, ROOT, dlpack_header, run


def build_project(folder, text, *options):
    folder.mkdir(exist_ok=True)
    for name in ("first.c", "descriptor.cpp", "graph.cpp"):
        shutil.copy(EXAMPLES / name, folder)
    (folder / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.25)\n" + text)
    run("cmake", "-S", folder, "-B", folder / "build", *options)
    run("cmake", "--build", folder / "build", "-j", os.cpu_count())
    return folder / "build"


C_PROJECT = """
project(user C)
find_package(tblob 1 REQUIRED)
add_executable(first first.c)
target_link_libraries(first tblob::tblob)
"""


@pytest.fixture
def declarations(prefix):
    return run("cc", "-E", "-P", prefix / "include/tblob/tblob.h")


def test_the_library_is_small_and_names_no_build_folder(prefix, library):
    assert library.stat().st_size <= 5_000_000
    files = [path for path in prefix.rglob("*") if path.is_file()]
    assert [path for path in files if str(ROOT).encode() in path.read_bytes()] == []


def test_the_notices_are_installed(prefix):
    for package in ("highway", "dlpack"):
        (notice,) = (prefix / "share/doc/tblob/third_party" / package).iterdir()
        assert "Apache" in notice.read_text()


def test_cmake_package(prefix, tmp_path):
    cxx = """
enable_language(CXX)
add_executable(descriptor descriptor.cpp)
target_link_libraries(descriptor tblob::headers)
add_executable(graph graph.cpp)
target_link_libraries(graph tblob::tblob)
"""
    built = build_project(tmp_path, C_PROJECT + cxx, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert run(built / "first").startswith("[[[2.248")
    assert "kernel steps: 1" in run(built / "graph") + run(built / "descriptor")


def test_the_c_header_takes_the_oldest_dlpack(prefix, tmp_path):
    """Version 1.1 differs in having no typedef for the versioned struct. It has no package."""
    name = "DLManagedTensorVersioned"
    older = dlpack_header().read_text().replace(f"typedef struct {name}", f"struct {name}")
    older, found = re.subn(rf"}} {name};.*", "};\n#endif\n", older, flags=re.DOTALL)
    assert found == 1
    (tmp_path / "dlpack").mkdir()
    (tmp_path / "dlpack/dlpack.h").write_text(older)
    include = prefix / "include"
    checks = ["-std=c99", "-pedantic-errors", "-fsyntax-only", f"-I{tmp_path}", f"-I{include}"]
    run("cc", *checks, include / "tblob/tblob_dlpack.h")


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("header", ["tblob.hpp", "blob.hpp"])
def test_an_older_cxx_standard_gets_one_error(prefix, compiler, header):
    command = [compiler, "-std=c++17", "-fsyntax-only", f"-I{prefix}/include", "-x", "c++", "-"]
    program = f"#include <tblob/{header}>\n"
    errors = subprocess.run(command, input=program, capture_output=True, text=True).stderr
    assert errors.count("error:") == 1 and "need C++20" in errors


def test_the_headers_use_no_extension_of_gcc(prefix):
    texts = [path.read_text() for path in (prefix / "include/tblob").rglob("*.hpp")]
    assert re.findall(r"__builtin\w+|__attribute__|__int128|__typeof", "".join(texts)) == []


def test_pkg_config(library, tmp_path):
    environment = os.environ | {
        "PKG_CONFIG_PATH": str(library.parent / "pkgconfig"),
        "LD_LIBRARY_PATH": str(library.parent),
    }
    flags = run("pkg-config", "--cflags", "--libs", "tblob", env=environment).split()
    run("cc", "-std=c99", "-pedantic-errors", ROOT / "capi/abi/frozen.c", *flags, cwd=tmp_path)
    assert run(tmp_path / "a.out", env=environment) == ""


def test_archives(tmp_path):
    run("cpack", "-B", tmp_path, cwd=BUILD)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        assert any(name.endswith("include/tblob/tblob.h") for name in archive.getnames())
    package = next(tmp_path.glob("*.deb"))
    contents = run("dpkg-deb", "--contents", package)
    assert "libtblob.so.1" in contents and "doc/tblob/third_party/highway/" in contents
    assert "libgomp1" in run("dpkg-deb", "--field", package, "Depends")


@pytest.mark.rebuilds
def test_as_a_static_subproject_without_openmp(tmp_path):
    """FetchContent calls add_subdirectory, so this covers both."""
    project = f"""
project(user C CXX)
include(FetchContent)
FetchContent_Declare(tblob SOURCE_DIR "{ROOT}")
FetchContent_MakeAvailable(tblob)
if(TARGET unit_tests OR TARGET demo OR CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "tblob changed its parent")
endif()
add_executable(first first.c)
set_target_properties(first PROPERTIES UNITY_BUILD OFF) # its compile command is read below
target_link_libraries(first tblob::tblob)
"""
    options = [
        "-DTBLOB_STATIC=ON",
        "-DTBLOB_OPENMP=OFF",
        "-DTBLOB_INSTALL=ON",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
    ]
    # As if the system had DLPack, which is later removed.
    dlpack = shutil.copytree(dlpack_header().parent, tmp_path / "system/dlpack")
    options.append(f"-DTBLOB_DLPACK_INCLUDE_DIR={dlpack.parent}")
    built = build_project(tmp_path / "parent", project, *QUICK, *options)
    assert run(built / "first").startswith("[[[2.248")
    assert "omp" not in run("ldd", built / "first")
    command = re.search(
        r'"command": "([^\n]*first\.c)"', (built / "compile_commands.json").read_text()
    )[1]
    assert not re.search(r" -(f|W|O|std)", command)

    run("cmake", "--install", built, "--prefix", tmp_path / "static")
    user = build_project(tmp_path / "user", C_PROJECT, f"-DCMAKE_PREFIX_PATH={tmp_path}/static")
    assert run(user / "first").startswith("[[[2.248")

    shutil.rmtree(dlpack)
    optional = """
project(user C)
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
find_package(tblob QUIET)
if(tblob_FOUND OR TARGET tblob::tblob OR NOT tblob_CONSIDERED_CONFIGS)
  message(FATAL_ERROR "tblob was not turned down for its lack of DLPack")
endif()
"""
    build_project(tmp_path / "optional", optional, f"-DCMAKE_PREFIX_PATH={tmp_path}/static")


@pytest.mark.rebuilds
def test_a_wheel_built_from_a_git_url_with_the_oldest_tools(tmp_path):
    defines = [f"--config-settings=cmake.define.{option[2:]}" for option in QUICK]
    defines.append("--config-settings=cmake.build-type=None")  # not optimised, and so quicker
    oldest = tmp_path / "oldest.txt"
    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"]
    oldest.write_text("".join(f"{line.replace('>=', '==')}.*\n" for line in required))
    command = ["wheel", f"git+file://{ROOT}", "--build-constraint", oldest, *defines]
    run(sys.executable, "-m", "pip", *command, cwd=tmp_path)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--no-index", *tmp_path.glob("*.whl"))
    program = "import tblob; print((tblob.arange(3) * 2).tolist())"
    assert run(tmp_path / "venv/bin/python", "-c", program, cwd=tmp_path) == "[0, 2, 4]\n"


def test_cffi_parses_the_header(library, declarations):
    ffi = cffi.FFI()
    ffi.cdef(declarations)
    lib = ffi.dlopen(str(library))
    assert ffi.string(lib.tb_status_name(lib.TB_ERROR_SHAPE)) == b"TB_ERROR_SHAPE"


@pytest.mark.parametrize("language", ["py", "lua"])
def test_ffi_examples(language, library, declarations, tmp_path):
    source = shutil.copy(EXAMPLES / f"ffi/transpose.{language}", tmp_path)
    command = {"py": [sys.executable, source], "lua": ["luajit", source]}
    values, refusal = run(
        *command[language], library, input=declarations, cwd=tmp_path
    ).splitlines()
    assert values == "0 3 1 4 2 5"
    assert refusal.startswith("tb_copy: shape (2, 3) does not broadcast")
