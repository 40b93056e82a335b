"""From the text that facts hold back to syntax trees."""

from __future__ import annotations

import ast
import functools
import warnings
from collections.abc import Iterator

from .facts import Assignment, Binding, TypeStatement
from .syntax import dotted_parts


@functools.lru_cache(maxsize=512)  # trees are large, and few are wanted again much later
def parse(text: str) -> ast.expr:
    """An expression's tree, which callers share and must not change; `...` if it isn't one."""
    if text.isidentifier() and text not in ("None", "True", "False"):  # the commonest case
        return ast.Name(text)
    try:
        tree = _parse_quietly(f"[{text}\n]")  # in brackets it may span lines, or be starred
    except (SyntaxError, ValueError, RecursionError):
        return ast.Constant(...)
    if not isinstance(tree, ast.List) or not tree.elts:
        return ast.Constant(...)
    if len(tree.elts) > 1 or text.rstrip().endswith(","):
        return ast.Tuple(tree.elts)
    return tree.elts[0]


def _parse_quietly(text: str) -> ast.expr:
    if "\\" not in text:  # nothing to warn of, and catching warnings is slow
        return ast.parse(text, mode="eval").body
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text, mode="eval").body


def parse_optional(text: str | None) -> ast.expr | None:
    return None if text is None else parse(text)


def expression_of(binding: Binding) -> ast.expr | None:
    """What the statement assigns to the name, if one expression says."""
    if not isinstance(binding, (Assignment, TypeStatement)) or binding.expression is None:
        return None
    node = parse(binding.expression)
    if isinstance(binding, Assignment) and binding.position is not None:
        return ast.Subscript(node, ast.Constant(binding.position))
    return node


def call_of(binding: Binding) -> ast.Call | None:
    """The call whose result the statement assigns."""
    node = expression_of(binding)
    return node if isinstance(node, ast.Call) else None


def unquoted(annotation: ast.expr) -> ast.expr | None:
    """What an annotation says inside any quotes. None if that is prose, not a type."""
    while isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        annotation = parse(annotation.value.strip())
        if isinstance(annotation, ast.Constant) and annotation.value is ...:
            return None
    return annotation


def names_in(annotation: ast.AST) -> Iterator[ast.expr]:
    """Each name and dotted name in an annotation, in the order written, quoted or not."""
    node = unquoted(annotation) if isinstance(annotation, ast.expr) else annotation
    if node is None:
        return
    if isinstance(node, ast.expr) and dotted_parts(node):
        yield node
        return
    for child in ast.iter_child_nodes(node):
        yield from names_in(child)
