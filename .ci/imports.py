"""Fails if the source files of a crate import each other in a circle, or import one of our modules with `*`.

An import counts against the file that defines the name, however many `pub use` lines it goes through.
"""

import graphlib
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ModulePath = tuple[str, ...]

COMMENT_OR_LITERAL = re.compile(r'//[^\n]*|r(#+)".*?"\1|\'(?:\\.|")\'|"(?:\\.|[^"\\])*"', re.DOTALL)
TESTS = re.compile(r"^#\[(cfg\(test\)\]\nmod \w+ \{|test\]).*", re.DOTALL | re.MULTILINE)
USE = re.compile(r"\b(pub(?:\([^)]*\))?\s+)?use\s+([^;<]+);")
QUALIFIED_NAME = re.compile(r"(?<![:\w.])\w+(?:::\w+)+")


@dataclass
class Module:
    """One source file."""

    file: Path
    names: dict[str, ModulePath] = field(default_factory=dict)
    """Each name that a `use` line brings in, with the path as it is written."""
    used: list[ModulePath] = field(default_factory=list)
    """The paths that its own code needs."""


def use_tree(text: str) -> Iterator[tuple[str, ModulePath]]:
    """The name and path of each leaf of a tree such as `a::{b, c::{d as e}}`."""
    prefixes: list[list[str]] = [[]]
    path: list[str] = []
    alias = ""
    for token in [*re.findall(r"as\s+\w+|\w+|[{},*]", text), ","]:
        if token == "{":
            prefixes.append(prefixes[-1] + path)
            path = []
        elif token in ",}":
            if path:
                whole = prefixes[-1] + ([] if path == ["self"] else path)
                yield alias or whole[-1], tuple(whole)
            path, alias = [], ""
            if token == "}":
                prefixes.pop()
        elif re.match(r"as\s", token):
            alias = token.split()[1]
        else:
            path.append(token)


def read_module(file: Path) -> Module:
    code = COMMENT_OR_LITERAL.sub("", TESTS.sub("", file.read_text()))
    body = re.sub(r"\bmod \w+;", "", USE.sub("", code))
    words = set(re.findall(r"\w+", body))
    module = Module(file, used=[tuple(name.split("::")) for name in QUALIFIED_NAME.findall(body)])
    for visibility, tree in USE.findall(code):
        for name, path in use_tree(tree):
            module.names[name] = path
            if not visibility or name in words or name == "*":
                module.used.append(path)
    return module


def resolve(crate: dict[ModulePath, Module], start: ModulePath, path: ModulePath) -> ModulePath | None:
    """The module that defines what `path` names in the module `start`; none for another crate's."""
    here = start
    for position, segment in enumerate(path):
        imported = crate[here].names.get(segment)
        is_last = position == len(path) - 1
        if segment == "crate":
            here = ()
        elif segment == "super":
            here = here[:-1]
        elif (*here, segment) in crate and not (is_last and imported):
            here = (*here, segment)
        elif imported and imported[0] != segment:
            return resolve(crate, here, imported + path[position + 1 :])
        elif imported:
            return resolve(crate, (*here, segment), imported[1:]) if (*here, segment) in crate else None
        elif segment != "self":
            return here if position else None
    return here


def faults(root: Path) -> Iterator[str]:
    """What is wrong with the imports of the crate whose `lib.rs` or `main.rs` is `root`."""
    crate = {}
    for file in root.parent.rglob("*.rs"):
        parts = file.relative_to(root.parent).with_suffix("").parts
        if file == root:
            crate[parts[:-1]] = read_module(file)
        elif parts[0] not in ("bin", "main"):
            crate[parts[:-1] if parts[-1] == "mod" else parts] = read_module(file)

    imports: dict[Path, set[Path]] = {}
    for name, module in crate.items():
        imports[module.file] = set()
        for path in module.used:
            target = resolve(crate, name, path)
            is_of_module = path[-1] == "*" and path[-2].islower()
            if is_of_module and (target is not None or path[0].startswith("onediff")):
                yield f"{module.file}: name what is used of `{'::'.join(path)}`"
            elif target is not None and target != name:
                imports[module.file].add(crate[target].file)

    while True:
        try:
            graphlib.TopologicalSorter(imports).prepare()
            return
        except graphlib.CycleError as error:
            circle: list[Path] = error.args[1][::-1]
            yield "a circle of imports: " + " -> ".join(map(str, circle))
            imports[circle[0]].remove(circle[1])


def main() -> int:
    listed = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*src/lib.rs", "*src/*main.rs"]
    roots = [Path(line) for line in subprocess.check_output(listed, text=True).splitlines()]
    # A program beside a library is one file that uses it.
    roots = [root for root in roots if root.name == "lib.rs" or not root.with_name("lib.rs").exists()]
    found = [fault for root in roots for fault in faults(root)]
    print(*found, sep="\n", file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
