"""The clients in Rust, Go and Java, against the installed library."""

import os
import re

import pytest
from places import EXAMPLES, ROOT, run

pytestmark = pytest.mark.clients


@pytest.fixture
def shell(library, tmp_path):
    environment = os.environ | {
        "PKG_CONFIG_PATH": str(library.parent / "pkgconfig"),
        "LD_LIBRARY_PATH": str(library.parent),
        "CGO_ENABLED": "1",
        "CC": "cc",
    }
    return lambda script: run("sh", "-ec", script, env=environment, cwd=tmp_path, timeout=600)


def commands_of_the_manual(source):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/ffi.md").read_text(), re.DOTALL)
    (block,) = [block for block in blocks if source in block]
    return block


def requests_with_the_wrong_answer(output):
    lines = {int(line.split(":")[0]): line for line in output.splitlines()}
    assert sorted(lines) == list(range(3, 500))
    answer = "{0}: 0 {0} 1; tb_copy: shape (2, {0}) does not broadcast"
    return [line for n, line in lines.items() if not line.startswith(answer.format(n))]


@pytest.mark.parametrize("source", ["client.rs", "client.go", "Client.java"])
def test_each_request_gets_its_result_and_its_message(shell, tmp_path, source):
    (tmp_path / source).write_text((EXAMPLES / "ffi" / source).read_text())
    assert requests_with_the_wrong_answer(shell(commands_of_the_manual(source))) == []


@pytest.mark.parametrize(
    ("source", "reading", "pause", "guard"),
    [
        ("client.go", "\treturn errors.New(C.Go", "runtime.Gosched()", r".*ockOSThread\(\)\n"),
        ("Client.java", "      return ((Memory", "Thread.sleep(1);", r"Thread\.cur.* : "),
    ],
)
def test_a_pause_before_the_message_is_read_does_no_harm(
    shell, tmp_path, source, reading, pause, guard
):
    paused = (EXAMPLES / "ffi" / source).read_text().replace(reading, f"{pause}\n{reading}")
    (tmp_path / source).write_text(paused)
    assert requests_with_the_wrong_answer(shell(commands_of_the_manual(source))) == []
    (tmp_path / source).write_text(re.sub(guard, "", paused))
    assert requests_with_the_wrong_answer(shell(commands_of_the_manual(source))) != []
