"""Adding settings to a file that the user wrote."""

import textwrap
import tomllib

import pytest

from apicompat.project.settings_file import with_settings
from apicompat.system.errors import ApicompatError

SETTINGS = {"packages": ["pkg"], "optional": ["pkg.plot"]}
FILES = {
    "empty": "",
    "tools here and there": """
        [tool.ruff]
        line-length = 100

        # How it is built
        [build-system]
        requires = []

        [[tool.mypy.overrides]]
        module = "x"
    """,
    "a table among others": """
        [tool.apicompat]  # mine
        exclude = ["pkg.old"]  # why

        # How it is built
        [build-system]
        requires = []
    """,
    "only a subtable": """
        [tool.apicompat.severity]
        default-changed = "breaking"
    """,
    "an inline table": """
        [tool]
        apicompat = { exclude = ["pkg.old"] }
    """,
    "inline tools": "tool = { other = { key = 1 } }",
    "dotted keys": """
        tool.apicompat.exclude = ["pkg.old"]
        after = 1
    """,
    "another tool's dotted keys": """
        tool.other.key = 1
        after = 1
    """,
}


def edit(text, encoding="utf-8"):
    data = with_settings(text.encode(encoding), SETTINGS, {"pkg.plot": "needs a GPU"}, "f.toml")
    return data.decode()


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(char in rest for char in part)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", FILES)
def test_the_settings_are_added_and_nothing_is_lost(name, line_end):
    before = textwrap.dedent(FILES[name]).replace("\n", line_end)
    after = edit(before)
    assert SETTINGS.items() <= tomllib.loads(after)["tool"]["apicompat"].items()
    assert is_subsequence(before, after)
    assert "# needs a GPU" in after
    if "\r\n" in before:
        assert after.count("\n") == after.count("\r\n")


@pytest.mark.parametrize("name", ["tools here and there", "a table among others"])
def test_a_comment_stays_with_its_table(name):
    assert "# How it is built\n[build-system]" in edit(textwrap.dedent(FILES[name]))


def test_a_key_that_is_there_is_not_changed():
    assert with_settings(b"tool.apicompat.packages = []", {"packages": ["pkg"]}, {}, "f") is None


@pytest.mark.parametrize(("text", "encoding"), [("tool = 3", "utf-8"), ("[project]", "utf-16")])
def test_a_file_that_cannot_be_edited_is_refused_with_what_to_add(text, encoding):
    with pytest.raises(ApicompatError, match=r'by hand: packages = \["pkg"\]'):
        edit(text, encoding)
