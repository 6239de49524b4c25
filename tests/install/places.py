"""Where things are, and how to run a tool."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build/release"
EXAMPLES = ROOT / "docs/examples"
# Builds from source are about packaging, so they leave out the upper instruction sets, and compile
# files together.
QUICK = ["-DTBLOB_ISAS=", "-DCMAKE_UNITY_BUILD=ON", f"-DTBLOB_DEPS_DIR={ROOT}/build/deps"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def dlpack_header():
    """The one that the library was built with."""
    folders = re.findall(r"-isystem (\S+)", (BUILD / "compile_commands.json").read_text())
    headers = (Path(folder, "dlpack/dlpack.h") for folder in [*folders, "/usr/include"])
    return next(header for header in headers if header.exists())
