"""`optional` excuses what the environment lacks, and never a fault of the package itself."""

from apicompat.sides.snapshots import take_snapshot
from apicompat.system.progress import Progress

CORE = """
    import sys
    def helper(a): ...
    class Base:
        def method(self): ...
    try:
        import missing_extra
        from missing_extra import Session
        HAS_EXTRA = True
    except ImportError:
        missing_extra = None
    try:
        from ._other import renamed
    except ImportError:
        pass
    if sys.platform == "plan9":
        def spawn(): ...
"""
LAZY = """
    def __getattr__(name):
        if name == "Plot":
            import missing_extra
        raise AttributeError(name)
"""
LACKING = {
    "dependency": "import missing_extra",
    "old_dependency": "from json import newer",
    "old_attribute": "import json\njson.newer",
    "old_signature": "import json\njson.JSONDecoder(newer=1)",
    "platform": "import os\nos.no_such_call()",
    "builtin": "class Failure(WindowsError): ...",
    "library": "import ctypes\nctypes.CDLL('libmissing.so')",
    "variable": "import os\nint(os.environ['NO_SUCH_VARIABLE'])",
    "says_so": "raise ImportError('Windows only')",
    "asserts": "import sys\nassert sys.platform == 'plan9'",
    "rewords": """
        try:
            import missing_extra
        except ImportError as error:
            raise RuntimeError("install the extra") from error
    """,
    "cython": "from ._speedups import f",
    "stubbed": "from . import _stubbed",
    "in_setup": "import pkg._declared",
    "generated": "from .api_pb2 import Request",
    "under_try": "from ._core import Session",
    "under_if": "from . import _core\n_core.spawn",
    "stand_in": "from ._core import missing_extra\nclass A(missing_extra.Base): ...",
    "own_try": """
        try:
            from missing_extra import Base
        except ImportError:
            pass
        class A(Base): ...
    """,
    "through_own": "from .dependency import anything\nfrom . import dependency",
    "lazily": "from ._lazy import Plot",
}
BROKEN = {
    "renamed": "from pkg._core import gone",
    "second_name": "from ._core import (\n    helper,\n    gone,\n)",
    "deleted": "from ._deleted import f",
    "deleted_too": "from . import _deleted",
    "emptied": "from ._emptied.inner import f",
    "by_name": "import importlib\nimportlib.import_module('pkg._deleted')",
    "typo": "class A(Bsae): ...",
    "attribute": "from . import _core\n_core.gone",
    "class_attribute": "from ._core import Base\nBase.gone",
    "signature": "from ._core import helper\nhelper(1, 2)",
    "syntax": "def f(:",
    "reworded": """
        try:
            from ._core import gone
        except ImportError:
            raise ImportError("install the extra") from None
    """,
    "as_fallback": """
        try:
            import missing_extra
        except ImportError:
            from ._core import gone
    """,
    "swallowed": "from ._core import renamed",
    "after_extra": "import missing_extra\nfrom ._unused import gone",
    "after_extra_too": "import missing_extra\nfrom ._deleted import f",
    "through_broken": "from . import renamed",
    "not_lazily": "from ._lazy import Gone",
    "sibling": "from sibling import gone",
    "cycle": "from ._cycle import b\na = 1",
}


def test_each_failure_is_blamed_on_the_environment_or_on_the_package(project):
    modules = {"__init__": "", "_core": CORE, "_lazy": LAZY, **LACKING, **BROKEN}
    modules |= {"_other": "", "_unused": "def kept(): ...", "_cycle": "from .cycle import a\nb = 1"}
    modules["dependency"] += "\nanything = 1"
    project.write({f"src/pkg/{name}.py": source for name, source in modules.items()})
    project.write(
        {
            "src/pkg/_speedups.pyx": "",
            "src/pkg/_stubbed.pyi": "",
            "src/pkg/_emptied/__pycache__/inner.cpython-311.pyc": "",
            "src/sibling/__init__.py": "",
            "setup.py": "Extension('pkg._declared', ['native/main.c'])",
        }
    )
    config = project.checkout()
    skips = take_snapshot(config, ["pkg"], Progress(), skip_any=True).skips
    expected = dict.fromkeys(LACKING, False) | dict.fromkeys(BROKEN, True)
    assert {path[4:]: skip.is_broken for path, skip in skips.items()} == expected
