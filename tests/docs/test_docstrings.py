"""Docstrings against the real objects."""

import re
import textwrap

import pytest

from apicompat.docs.docstrings import placeholders_in
from tests.support.projects import Project

pytestmark = pytest.mark.xdist_group("docstrings")

UNKNOWN = "documented-parameter-unknown"
DEFAULT = "documented-default-wrong"
OMITTED = "parameter-undocumented"

# A function, and the rules that its docstring fires.
CASES = [
    (
        '''
        def google_style(a, b):
            """Summary.

            Args:
                a: One.
                c (int): Two.
            """
        ''',
        [UNKNOWN, OMITTED],
    ),
    (
        '''
        def numpy_style(a, b):
            """Summary.

            Parameters
            ----------
            a, c : int
                Both.

            Returns
            -------
            r : int
                Sum.
            """
        ''',
        [UNKNOWN, OMITTED],
    ),
    (
        '''
        def sphinx_style(a, b):
            """Summary.

            :param int a: One.
            :param c: Two.
            :returns: Sum.
            """
        ''',
        [UNKNOWN, OMITTED],
    ),
    (
        '''
        def hugging_face_default(seed=1):
            """Summary.

            Args:
                seed (`int`, *optional*, defaults to `0`):
                    Seed.
            """
        ''',
        [DEFAULT],
    ),
    (
        '''
        def numpy_default(a=1):
            """Summary.

            Parameters
            ----------
            a : int, default 2
                One.
            """
        ''',
        [DEFAULT],
    ),
    (
        '''
        def default_of_a_required_parameter(a):
            """Summary.

            :param a: One. Defaults to ``None``.
            """
        ''',
        [DEFAULT],
    ),
    (
        '''
        def colon_in_backticks(url='x:y'):
            """Summary.

            Args:
                url (`str`, defaults to `"a:b"`): Where.
            """
        ''',
        [DEFAULT],
    ),
    (
        '''
        def under_indented_line(a, b, c=1):
            """Summary.

            Args:
                a: One that
              runs on.
                b: Two.
                c: Defaults to 2.
            """
        ''',
        [DEFAULT],
    ),
    (
        '''
        def placeholders(a):
            """Summary.

            Args:
                a (`<fill_type>`): [TODO]
            """
        ''',
        ["docstring-placeholder", "docstring-placeholder"],
    ),
    (
        '''
        def prose_for_entries(a, b):
            """Summary.

            Args:
                the first and the second
            """
        ''',
        ["docstring-unparsed"],
    ),
    (
        '''
        def only_args(*codes):
            """:param control_values: What to send."""
        ''',
        [UNKNOWN],
    ),
    # None of these is a finding.
    (
        '''
        def header_in_a_sentence(a):
            """The table shows what comes of the above
            parameters:

            * default_rank: The usual.
            """
        ''',
        [],
    ),
    (
        '''
        def amended_at_run_time(a):
            """:param a: One."""
        amended_at_run_time.__doc__ += "\\n:param b: Copied from elsewhere."
        ''',
        [],
    ),
    (
        '''
        def deprecated_name(a):
            """:param a: One.
            :param b: Deprecated; use `a`.
            """
        ''',
        [],
    ),
    (
        '''
        def positions_of_args(*args):
            """Summary.

            :param start: The first.
            :param stop: The second.
            """
        ''',
        [],
    ),
    (
        '''
        def sections_in_examples(plugin):
            """Summary.

            Args:
                plugin: Like this::

                    class Plugin:
                        Args:
                            event: What happened.

            ```python
            :param fenced: One.
            ```
            """
        ''',
        [],
    ),
    (
        '''
        def _routed(function):
            extra = inspect.Parameter("engine", inspect.Parameter.KEYWORD_ONLY, default=None)
            signature = inspect.signature(function)
            call = functools.wraps(function)(lambda *args, engine=None: function(*args))
            call.__signature__ = signature.replace(parameters=[*signature.parameters.values(), extra])
            return call
        @_routed
        def keyword_from_a_decorator(a):
            """:param a: One."""
        ''',
        [],
    ),
    (
        '''
        def none_worked_out_later(a=None):
            """Summary.

            Args:
                a: Defaults to 10.
            """
        ''',
        [],
    ),
    (
        '''
        def same_default_spelled_otherwise(a=0.001, b='x'):
            """Summary.

            Args:
                a: Defaults to `1e-3`.
                b: Default: "x".
            """
        ''',
        [],
    ),
    (
        '''
        def keyword_passed_on(a, **kwargs):
            """Summary.

            Args:
                a: One.
                name: Passed on.
            """
        ''',
        [],
    ),
    (
        '''
        def indented_other_section(a):
            """Summary.

            Args:
                a: One.

                Returns:
                    total: Sum.
            """
        ''',
        [],
    ),
    (
        '''
        def label_and_url(a):
            """Summary.

            Args:
                a: One.
                Note: see
                https://example.com

            Raises:
                error: Never.
            """
        ''',
        [],
    ),
    (
        '''
        def default_of_an_inner_option(a):
            """Summary.

            Args:
                a: Options:
                    depth: How deep. Defaults to 3.
            """
        ''',
        [],
    ),
    (
        '''
        def computed_default(a=os.environ.get('A', 'y')):
            """Summary.

            Args:
                a: Defaults to 'x'.
            """
        ''',
        [],
    ),
    (
        r'''
        def escaped_stars(*a, **k):
            r"""Summary.

            :param \*a: Values.
            :param \*\*k: Options.
            """
        ''',
        [],
    ),
    (
        '''
        def todo_talked_about(a):
            """Summary.

            Finds `[TODO]` marks in a list[TODO]. TODO(someone): make it faster.
            """
        ''',
        [],
    ),
    (
        '''
        def no_arguments(a):
            """Summary.

            Args:
                None
            """
        ''',
        [],
    ),
]
NAMED_CASES = {re.search(r"def ([a-z]\w+)", source)[1]: rules for source, rules in CASES}


CLASSES = '''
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
    @__import__("functools").total_ordering
    class Ordered:
        """:param size: How large."""
        def __init__(self, size): ...
        def __lt__(self, other): ...
    class Stale:
        def __init__(self):
            """Make one.

            Args:
                mode: Gone.
            """
    def bare(): ...
'''
MARKED = '''
    def _mark(name):
        def mark(marked):
            setattr(getattr(marked, "fget", getattr(marked, "__func__", marked)), "_tf_docs_" + name, None)
            return marked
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
'''


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("docs") / "project")
    project.module(
        "import functools, inspect, os, pickle\nReader = pickle._Unpickler"
        + "".join(textwrap.dedent(source) for source, _ in CASES)
    )
    project.module("from ._impl import Base, Child, Ordered, Stale, bare", "classes/__init__")
    project.module(CLASSES, "classes/_impl")
    project.module(MARKED, "marked")
    return project


@pytest.fixture(scope="module")
def findings(package):
    return package.report("docs")["findings"]


def below(path, findings):
    return [each for each in findings if each["path"].startswith(path)]


@pytest.mark.parametrize("name", NAMED_CASES)
def test_docstrings(findings, name):
    assert [each["rule"] for each in findings if each["path"] == f"pkg.{name}"] == NAMED_CASES[name]


def test_another_packages_class_gets_no_findings(findings):
    assert not below("pkg.Reader", findings)


def test_classes_inheritance_and_places(findings):
    findings = below("pkg.classes", findings)
    assert [(each["rule"], each["path"], each["file"], each["line"]) for each in findings] == [
        (UNKNOWN, "pkg.classes.Stale", "src/pkg/classes/_impl.py", 26),
        ("docstring-missing", "pkg.classes.bare", "src/pkg/classes/_impl.py", 28),
    ]


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("TODO", ["TODO"]),
        ("size (_type_): _description_", ["(_type_)", "_description_"]),
        ("[summary] and again [summary]", ["[summary]"]),
        ("size (`<fill_type>`)", ["<fill_type>"]),
        ("See the [summary](notes.md).", []),
        ("Finds ``[TODO]`` marks.", []),
    ],
)
def test_placeholders(text, marks):
    assert placeholders_in(text) == marks


def test_markers_hide_objects_from_the_docs_and_not_from_the_goldens(package, findings):
    assert [(each["severity"], each["path"]) for each in below("pkg.marked", findings)] == [
        ("warning", "pkg.marked.Base.again"),
        ("warning", "pkg.marked.Base.hook"),
        ("warning", "pkg.marked.Child.again"),
        ("warning", "pkg.marked.Child.once"),
    ]
    assert "pkg.marked.Hidden" in package.api().classes
