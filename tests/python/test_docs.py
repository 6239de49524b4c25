"""The manual's code is that of the examples, which run as tests, and its links lead somewhere."""

import ast
import graphlib
import re
from pathlib import Path

import abi
import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")])


def squeezed(code):
    return " ".join(code.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_c_code_comes_from_an_example_and_links_resolve(page):
    examples = [squeezed(path.read_text()) for path in (ROOT / "docs/examples").glob("*.c*")]
    text = page.read_text()
    for code in re.findall(r"```(?:c|cpp)\n(.*?)```", text, re.DOTALL):
        assert any(squeezed(code) in example for example in examples), code
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    for target in re.findall(r"\]\((?!http)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
    header = "".join(path.read_text() for path in (ROOT / "include/tblob").glob("*.h"))
    for name in re.findall(r"`((?:tb|TB)_\w+)[`(]", text):
        assert re.search(rf"\b{name}\b", header), name


def test_every_operation_is_listed():
    text = (ROOT / "docs/operations.md").read_text()
    assert [name for name in abi.operations() if not re.search(rf"`{name}[`(]", text)] == []


def test_a_frozen_program_calls_every_released_function():
    baseline = (ROOT / "capi/abi/baseline.xml").read_text()
    frozen = "".join(path.read_text() for path in (ROOT / "capi/abi").glob("frozen*.c"))
    names = set(re.findall(r"name='TBLOB_[\d_]+(tb_\w+)'", baseline))
    assert len(names) > 150 and [name for name in names if f"{name}(" not in frozen] == []


def test_the_descriptor_includes_no_wrapper_of_the_c_abi():
    headers = [*(ROOT / "include/tblob").glob("*.hpp"), *(ROOT / "include/tblob/detail").iterdir()]
    assert {path.name for path in headers if '"tblob/handles/' in path.read_text()} == {"tblob.hpp"}


def test_each_layer_includes_only_those_before_it():
    layers = re.findall(
        r"^\| `src/(\w+)`", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE
    )
    assert sorted(layers) == sorted(path.name for path in (ROOT / "src").iterdir())
    for rank, layer in enumerate(layers):
        for path in (ROOT / "src" / layer).rglob("*.?pp"):
            included = re.findall(r'#include "(\w+)/', path.read_text())
            assert set(included) <= {"tblob", *layers[: rank + 1]}, path


def test_no_python_module_imports_one_that_imports_it():
    package = ROOT / "python"
    paths = {
        ".".join(path.relative_to(package).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (package / "tblob").rglob("*.py")
    }

    def imported(path):
        """Those under TYPE_CHECKING are not at the top level."""
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    is_module = f"{node.module}.{alias.name}" in {*paths, "tblob._tblob"}
                    yield f"{node.module}.{alias.name}" if is_module else node.module

    graph = {name: set(imported(path)) for name, path in paths.items()}
    assert list(graphlib.TopologicalSorter(graph).static_order()).index("tblob") > 30
