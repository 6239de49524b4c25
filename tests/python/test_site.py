"""The site that `make docs` has built."""

import functools
import html
import inspect
import re
from pathlib import Path

import pytest
import tblob

ROOT = Path(__file__).parents[2]
SITE = ROOT / "build/docs/html"


@functools.cache
def page(name):
    return (SITE / name).read_text()


def words(name):
    return html.unescape(re.sub(r"<[^>]*>", "", page(name)))


def entries(pattern):
    """The names that the pages list, each as a link or above its description."""
    text = "".join(page(path.name) for path in SITE.glob(pattern))
    return set(re.findall(r'class="mem(?:Templ)?ItemRight"[^>]*><(?:a [^>]*|b)>([^<]+)</', text))


def test_the_main_page_leads_to_every_page_of_the_manual():
    assert "tblob is a small tensor library" in words("index.html")
    for name in [*(path.stem for path in (ROOT / "docs").glob("*.md")), "CHANGELOG", "reference"]:
        assert f'href="manual-{name}.html"' in page("index.html")


def test_every_c_function_has_an_entry():
    headers = "".join(path.read_text() for path in (ROOT / "include/tblob").glob("*.h"))
    names = set(re.findall(r"^TB_API [^(]*?(tb_\w+)\(", headers, re.MULTILINE))
    assert len(names) > 150 and names - entries("group__*.html") - entries("*_8h.html") == set()


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("Tensor", "wrap operator[] reshape"),
        ("Expr", "run run_new explain"),
        ("Graph", "run format"),
        ("Variable", "record replace"),
        ("Blob", "get permute"),
        ("Reducible", "sum mean softmax cumsum"),
    ],
)
def test_the_cxx_classes_have_pages(name, members):
    assert set(members.split()) <= entries(f"classtblob_1_1{name}.html")


def test_the_cxx_functions_that_macros_define_have_entries():
    headers = "".join(path.read_text() for path in (ROOT / "include/tblob/handles").iterdir())
    names = set(
        re.findall(r"^(?:TBLOB_FUNCTION|TBLOB_REDUCTION|  X)\((\w+),", headers, re.MULTILINE)
    )
    assert len(names) > 80 and (names | {"operator+"}) - entries("namespacetblob.html") == set()


def test_every_python_name_has_an_entry():
    text = words("manual-python-reference.html")
    for name in (name for name in dir(tblob) if not name.startswith("_")):
        member = getattr(tblob, name)
        assert f"{name}(" in text if inspect.isroutine(member) else name in text
        if inspect.isclass(member):
            fields = [field for field in vars(member) if not field.startswith("_")]
            assert [field for field in fields if f"{name}.{field}" not in text] == []


def test_the_manuals_links_lead_somewhere_and_its_markup_is_read():
    for path in [SITE / "index.html", *SITE.glob("manual-*.html")]:
        text = page(path.name)
        for target, anchor in re.findall(
            r'(?:href|src)="(?!http|javascript)([^"#]+)#?(.*?)"', text
        ):
            assert (SITE / target).exists(), (path.name, target)
            assert not anchor or f'id="{anchor}"' in page(target), (path.name, anchor)
        assert re.findall(r"\]\(@ref.*|\|--.*|~~~~|\{#manual.*", text) == [], path.name
