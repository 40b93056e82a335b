"""What the source of a package and of its tests says: its examples, its names and its strings."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from apicompat.model.paths import is_private, name_of
from apicompat.resolve.view import View
from apicompat.source.syntax import parse_module

_PROMPT = re.compile(r"^[ \t]*>>> ", re.MULTILINE)
_FENCE = re.compile(r"^ *```.*", re.MULTILINE)
_DEFINED = re.compile(r"\b(?:def|class) +(_\w+)")
_BOUND = re.compile(r"\b(_\w+)\b *(?::[^=\n]+)?=(?!=)|\b(?:import|as) +(_\w+)")
_IMPORTED = re.compile(r"^[ \t]*from +([\w.]+) +import +(\([^)]*\)|.*)", re.MULTILINE)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class Sources:
    code: Mapping[str, bytes]  # of the old modules, private ones too
    tests: Mapping[str, bytes]  # by their paths from the old project
    readmes: Mapping[str, bytes]  # the old ones, by name
    newer: Sequence[bytes]  # the new side's modules and tests


class Doctest(NamedTuple):
    module: str  # whose names its examples have. Empty for a README
    name: str
    text: str


def doctests_of(sources: Sources) -> Iterator[Doctest]:
    for module, source in sources.code.items():
        if b">>> " in source:
            yield from (
                Doctest(module, *each) for each in _docstrings(parse_module(source), module)
            )
    for name, text in zip(sources.readmes, _texts(sources.readmes.values()), strict=True):
        if _PROMPT.search(text):  # the end of a Markdown block is no part of an example's output
            yield Doctest("", name, _FENCE.sub("", text))


def _docstrings(node: ast.AST, name: str) -> Iterator[tuple[str, str]]:
    """Those with examples, each after the dotted name of what it describes."""
    if isinstance(node, (ast.Module, ast.ClassDef, *_FUNCTIONS)):
        name += "" if isinstance(node, ast.Module) else f".{node.name}"
        if _PROMPT.search(docstring := ast.get_docstring(node) or ""):
            yield name, docstring
    for child in () if isinstance(node, (ast.expr, *_FUNCTIONS)) else ast.iter_child_nodes(node):
        yield from _docstrings(child, name)


def with_lenient_imports(source: bytes, packages: Collection[str]) -> bytes:
    """A test file in which a name that can't be imported from the packages is left unbound.

    Then only the tests that use a name which has gone fail, and not all of the file's. Every other
    line stays where it is.
    """
    lines = source.splitlines(keepends=True)
    for node in parse_module(source).body:
        if not isinstance(node, ast.ImportFrom) or node.names[0].name == "*" or node.col_offset:
            continue
        if not node.level and (node.module or "").partition(".")[0] not in packages:
            continue
        each_name = (ast.ImportFrom(node.module, [each], node.level) for each in node.names)
        code = "".join(
            f"try: {ast.unparse(each)}\nexcept ImportError: pass\n" for each in each_name
        )
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        if lines[last][node.end_col_offset :].strip()[:1] in (b"", b"#"):
            lines[first : last + 1] = [f"exec({code!a})\n".encode(), *[b"\n"] * (last - first)]
    return b"".join(lines)


def _texts(sources: Iterable[bytes]) -> list[str]:
    return [each.decode("utf-8-sig", errors="replace").replace("\r\n", "\n") for each in sources]


def internal_names(sources: Sources, old: View, paths: Iterable[str]) -> Callable[[str], set[str]]:
    """For a file of tests: the words in it that would stand for something that is no API.

    `paths` are the public names of the old modules.
    """
    code = "\n".join(_texts(sources.code.values()))
    bound = {name for names in _BOUND.findall(code) for name in names}
    of_modules = {part for module in sources.code for part in module.split(".")}
    private = set(filter(is_private, {*_DEFINED.findall(code), *bound, *of_modules}))
    private -= {"_", *_DEFINED.findall("\n".join(_texts(sources.tests.values())))}
    public = {name for each in old.api.namespaces() for name in each.members}
    public.update(map(name_of, paths))

    @functools.cache
    def in_file(file: str) -> set[str]:
        names = set(private)
        for module, listed in _IMPORTED.findall(_texts([sources.tests.get(file, b"")])[0]):
            for name, alias in re.findall(r"(\w+)(?: +as +(\w+))?", re.sub("#.*", "", listed)):
                is_public = name in public or old.resolve(f"{module}.{name}")
                if module in sources.code and not is_public:
                    names.add(alias or name)
        return names - public

    return in_file


def spelling_test(sources: Sources) -> Callable[[str], bool]:
    """Whether a text is in the source of either side, as it is written or as a string's value."""
    old = [*sources.code.values(), *sources.tests.values(), *sources.readmes.values()]
    texts = _texts(dict.fromkeys([*old, *sources.newer]))
    strings_in = functools.cache(_strings_in)

    @functools.cache
    def is_spelled(text: str) -> bool:
        if any(text in each for each in texts):
            return True
        word = max(re.findall(r"[A-Za-z]+", text), key=len, default="")  # parsing all is slow
        likely = (each for each in texts if word in each)
        return any(text in string for each in likely for string in strings_in(each))

    return is_spelled


def _strings_in(source: str) -> list[str]:
    nodes = ast.walk(parse_module(source.encode()))
    values = [each.value for each in nodes if isinstance(each, ast.Constant)]
    texts = [each for each in values if isinstance(each, str)]
    return texts + [each.decode("latin-1") for each in values if isinstance(each, bytes)]
