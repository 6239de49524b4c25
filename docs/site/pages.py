"""Writes the pages of the site for Doxygen: the manual, its examples and the Python reference.

Usage: pages.py FOLDER. The manual is written for GitHub, whose anchors and links Doxygen lacks.
"""

import re
import sys
from pathlib import Path

from python_reference import python_reference

ROOT = Path(__file__).parents[2]
LINK = re.compile(r"(?<!!)\[([^\]]+)\]\((?!http)([^)#]*)#?([^)]*)\)")

REFERENCE = """# Reference

| Language | Start at |
|---|---|
| C | <a href="modules.html">The functions by topic</a>, and tblob_dlpack.h |
| C++ | tblob::Tensor, tblob::Expr, tblob::Variable, tblob::Graph, tblob::Blob, and \
<a href="namespacetblob.html">the functions</a> |
| Python | [The package](python-reference.md) |
"""


def label(page: str, heading: str = "") -> str:
    """Doxygen's name for a page, or for a heading whose anchor on GitHub is `heading`."""
    name = "manual-" + Path(page).name.removesuffix(".md").replace(".", "-")
    return f"{name}-{heading}" if heading else name


def convert_prose(page: str, text: str) -> str:
    def heading(found: re.Match[str]) -> str:
        anchor = re.sub(r"[^\w -]", "", found[2]).lower().replace(" ", "-")
        name = label(page, anchor if len(found[1]) > 1 else "")
        return f"{found[1]} {found[2].replace('`', '')} {{#{name}}}"

    text = re.sub(r"^(#+) (.*)", heading, text, flags=re.MULTILINE)
    text = re.sub(r"!\[(.*)\]\((.*)\)", r'<img src="\2" alt="\1">', text)
    text = LINK.sub(lambda link: f"[{link[1]}](@ref {label(link[2] or page, link[3])})", text)
    # Doxygen ends a span of code at an apostrophe, unless it has two backticks.
    return re.sub(r"`[^`]+`", lambda code: f"`{code[0]}`" if "'" in code[0] else code[0], text)


def convert(page: str, text: str) -> str:
    parts = re.split(r"^```(\w*)\n(.*?)^```", text, flags=re.DOTALL | re.MULTILINE)
    suffixes = {"c": "c", "cpp": "cpp", "python": "py"}
    parts[::3] = [convert_prose(page, prose) for prose in parts[::3]]
    parts[1::3] = [f"~~~~{{.{suffixes.get(name, 'unparsed')}}}\n" for name in parts[1::3]]
    parts[2::3] = [f"{code}~~~~" for code in parts[2::3]]
    return "".join(parts)


def examples() -> str:
    names = sorted(path.name for path in (ROOT / "docs/examples").rglob("*.*"))
    names.remove("CMakeLists.txt")
    listed = "".join(f"- @subpage {label(name)}\n" for name in names)
    pages = "".join(f"/** @page {label(name)} {name}\n@include {name} */\n" for name in names)
    return f"/** @page examples Examples\n{listed}*/\n{pages}"


def main(folder: Path) -> None:
    readme = (ROOT / "README.md").read_text()
    pages = {"README.md": readme}
    for path in re.findall(r"^\| \[.*?\]\((.*?)\)", readme, re.MULTILINE):
        pages[Path(path).name] = (ROOT / path).read_text()
    pages |= {"reference.md": REFERENCE, "python-reference.md": python_reference()}
    pages["README.md"] += "| [Reference](reference.md) | Every name in C, C++ and Python |\n"
    folder.mkdir(parents=True)
    # The numbers keep the README's order.
    for number, (name, text) in enumerate(pages.items()):
        (folder / f"{number:02}-{name}").write_text(convert(name, text))
    (folder / "examples.dox").write_text(examples())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
