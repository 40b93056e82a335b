"""`apicompat docs`."""

import textwrap

import pytest

from apicompat.docs.defaults import contradiction
from tests.support.projects import Project

UNKNOWN, DEFAULT, OMITTED = (
    "documented-parameter-unknown",
    "documented-default-wrong",
    "parameter-undocumented",
)
# A signature, a docstring (`;;` is a line break), and the rules that fire.
DOCSTRINGS = [
    ("a, b", "Args:;;    a: One.;;    c (int): Two.", [UNKNOWN, OMITTED]),
    (
        "a, b",
        "Parameters;;----------;;a, c : int;;    Both.;;;;Returns;;-------;;r : int;;    Sum.",
        [UNKNOWN, OMITTED],
    ),
    ("a, b", ":param int a: One.;;:param c: Two.;;:returns: Sum.", [UNKNOWN, OMITTED]),
    ("seed=1", "Args:;;    seed (`int`, *optional*, defaults to `0`):;;        Seed.", [DEFAULT]),
    ("a=1", "Parameters;;----------;;a : int, default 2;;    One.", [DEFAULT]),
    ("a", ":param a: One. Defaults to ``None``.", [DEFAULT]),
    ("url='x:y'", 'Args:;;    url (`str`, defaults to `"a:b"`): Where.', [DEFAULT]),
    (
        "a, b, c=1",
        "Args:;;    a: One that;;  runs on.;;    b: Two.;;    c: Defaults to 2.",
        [DEFAULT],
    ),
    ("a", "Args:;;    a (`<fill_type>`): [TODO]", ["docstring-placeholder"] * 2),
    ("a, b", "Args:;;    the first and the second", ["docstring-unparsed"]),
    # None of these is a finding.
    ("a=None", "Args:;;    a: Defaults to 10.", []),
    ("a=0.001, b='x'", 'Args:;;    a: Defaults to `1e-3`.;;    b: Default: "x".', []),
    ("a, **kwargs", "Args:;;    a: One.;;    name: Passed on.", []),
    ("a", "Args:;;    a: One.;;;;    Returns:;;        total: Sum.", []),
    (
        "a",
        "Args:;;    a: One.;;    Note: see;;    https://example.com;;;;Raises:;;    error: Never.",
        [],
    ),
    ("a", "Args:;;    a: Options:;;        depth: How deep. Defaults to 3.", []),
    ("a=os.environ.get('A', 'y')", "Args:;;    a: Defaults to 'x'.", []),
    ("*a, **k", r":param \*a: Values.;;:param \*\*k: Options.", []),
    ("a", "Finds `[TODO]` marks in a list[TODO]. TODO(someone): make it faster.", []),
    ("a", "Args:;;    None", []),
]


@pytest.fixture(scope="module")
def fired(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("docs") / "project")
    functions = [
        f'def f{index}({signature}):\n    r"""Summary.\n\n{textwrap.indent(text.replace(";;", chr(10)), "    ")}\n    """\n'
        for index, (signature, text, _) in enumerate(DOCSTRINGS)
    ]
    project.module("import os\n" + "".join(functions))
    return project.findings("docs")


@pytest.mark.parametrize("index", range(len(DOCSTRINGS)))
def test_docstrings(fired, index):
    assert [rule for rule, path in fired if path == f"pkg.f{index}"] == DOCSTRINGS[index][2]


@pytest.mark.parametrize(
    ("text", "actual", "stated"),
    [
        ('Will default to :obj:`"a"`.', "'b'", '"a"'),
        ("Size (default: 3).", "4", "3"),
        ("Strict. ``False`` by default.", "True", "False"),
        ("One of 'a' and 'b'. Default is ``a``.", "'b'", "a"),
        ("Defaults to `width`.", "'b'", None),
        ("Defaults to 10 minutes.", "600", None),
        ("Defaults to 1 if wide, else 2.", "2", None),
        ("If wide, defaults to 1.", "2", None),
        ("Defaults to [1, 2].", "(1, 2)", None),
        ("Defaults to 1.", "(1, 1)", None),
        ("Defaults to 1,000.", "1000", None),
    ],
)
def test_stated_defaults(text, actual, stated):
    assert contradiction(text, actual) == stated


def test_classes_inheritance_and_places(project):
    project.module("from ._impl import Base, Child, Stale, bare")
    project.module(
        '''
        class Base:
            """Base.

            Args:
                size: A parameter.
                area: An attribute.
            """
            def __init__(self, size): self.area = size
            def run(self, a):
                """:param a: One."""
        class Child(Base):
            def __init__(self, other): ...
            def run(self, b): ...
            def copied(self): ...
            copied.__doc__ = Base.run.__doc__
        class Stale:
            def __init__(self):
                """Make one.

                Args:
                    mode: Gone.
                """
        def bare(): ...
        ''',
        "_impl",
    )
    findings = project.report("docs")["findings"]
    assert [(each["rule"], each["path"], each["file"], each["line"]) for each in findings] == [
        (UNKNOWN, "pkg.Stale", "src/pkg/_impl.py", 21),
        ("docstring-missing", "pkg.bare", "src/pkg/_impl.py", 23),
    ]


def test_markers_hide_objects_from_the_docs_and_not_from_the_goldens(project):
    project.module('''
        def _mark(name):
            def mark(thing):
                setattr(getattr(thing, "fget", getattr(thing, "__func__", thing)), "_tf_docs_" + name, None)
                return thing
            return mark
        @_mark("do_not_document")
        class Hidden:
            def inside(self): ...
        def meta():
            """[TODO] :meta private:"""
        class Base:
            """Base."""
            @_mark("do_not_document")
            @property
            def once(self): ...
            @_mark("do_not_doc_inheritable")
            @classmethod
            def never(cls): ...
            @_mark("tools_for_subclass_implementers")
            def hook(self): ...
            @_mark("tools_for_subclass_implementers")
            def again(self): ...
        class Child(Base):
            @property
            def once(self): ...
            @classmethod
            def never(cls): ...
            def hook(self): ...
            @_mark("doc_in_current_and_subclasses")
            def again(self): ...
    ''')
    assert [path for _, path in project.findings("docs", code=0)] == [
        "pkg.Base.again",
        "pkg.Base.hook",
        "pkg.Child.again",
        "pkg.Child.once",
    ]
    assert "pkg.Hidden" in project.api().classes


@pytest.fixture
def documented(project):
    project.module('from .core import Client, fetch\ndef extra():\n    "Doc."')
    project.module(
        'def fetch():\n    "Doc."\nclass Client(dict):\n    "Doc."\n    def __init__(self): self.size = 1',
        "core",
    )
    project.module('def unlisted():\n    "Doc."\ndef one():\n    "Doc."', "sub")
    return project


LISTINGS = {
    "a.rst": """
        .. currentmodule:: pkg

        .. autosummary::
           :toctree: _autosummary

           ~core.fetch
           ghost
           sub.one

        .. autoclass:: Client
           :members: size,
              keys

           .. automethod:: get

        .. py:data:: A_SETTING

        .. code-block:: rst

           .. autofunction:: only_an_example
    """,
    "b.md": """
        ::: pkg.fetch
        ::: pkg.Client
            options:
              members: [size]
        ```
        ::: pkg.only_an_example
        ```
        ::: pkg.ghost
    """,
    "c.md": """
        [[autodoc]] fetch

        [[autodoc]] Client
            - all
            - size
        <!-- [[autodoc]] only_an_example -->
        [[autodoc]] ghost
    """,
}


@pytest.mark.parametrize("name", LISTINGS)
def test_a_listing_is_checked_in_both_directions(documented, name):
    text = textwrap.dedent(LISTINGS[name]).lstrip("\n")
    documented.write({f"docs/{name}": b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()})
    ghost, extra = documented.report("docs", "--listing", "docs")["findings"]
    line = text.count("\n", 0, text.index("ghost")) + 1
    assert (ghost["rule"], ghost["path"], ghost["file"], ghost["line"]) == (
        "listing-entry-unresolved",
        "pkg.ghost",
        f"docs/{name}",
        line,
    )
    assert (extra["rule"], extra["path"]) == ("listing-entry-missing", "pkg.extra")


def test_automodule_and_the_printed_listing(documented):
    documented.write(
        {
            "api.rst": documented.run("docs", "--print-listing", "pkg").stdout
            + ".. automodule:: pkg.sub\n   :members:\n"
        }
    )
    assert "   Client\n" in documented.read("api.rst")
    documented.configure('listing = "api.rst"')
    assert documented.findings("docs", code=0) == []
    assert "not a public module" in documented.error("docs", "--print-listing", "pkg.nope")


def test_a_listing_imports_nothing_outside_the_package(documented):
    documented.write(
        {
            "src/_evil.py": "open('imported', 'w')",
            "src/pkg/__main__.py": "open('imported', 'w')",
            "api.md": "::: _evil.x\n::: pkg.__main__.x",
        }
    )
    assert len(documented.findings("docs", "--listing", "api.md")) == 2
    assert not (documented.root / "imported").exists()


def test_a_listing_that_lists_nothing_is_an_error(documented):
    documented.write({"api.rst": "Changes\n=======\n"})
    assert "has no Sphinx" in documented.error("docs", "--listing", "api.rst")
    assert "doesn't exist" in documented.error("docs", "--listing", "nowhere")


def test_a_baseline_excuses_old_debts_only(project):
    debt = 'def f(a):\n    """:param b: Gone."""\n'
    project.module(debt)
    project.run("docs", code=1)
    project.run("docs", "--update-baseline")
    project.module("\n\n# moved down\n" + debt)
    assert project.findings("docs", code=0) == []
    project.module(debt.replace("Gone.", "Gone.\n    :param c: New."))
    assert project.findings("docs") == [(UNKNOWN, "pkg.f")]
    project.module("")
    assert "no longer occur" in project.run("docs").stdout


def test_policy_and_style(project):
    project.module('def bare(): ...\ndef f(a):\n    """:param b: Gone."""')
    project.configure('docstring-style = "google"\nseverity.docstring-missing = "error"')
    assert project.findings("docs") == [("docstring-missing", "pkg.bare")]
    project.configure(f'severity = {{ docstring-missing = "ignore", {UNKNOWN} = "warning" }}')
    assert project.findings("docs", code=0) == [(UNKNOWN, "pkg.f")]
