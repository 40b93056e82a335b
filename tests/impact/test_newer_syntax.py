"""Files that were written for a newer Python than the one that reads them."""

import ast
import textwrap

import pytest

from apicompat.impact.codebase import UnreadableError, parse_caller


@pytest.mark.parametrize(
    "source",
    [
        "lazy import a.b as c, d\nhere",
        "lazy from a import (b,\n  c)\nhere",
        "type Pair[\n  T,\n] = tuple[T, here]",
        "def f[\n  T: int,  # why\n  *Ts = ()](a=here): ...",
        "class C[T = int](here): ...",
        'f"{a["key"]}" "more" f"""\n{\n  here!r:>{width}}\n"""',
        't"""text\n{f"{here}"}"""',
        "try: ...\nexcept A, B: here",
        "try: ...\nexcept* A, B: here",
        "[*a for a in b], {**a for a in b}, {*a for a in b}, f(*a for a in\n here)",
    ],
)
def test_each_name_stays_on_its_line(source):
    tree = parse_caller(f"{textwrap.dedent(source)}\nlast\n")
    lines = {node.id: node.lineno for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert lines["here"] == source[: source.index("here")].count("\n") + 1
    assert lines["last"] == source.count("\n") + 2


def test_what_no_python_can_parse_gets_pythons_own_message():
    with pytest.raises(UnreadableError, match=r"Missing parentheses .*line 2"):
        parse_caller("import a\nprint 'hello'")
