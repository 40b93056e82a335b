"""Which edits the API can't depend on, and where they move each definition."""

import textwrap

import pytest

from apicompat.probe.edits import is_harmless, kinds_in
from apicompat.source.extraction import extract

SOURCE = textwrap.dedent('''\
    TABLE = []

    def factory():
        return 1

    @decorator
    def idle(a, *args, **kwargs):
        """Words."""
        total = a + 1
        return other(*args, **kwargs)

    class Client:
        def __init__(self):
            size = 1
            self.size = size

    def last(): ...
''')
LINES_RUN = {3}


def judge(old, new):
    assert old in SOURCE
    kinds = kinds_in(compile(SOURCE, "", "exec"))
    return is_harmless(extract(SOURCE), kinds, LINES_RUN, SOURCE.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a + 1", "a + 2"),
        ("total = a + 1", "items = []\n    items.append(a)"),
        ("total = a + 1", "total = [lambda: (yield)]"),
        ("TABLE = []", "# A comment.\n\nTABLE = []\n# Another."),
        ("    return 1", "    # A comment.\n    return 1"),
        ("self.size = size", "self.size = size\n        print(size)"),
    ],
)
def test_an_edit_to_an_idle_body_or_a_comment_is_harmless(old, new):
    assert judge(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("return 1", "return 2"),
        ("TABLE = []", "TABLE = [1]"),
        ("@decorator", "@decorator(1)"),
        ("idle(a,", "idle(b,"),
        ("Words.", "Other words."),
        ("Words.", "Words.\n    # More.\n    "),
        ("def last(): ...", "def last(): 'Words.'"),
        ("def last(): ...", "async def last(): ..."),
        ("def last(): ...", "def last(): raise TypeError"),
        ("def last(): ...", "def last(): ...\ndef more(): ..."),
        ("total = a + 1", "yield a"),
        ("total = a + 1", "warnings.warn('old', DeprecationWarning)"),
        ("total = a + 1", "TABLE.append(a)"),
        ("total = a + 1", "global TABLE"),
        ("total = a + 1", "kwargs.pop('colour')"),
        ("total = a + 1", "globals()['made'] = a"),
        ("return other(", "return another("),
        ("size = 1", "size = super().size"),
        ("self.size = size", "self.length = size"),
        ("self.size = size", "self.size: int = size"),
    ],
)
def test_any_other_edit_is_in_doubt(old, new):
    assert not judge(old, new)


def test_an_error_that_only_the_compiler_finds_is_raised():
    with pytest.raises(SyntaxError):
        judge("total = a + 1", "await a")
