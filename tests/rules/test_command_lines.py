"""Edits of a command line that argparse makes. The real parsers are given each example."""

import sys

import pytest

import apicompat
from apicompat.sides.verdicts import compare
from tests.support.projects import Project

pytestmark = pytest.mark.xdist_group("command_lines")

SOURCE = """
import argparse, os
def main(words=None):
    p = argparse.ArgumentParser()
    add, group, verbs = p.add_argument, p.add_mutually_exclusive_group, p.add_subparsers
    {}
    p.parse_args(words)
"""
BOTH = "g.add_argument('-a'); g.add_argument('-b')"
OK, UNSURE = "extended", "undecided"
# Before, after, and the worst finding: its rule, or the example of a break.
EDITS = [
    ("add('--port', '-p')", "add('--port')", "-p VALUE"),
    ("add('--port')", "add('--port', required=True)", ""),
    ("add('--color')", "add('--colors')", UNSURE),
    ("add('--color')", "add('--colors'); p.allow_abbrev = False", "--color VALUE"),
    ("add('--x', help=argparse.SUPPRESS)", "pass", UNSURE),
    ("add('--x')", "add('--x', help=argparse.SUPPRESS)", OK),
    ("pass", "p = argparse.ArgumentParser(add_help=False)", "--help"),
    ("add('--x', action=argparse.BooleanOptionalAction)", "add('--x', action='store_true')", "--no-x"),
    ("add('--x', action='store_true')", "add('--x', action=argparse.BooleanOptionalAction)", OK),
    ("add('--x', action='store_true')", "add('--x')", "--x"),
    ("add('--x', action='store_true')", "add('--x', nargs='?')", OK),
    ("add('--x', action='store_true'); add('a')", "add('--x', nargs='?'); add('a')", "--x VALUE"),
    ("add('--x')", "add('--x', nargs='?')", OK),
    ("add('--x', nargs='?')", "add('--x')", "--x"),
    ("add('--x')", "add('--x', nargs='+')", OK),
    ("add('--x', nargs='+')", "add('--x', nargs='*')", OK),
    ("add('--x', nargs='*')", "add('--x', nargs='+')", "--x"),
    ("add('--x', nargs='+')", "add('--x')", "--x VALUE VALUE"),
    ("add('--x', nargs=2)", "add('--x', nargs=3)", "--x VALUE VALUE"),
    ("add('--x', nargs=argparse.REMAINDER)", "add('--x', nargs='*')", "--x VALUE -x"),
    ("add('--x', action='append')", "add('--x')", UNSURE),
    ("add('--x', choices=['a', 'b'])", "add('--x', choices=['a'])", "--x b"),
    ("add('--x', choices=['a', 'b'])", "add('--x', choices=os.listdir())", UNSURE),
    ("add('--x', type=int, choices=range(9))", "add('--x', type=int, choices=range(8))", "--x 8"),
    ("add('a')", "add('b', nargs='?'); add('a')", OK),
    ("add('a'); add('b')", "add('a', nargs=2)", OK),
    ("add('a', nargs='+')", "add('a', nargs='*')", OK),
    ("add('a', nargs='*')", "add('a', nargs='+')", ""),
    ("add('a', nargs='*')", "add('a', nargs='?')", "VALUE VALUE"),
    ("add('a', nargs='+')", "add('a'); add('b', nargs='*')", OK),
    ("add('a', choices=['x', 'y'])", "add('a', choices=['x'])", "y"),
    ("add('a'); add('b', nargs='...')", "add('a'); add('b', nargs='*')", "VALUE VALUE --other"),
    ("add('a', choices=['run'])", "verbs(dest='a', required=True).add_parser('run')", UNSURE),
    ("verbs().add_parser('run', aliases=['r'])", "verbs().add_parser('run')", "r"),
    ("verbs().add_parser('run')", "verbs().add_parser('go', aliases=['run'])", OK),
    ("verbs().add_parser('run').add_argument('-x')", "verbs().add_parser('go', aliases=['run'])", "run -x VALUE"),
    ("verbs().add_parser('run')", "verbs(dest='v').required = True", "run"),
    ("verbs().add_parser('run')", "verbs(dest='v', required=True).add_parser('run')", ""),
    ("add('-v'); verbs(dest='v', required=True).add_parser('run')", "verbs().add_parser('run').add_argument('-v')", "-v VALUE run"),
    ("add('-k', required=True); verbs().add_parser('run').add_argument('-x')", "add('-k', required=True); verbs().add_parser('run')", "-k VALUE run -x VALUE"),
    ("add('-a'); add('-b')", f"g = group(); {BOTH}", "-a VALUE -b VALUE"),
    (f"g = group(); {BOTH}", "add('-a'); add('-b')", OK),
    ("add('-a')", f"g = group(); {BOTH}", OK),
    (f"g = group(); {BOTH}", f"g = group(required=True); {BOTH}", ""),
    ("add('-a', required=True)", f"g = group(required=True); {BOTH}", OK),
    (f"g = group(required=True); {BOTH}; add('-c')", f"g = group(required=True); {BOTH}", "-a VALUE -c VALUE"),
    ("add('-x')", "os.register(p)", UNSURE),
    ("add('-x')", "add('-x') if os.name == 'nt' else 0", UNSURE),
    ("add('-x')", "return", UNSURE),
]  # fmt: skip


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    """By the edit's number. They are one project's, so that one probe serves them all."""
    project = Project(tmp_path_factory.mktemp("edits") / "project")
    scripts = "".join(f'{number} = "pkg._{number}:main"\n' for number in range(len(EDITS)))
    project.write(
        {"pyproject.toml": project.read("pyproject.toml") + "[project.scripts]\n" + scripts}
    )
    project.module("")
    apis = []
    for side in (0, 1):
        for number, edit in enumerate(EDITS):
            project.module(SOURCE.format(edit[side]), f"_{number}")
        apis.append(
            apicompat.snapshot(config=project.root / "pyproject.toml", python=sys.executable)
        )
    found = {}
    for each in compare(*apis):
        found.setdefault(int(each.subject.names[0].split()[0]), []).append(each)
    return found


def works(lines, words):
    names = {}
    exec(SOURCE.format(lines), names)
    try:
        names["main"](words)
    except SystemExit as ending:
        return ending.code == 0
    return True


@pytest.mark.parametrize("number", range(len(EDITS)))
def test_an_edit(findings, number):
    old, new, expected = EDITS[number]
    if expected in (OK, UNSURE):
        assert findings[number][0].rule == f"command-line-{expected}"
        return
    examples = [each.example.split()[1:] for each in findings[number] if each.example]
    assert expected.split() in examples
    for words in examples:
        assert works(old, words)
        assert not works(new, words)
