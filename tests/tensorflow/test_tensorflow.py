"""The tensorflow dialect, on small packages."""

import pytest

SETTINGS = 'dialect = "tensorflow"\n'


@pytest.fixture
def written(project):
    """Update the goldens of a module, and give one of them without its escapes."""

    def write(source, name="pkg", settings=""):
        project.configure(SETTINGS + settings)
        project.module(source)
        project.run("update")
        return project.read(f"goldens/{name}.pbtxt").replace("\\'", "'")

    return write


def test_a_class_byte_for_byte(project, written):
    project.module(
        "class _NewClass:\n    def m(self, a, b=(), *c, d, e='x', **f): ...\nclass Base(_NewClass):\n    size = property()",
        "src/core",
    )
    settings = '[tool.apicompat.tensorflow]\npublish-as = "tf.x"\nrename = { "pkg.src." = "pkg." }'
    written(
        "from .src.core import Base as _Base\ndel src\nclass HTTPThing(_Base): ...",
        "tf.x",
        settings,
    )
    assert project.goldens().keys() == {"tf.x.pbtxt", "tf.x.-h-t-t-p-thing.pbtxt"}
    assert (
        project.read("goldens/tf.x.-h-t-t-p-thing.pbtxt")
        == r"""path: "tf.x.HTTPThing"
tf_class {
  is_instance: "<class \'pkg.HTTPThing\'>"
  is_instance: "<class \'pkg.core.Base\'>"
  is_instance: "<type \'object\'>"
  member {
    name: "size"
    mtype: "<type \'property\'>"
  }
  member_method {
    name: "__init__"
  }
  member_method {
    name: "m"
    argspec: "args=[\'self\', \'a\', \'b\', \'d\', \'e\'], varargs=c, keywords=f, defaults=[\'()\', \'x\'], "
  }
}
"""
    )
    project.run("check")


def test_the_walk(project, written):
    project.module("def f(): ...", "__internal__")
    project.module("", "never_imported")
    text = written("""
        import sys, types as _types
        from . import __internal__
        __all__ = []
        class HiddenTfApiAttribute: ...
        hidden = HiddenTfApiAttribute()
        del HiddenTfApiAttribute
        class A: ...
        A.me = B = A
        deep = _last = _types.ModuleType("deep")
        for _ in range(12):
            _last.n = _last = _types.ModuleType("n")
    """)
    files = project.goldens().keys()
    assert {"pkg.-a.pbtxt", "pkg.-b.pbtxt", "pkg.__internal__.pbtxt"} <= files
    assert not {"pkg.sys.pbtxt", "pkg.-a.me.pbtxt", "pkg.never_imported.pbtxt"} & files
    assert max(name.count(".") for name in files) == 10
    assert '"sys"' in text and "hidden" not in text and "__internal__" not in text


def test_argspecs(written):
    text = written("""
        import functools as _f, inspect as _i
        def opaque(a=object()): ...
        @_f.wraps(opaque)
        def wrapper(*args): ...
        def stated(*args): ...
        stated.__signature__ = _i.signature(lambda told: 0)
        class _Native:
            "native(self: X, arg0: int) -> int"
            def __get__(self, *a): ...
        native = _Native()
        builtin = len
    """)
    assert "defaults=['<object object instance>'], " in text
    assert "args=[], varargs=args, keywords=None, defaults=None" in text
    assert "args=['told']" in text and "args=['self', 'arg0']" in text
    assert 'name: "builtin"\n  }' in text


ERAS = """
    import abc as _abc, enum as _enum, typing as _t
    Either, ratio = _t.Union[int, str], 0.5
    class Abstract(_abc.ABC): ...
    class Failure(RuntimeError): ...
    class Mode(_enum.IntEnum):
        A = B = 1
"""


def test_python2_type_names(project, written):
    text = written(ERAS)
    assert '"typing.Union"' in text and "<class 'float'>" in text and "ABCMeta" not in text
    failure, mode = (
        project.read("goldens/pkg.-failure.pbtxt"),
        project.read("goldens/pkg.-mode.pbtxt"),
    )
    assert (
        "exceptions.RuntimeError" in failure
        and '"args"' in failure
        and "with_traceback" not in failure
    )
    assert mode.count("<enum \\'Mode\\'>") == 3 and '"imag"' in mode and '"value"' not in mode


def test_python3_type_names_and_a_diff_between_the_eras(project, written):
    written(ERAS)
    (project.root / "goldens").rename(project.root / "d2")
    assert "<class 'abc.ABCMeta'>" in written(ERAS, settings='tensorflow.type-names = "python3"')
    assert "member" not in project.read("goldens/pkg.-failure.pbtxt")
    assert "imag" not in project.read("goldens/pkg.-mode.pbtxt")
    assert project.findings("diff", "d2", "goldens", code=0) == [("detail-changed", "pkg")]


def test_the_newest_era_is_read_but_not_checked(project, written):
    written("class A:\n    @classmethod\n    def make(cls): ...")
    newest = project.read("goldens/pkg.-a.pbtxt").replace(
        'defaults=None"', 'defaults=None"\n    method_kind: CLASS'
    )
    project.write({"d3/" + name: text for name, text in project.goldens().items()})
    project.write(
        {
            "goldens/pkg.-a.pbtxt": newest.replace(
                "  member_method {",
                '  member_method {\n    name: "__eq__"\n  }\n  member_method {',
                1,
            )
        }
    )
    before = project.goldens()
    for command in ("check", "update"):
        assert "`method_kind` lines or dunder methods" in project.error(command)
    assert project.goldens() == before
    project.run("diff", "goldens", "d3")


def test_the_default_dialects_folder_is_refused(library):
    assert "apicompat dialect" in library.error("update", "--dialect", "tensorflow")


FAMILY = "class _Base:\n    def call(self, x{}): ...\nclass A(_Base): ...\nclass B(_Base): ...\nAlias = B"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (FAMILY.format(", y"), FAMILY.format(""), ["parameter-removed"]),
        (FAMILY.format(""), FAMILY.format("").replace("_Base", "_Moved"), ["detail-changed"]),
        ("class A: ...\nclass B(A): ...", "class A: ...\nclass B: ...", ["base-removed"]),
        ("class E(KeyError): ...", "class E(Exception): ...", ["base-removed"]),
        ("def g(a=1, *, k): ...", "def g(a=2, *, k): ...", ["defaults-ambiguous"]),
        ("def g(a=1, *, k): ...", "def g(a=1, *, k=2): ...", ["defaults-ambiguous"]),
        (
            "def g(a=1): ...",
            "def g(a=1, *, k): ...",
            ["required-parameter-added", "defaults-ambiguous"],
        ),
        ("def g(a=1, k=1): ...", "def g(a=2, k=1): ...", ["default-changed"]),
        ("def g(a, b=1): ...", "def g(a, b=1, c=2): ...", ["parameter-added"]),
        (
            "class A:\n    @classmethod\n    def m(cls): ...",
            "class A:\n    def m(self): ...",
            ["method-needs-instance"],
        ),
    ],
)
def test_verdicts(project, written, old, new, expected):
    written(old)
    project.module(new)
    assert [rule for rule, _ in project.findings("check")] == expected
