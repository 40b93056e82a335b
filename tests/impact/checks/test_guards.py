"""Code that allows for a break, and code that only seems to."""

import pytest

from tests.impact.sources import assert_as_marked, library_of

pytestmark = pytest.mark.xdist_group("impact guards")

OLD = {"__init__": "__version__ = '1.0'\nkept = gone = lost = 1"}
NEW = {"__init__": "__version__ = '2.1'\nkept = newer = 1"}

PROGRAMS = {
    "some branch works": """
        import contextlib, pkg
        try: from pkg import gone  # use-guarded
        except ImportError: gone = None
        try: from pkg import gone  # use-guarded
        except Exception: ...
        try: from pkg import newer
        except ImportError: from pkg import gone  # use-guarded
        try: from functools import cache
        except ImportError: from pkg import gone  # use-guarded
        try: pkg.newer
        except (KeyError, AttributeError): pkg.gone  # use-guarded
        with contextlib.suppress(KeyError, AttributeError): pkg.gone  # use-guarded
        """,
    "no branch works": """
        import sys, pkg
        try: from vendored.pkg import gone
        except ImportError: from pkg import gone  # use-removed
        try: from pkg import gone  # use-removed
        except ImportError: from pkg import lost  # use-removed
        try: from pkg import gone  # use-removed
        except ImportError: from pkg import never_there
        try: from pkg.later import gone
        except ImportError: from pkg import gone  # use-removed
        try: from pkg import gone  # use-removed
        except ImportError as error: raise RuntimeError("install pkg") from error
        try: from pkg import gone  # use-removed
        except ImportError: sys.exit(1)
        try: from pkg import gone  # use-removed
        except ImportError: current_context().exit(1)
        try: from pkg import gone  # use-removed
        except ModuleNotFoundError: gone = None
        try: pkg.gone  # use-removed
        except Exception: print("failed")
        try:
            def later(): pkg.gone  # use-removed
        except AttributeError: ...
        """,
    "tests of presence": """
        import pkg
        hasattr(pkg, "gone") and pkg.gone  # use-guarded
        hasattr(pkg, "kept") and pkg.gone  # use-removed
        pkg.newer if hasattr(pkg, "newer") else pkg.gone  # use-guarded
        getattr(pkg, "newer", None) or pkg.gone  # use-guarded
        if hasattr(pkg, "gone"): pkg.gone  # use-removed
        else: pkg.lost  # use-removed
        def unrelated(source):
            if hasattr(source, "read"): return source.read()
            if getattr(pkg, "kept", None): return None
            return pkg.gone  # use-removed
        def early():
            if hasattr(pkg, "newer"): return pkg.newer
            return pkg.gone  # use-guarded
        """,
    "tests of the version": """
        import sys, other, pkg
        from packaging.version import Version
        if Version(pkg.__version__) < Version("2"): pkg.gone  # use-guarded
        if Version(pkg.__version__) >= Version("1.5"): pkg.gone  # use-removed
        if pkg.__version__.startswith("1."): pkg.gone  # use-guarded
        if sys.version_info < (3, 12): pkg.gone  # use-removed
        if other.__version__ < "2": pkg.gone  # use-removed
        if metadata.version("another-name") < "2": pkg.gone  # use-guarded
        if other.PKG_VERSION < (2,): pkg.gone  # use-guarded
        if message.version < (2,): pkg.gone  # use-removed
        """,
    "flags": {
        "compat.py": """
            import pkg
            VERSION = tuple(map(int, pkg.__version__.split(".")))
            IS_2 = VERSION >= (2,)
            try:
                from pkg import kept
                HAS_KEPT = True
            except ImportError:
                HAS_KEPT = False
            """,
        "app.py": """
            import compat, pkg
            from compat import HAS_KEPT, IS_2
            if not IS_2: pkg.gone  # use-guarded
            if compat.IS_2: pkg.gone  # use-removed
            if HAS_KEPT: pkg.gone  # use-removed
            else: pkg.newer
            if not HAS_KEPT: pkg.lost  # use-guarded
            """,
    },
    "never run": """
        import typing, pkg
        if typing.TYPE_CHECKING: pkg.gone  # use-guarded
        from typing import TYPE_CHECKING as _TYPE_CHECKING
        if _TYPE_CHECKING: pkg.gone  # use-guarded
        def f(): x: pkg.gone  # use-guarded
        def g(x: pkg.gone): ...  # use-removed
        """,
    "put back": """
        import pkg
        pkg.gone = 1  # use-undecided
        pkg.gone  # use-guarded
        """,
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return library_of(tmp_path_factory.mktemp("library"), OLD, NEW)


@pytest.mark.parametrize("name", PROGRAMS)
def test_guards(tmp_path, library, name):
    assert_as_marked(tmp_path, library, PROGRAMS[name])
