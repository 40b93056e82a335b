"""How far a caller's names and objects are followed."""

import pytest

from tests.impact.sources import assert_as_marked, library_of, survey

pytestmark = pytest.mark.xdist_group("impact inference")

SHARED = """
import contextlib
from typing import Generic, Iterator, TypeVar
from ._core import Engine
from . import _core
__all__ = [name for name in "Engine Pen Marker Brush Bag bag borrowed Box make pens by_name nested connect LIMIT Hook".split()] + ["Quill"] * ("Quill" in globals())
class Marker(Pen): ...
class Brush(Pen): ...
T = TypeVar("T")
class Bag(Generic[T]):
    def __iter__(self) -> Iterator[T]: ...
    def first(self) -> T | None: ...
def bag() -> Bag[Pen]: ...
@contextlib.contextmanager
def borrowed(): yield Pen()
class Box:
    def held(self): return self.pen
    def __init__(self): self.pen = Pen()
    def __iter__(self) -> Iterator[Pen]: ...
    def __getitem__(self, key) -> Pen: ...
    @classmethod
    def default(cls): return cls()
    def spare(self):
        pen = make()
        return [pen]
def make(other=None):
    if other: return other.make()
    return Pen()
def pens() -> list[Pen]: ...
def by_name() -> dict[str, tuple[int, Pen]]: ...
def nested():
    def build(): return Pen()
    return build()
"""
OLD = {
    "__init__": """
class Pen:
    def __init__(self): self._ink = 1
    def measure_ink(self): ...
    def close(self): ...
class Hook:
    def draw(self, pen: Pen): ...
    def required(self): ...
    def optional(self, value): ...
    def unused(self, value): ...
    def renamed(self, text): ...
    def run(self): self.required(), self.optional(1), self.unused(1), self.renamed(text=1)
def connect(): return _registry["pen"]
class Quill(Pen): ...
LIMIT = TABLE = 1
def __getattr__(name):
    if name == "__version_info__": return (1, 0)
    raise AttributeError(name)
"""
    + SHARED,
    "_core": "class Engine:\n    def start(self, fast=False): ...\ndef _helper(): ...",
    "_gone": "",
}
NEW = {
    "__init__": """
class Pen: ...
def connect() -> Pen: ...
class Hook:
    def draw(self, pen: Pen): ...
    def required(self, context): ...
    def optional(self, value, context=None): ...
    def unused(self, value, context=None): ...
    def renamed(self, label): ...
    def run(self): self.required(1), self.optional(1, context=1), self.unused(1), self.renamed(label=1)
    def other(self): Hook.unused(self, 1), _core.Hook.unused(self, 1)
def __getattr__(name):
    if name == "LIMIT": raise AttributeError("LIMIT has had its day; use any number")
    raise AttributeError(name)
"""
    + SHARED,
    "_core": "class Engine:\n    def start(self): ...",
}

PROGRAMS = {
    "elements": """
        import pkg
        for pen in pkg.pens(): pen.close()  # use-removed
        for pen in pkg.Box(): pen.close()  # use-removed
        pkg.Box()["key"].close()  # use-removed
        [each.close() for each in sorted(pkg.pens()[1:])]  # use-removed
        for index, pen in enumerate(pkg.pens()):
            pen.close()  # use-removed
            index.close()
        for name, (size, pen) in pkg.by_name().items():
            pen.close()  # use-removed
            name.close(), size.close()
        for name in pkg.by_name(): name.close()
        def annotated(many: "dict[str, list[pkg.Pen]]"):
            next(iter(many["key"])).close()  # use-removed
            many.close()
        first, second = pkg.Pen(), open("file")
        first.close()  # use-removed
        second.close()
        """,
    "results": """
        import typing, pkg
        pkg.make().close()  # use-removed
        pkg.Box().held().close()  # use-removed
        with pkg.borrowed() as pen: pen.close()  # use-removed
        for pen in pkg.bag(): pen.close()  # use-removed
        def generic(pens: pkg.Bag[pkg.Pen], files: pkg.Bag[File]):
            pens.first().close()  # use-removed
            files.first().close()
        pkg.connect().close()  # use-removed
        pkg.nested().close()  # use-removed
        pkg.Box.default().pen.close()  # use-removed
        pkg.Box().spare()[0].close()  # use-removed
        def own(): return pkg.Pen()
        own().close()  # use-removed
        class Desk:
            @property
            def pen(self): return own()
            def tidy(self): self.pen.close()  # use-removed
        typing.cast(pkg.Pen, thing).close()  # use-removed
        """,
    "unions and tests of the class": """
        import pkg
        def either(pen: pkg.Marker | pkg.Brush, other: pkg.Pen | str):
            pen.close()  # use-removed
            other.close()
        def tested(pen, file: pkg.Pen):
            if isinstance(pen, pkg.Pen): pen.close()  # use-removed
            pen.close()
            if isinstance(file, Stream): file.close()
            if not isinstance(pen, pkg.Pen): return
            pen.close()  # use-removed
        """,
    "imported two ways": """
        try: from vendored import pkg
        except ImportError: import pkg
        pkg.LIMIT  # use-removed
        try: from pkg import Pen
        except ImportError: Pen = Placeholder("pkg")
        Pen().close()  # use-removed
        try: from pkg import Motor as Engine
        except ImportError: from pkg import Engine
        Engine().start(fast=True)
        """,
    "names outside the API": """
        import pkg
        from pkg import TABLE  # use-removed
        pkg.__version_info__  # use-removed
        import pkg._gone  # use-removed
        from pkg._core import _helper  # use-removed
        from pkg._core import Engine
        Engine().start(fast=True)  # call-rejected
        pkg.Pen()._ink  # use-removed
        class Mine(pkg.Pen):
            def level(self): return self._ink  # use-removed
        pkg.never_there, pkg.Pen()._never_there
        """,
    "overrides": """
        import pkg
        class Old(pkg.Hook):
            def required(self): ...  # override-rejects-call
            def optional(self, value): ...  # override-rejects-call
            def unused(self, value): ...
            def renamed(self, text): ...  # override-rejects-call
        class Ready(pkg.Hook):
            def draw(self, pen): pen.close()  # use-removed
            def required(self, *args): ...
            def optional(self, value, **options): ...
            @adapted
            def renamed(self, text): ...
        """,
    "a removed base": """
        import pkg
        class Mine(pkg.Quill):  # use-removed
            def write(self): self.close(), super().__init__()
        """,
    "a base far above": "\n".join(
        [
            "import pkg",
            "class Level0(pkg.Pen): ...",
            *(f"class Level{depth + 1}(Level{depth}): ..." for depth in range(60)),
            "Level60().close()  # use-removed",
        ]
    ),
    "quoted annotations": """
        import pkg
        def f(pen: "pkg.Pen  # or a marker", prose: "a pkg.Pen", empty: "tuple[()]"):
            pen.close()  # use-removed
            prose.close(), empty.close()
        """,
    "unknown objects": """
        import os, pkg
        def f(thing):
            thing.measure_ink(), thing.measure_ink()  # use-undecided
            thing.close()
            os.path.measure_ink()
            if hasattr(thing, "ink_level"): ...
            else: thing.measure_ink()
        """,
    "own modules": {
        "app/__init__.py": "from .compat import *",
        "app/compat.py": """
            import pkg as lib
            from pkg import LIMIT  # use-removed
            from pkg import Hook
            pen = lib.Pen()
            class Base(Hook): ...
            """,
        "app/main.py": """
            import app.compat
            from app import lib
            from . import compat
            from .compat import LIMIT, Base, pen
            lib.LIMIT  # use-removed
            app.compat.lib.LIMIT  # use-removed
            compat.LIMIT, LIMIT
            pen.close()  # use-removed
            class Leaf(Base):
                def required(self): ...  # override-rejects-call
            """,
        "app/unrelated.py": "def f(thing): thing.measure_ink()",
        "app/main.pyi": "from pkg import LIMIT as LIMIT  # use-removed",
    },
    "a src layout": {
        "src/app/__init__.py": "import pkg",
        "tests/test_app.py": "from app import pkg\npkg.LIMIT  # use-removed",
    },
    "modules that import each other": {
        "a.py": "import pkg\nfrom b import *\nfrom b import x\nclass A(B): ...\nx.y, A().z",
        "b.py": "from a import *\nfrom a import x\nclass B(A): ...\npkg.LIMIT  # use-removed",
    },
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return library_of(tmp_path_factory.mktemp("library"), OLD, NEW)


@pytest.mark.parametrize("name", PROGRAMS)
def test_what_is_followed(tmp_path, library, name):
    assert_as_marked(tmp_path, library, PROGRAMS[name])


def test_the_librarys_own_message_is_the_hint(tmp_path, library):
    (report,) = survey(tmp_path, library, {"app.py": "from pkg import LIMIT"}).reports
    assert report.uses[0].finding.message.endswith('"LIMIT has had its day; use any number"')


def test_long_chains_do_not_overflow_the_stack(tmp_path, library):
    lines = ["import pkg", "def late(): return pen999", "pen0 = pkg.Pen()"]
    lines += [f"pen{index + 1} = pen{index}" for index in range(999)]
    assert_as_marked(tmp_path, library, "\n".join([*lines, "pen999.close()  # use-removed"]))
