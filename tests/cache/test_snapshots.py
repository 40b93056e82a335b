"""What a kept snapshot outlives, and what it doesn't."""

import os
import sys
import textwrap

import pytest

from apicompat.sides.snapshots import take_snapshot
from apicompat.system.progress import Progress
from pythons import find
from tests.support.platforms import posix_only

IDLE = """
    def idle():
        return 1

    def after(): ...
"""


class Package:
    """It counts its imports."""

    def __init__(self, project, python):
        self.project = project
        self.python = python
        project.write({"imports.log": ""})

    def write(self, top, **modules):
        counting = 'open("imports.log", "a").write("x")\n'
        self.project.module(counting + textwrap.dedent(top))
        for name, source in modules.items():
            self.project.module(source, name)

    def replace(self, name, old, new):
        source = self.project.read(f"src/pkg/{name}")
        assert old in source
        self.project.write({f"src/pkg/{name}": source.replace(old, new)})

    def snapshot(self, **extras):
        cache = self.project.cache / "project"
        checkout = self.project.checkout(cache, python=self.python, optional=("pkg.gpu",))
        return take_snapshot(checkout, ["pkg"], Progress(), **extras)

    def names(self):
        return set(self.snapshot().api.modules["pkg"].members)

    @property
    def imports(self):
        return len(self.project.read("imports.log"))


@pytest.fixture
def package(project, new_python, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    return Package(project, new_python)


def test_an_idle_body_is_edited_without_an_import_until_a_line_in_its_file_is_needed(package):
    package.write("def top(): ...", a=IDLE)
    package.snapshot()
    for imports, line in (1, 5), (2, 6):
        package.replace("a.py", "    return", "    pass\n    return")
        locations = package.snapshot().api.hints.locations
        assert locations["pkg.top"][1] == 2
        assert package.imports == imports
        assert locations["pkg.a.after"][1] == line


def test_a_test_inside_the_package_may_change_in_any_way(package):
    package.write("", **{"test/__init__": "", "test/test_a": "def test_one(): ..."})
    package.snapshot()
    package.replace("test/test_a.py", "test_one", "test_two")
    package.snapshot()
    assert package.imports == 1


def test_an_older_python_imports_again(package):
    package.python = find("3.10") or pytest.skip("needs Python 3.10")
    package.write("", a=IDLE)
    package.snapshot()
    package.replace("a.py", "return 1", "return 2")
    package.snapshot()
    assert package.imports == 2


def test_docstrings_are_not_kept_over_an_edit(package):
    package.write("", a=IDLE)
    package.snapshot(docstrings=True)
    package.replace("a.py", "return 1", "return 2")
    package.snapshot(docstrings=True)
    assert package.imports == 2


WAYS_TO_USE_A_BODY = {
    "a call": "name = _a.name()",
    "a thread": """
        from concurrent.futures import ThreadPoolExecutor
        name = ThreadPoolExecutor().submit(_a.name).result()
    """,
    "a process": """
        import runpy, subprocess, sys
        code = f"import runpy; print(runpy.run_path({_a.__file__!r})['name']())"
        name = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    """,
    "its source": """
        import inspect
        name = inspect.getsource(_a.name).split('"')[1]
    """,
    "its file as data": """
        import pkgutil
        name = pkgutil.get_data("pkg", "_a.py").decode().split('"')[1]
    """,
    "its bytecode": "name = _a.name.__code__.co_consts[-1]",
}


@pytest.mark.parametrize("way", WAYS_TO_USE_A_BODY)
def test_a_body_that_the_import_used_matters(package, way):
    use = textwrap.dedent(WAYS_TO_USE_A_BODY[way])
    package.write(
        f"from . import _a\n{use}\nglobals()[name] = 1\n__all__ = [name]",
        _a='def name():\n    return "first"\n',
    )
    assert package.names() == {"first"}
    package.replace("_a.py", "first", "second")
    assert package.names() == {"second"}


def test_a_module_that_is_run_without_an_import_is_an_input(package):
    package.write(
        """
        import runpy
        __all__ = runpy.run_module("pkg._names")["NAMES"]
        globals().update(dict.fromkeys(__all__, 1))
        """,
        _names="NAMES = ['first']",
    )
    assert package.names() == {"first"}
    package.replace("_names.py", "first", "second")
    assert package.names() == {"second"}


def test_a_helper_in_which_the_walk_looks_for_lazy_names_matters(package):
    package.write("""
        def __getattr__(name):
            if name == "never":
                return _helper() if False else _helper
            if len(name) in (5, 6):
                return 1
            raise AttributeError(name)

        def _helper():
            return "first"
    """)
    assert "first" in package.names()
    package.replace("__init__.py", "first", "second")
    assert "second" in package.names()


def test_the_line_in_the_reason_for_a_skip_stays_right(package):
    package.write("", gpu=textwrap.dedent(IDLE) + "import no_such_module")
    assert "line 5" in package.snapshot().skipped["pkg.gpu"]
    package.replace("gpu.py", "    return", "    pass\n    return")
    assert "line 6" in package.snapshot().skipped["pkg.gpu"]


WAYS_TO_READ_DATA = {
    "a file": ("name = open('name.txt').read()", "name.txt"),
    "a file that was absent": (
        """
        try:
            name = open("more.txt").read()
        except OSError:
            name = "first"
        """,
        "more.txt",
    ),
    "a folder": ("name = max(os.listdir('names'))", "names/second"),
    "a marker": (
        "name = 'second' if os.path.exists(__path__[0] + '/marker') else 'first'",
        "src/pkg/marker",
    ),
}


@pytest.mark.parametrize("way", WAYS_TO_READ_DATA)
def test_data_is_an_input(package, way):
    use, file = WAYS_TO_READ_DATA[way]
    package.write(f"import os\n{textwrap.dedent(use)}\nglobals()[name] = 1\n__all__ = [name]")
    package.project.write({"name.txt": "first", "names/first": ""})
    assert package.names() == package.names() == {"first"}
    assert package.imports == 1
    package.project.write({file: "second"})
    assert package.names() == {"second"}


@pytest.mark.parametrize("read", ["os.getenv('PKG_MODE')", "dict(os.environ).get('PKG_MODE')"])
def test_a_variable_is_an_input_and_its_value_is_not_kept(package, monkeypatch, read):
    package.write(f"import os\nif {read}:\n    globals()['extra'] = 1")
    assert package.names() == set()
    monkeypatch.setenv("PKG_MODE", "hunter2")
    assert package.names() == package.names() == {"extra"}
    assert package.imports == 2
    for file in package.project.cache.rglob("*"):
        assert file.is_dir() or b"hunter2" not in file.read_bytes()


def test_what_the_import_did_not_read_and_a_temporary_file_are_no_inputs(package, monkeypatch):
    package.write("""
        import tempfile
        with tempfile.NamedTemporaryFile() as _file:
            pass
    """)
    package.snapshot()
    monkeypatch.setenv("UNRELATED", "1")
    package.project.write({"README.md": "", "src/pkg/.a.py.swp": ""})
    package.snapshot()
    assert package.imports == 1


@posix_only
def test_a_skip_for_what_the_cache_cannot_watch_is_tried_again(package, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    needs_a_program = """
        import shutil
        if not shutil.which("some-compiler"):
            raise ImportError("needs a compiler")
    """
    package.write("", gpu=needs_a_program)
    assert "pkg.gpu" in package.snapshot().skipped
    (tmp_path / "some-compiler").touch(mode=0o755)
    assert not package.snapshot().skipped


@pytest.mark.parametrize(
    "refusal",
    [
        "import no_such_module",
        "raise ImportError('moved')",
        "import sys\nif sys.platform != 'plan9':\n    raise ImportError('not here')",
        "try:\n    import nothing\nexcept ImportError:\n    nothing = None\nassert nothing",
    ],
)
def test_a_skip_for_what_it_watches_is_kept(package, refusal):
    package.write("", gpu=refusal)
    assert package.snapshot().skipped == package.snapshot().skipped
    assert package.imports == 1


@pytest.mark.parametrize("test", ["os.path.exists", "os.path.isfile", "pathlib.Path.is_file"])
@pytest.mark.parametrize("version", ["3.10", "3.14"])
def test_a_test_for_a_file_is_an_input(package, tmp_path, test, version):
    package.python = find(version) or pytest.skip(f"needs Python {version}")
    flag = tmp_path / "flags/on"
    flag.parent.mkdir()
    package.write(
        f"import os, pathlib\nif {test}(pathlib.Path({str(flag)!r})):\n    globals()['on'] = 1"
    )
    assert package.names() == package.names() == set()
    flag.touch()
    assert package.names() == package.names() == {"on"}
    flag.unlink()
    assert (package.names(), package.imports) == (set(), 3)


UNWATCHABLE = {
    "a process": "import subprocess, sys; subprocess.run([sys.executable, '-c', ''])",
    "a database": "import sqlite3; sqlite3.connect('data.db')",
    "a library": "import ctypes; ctypes.pythonapi.Py_GetVersion",
    "the host's name": "import socket; socket.gethostname()",
}


@pytest.mark.parametrize("way", UNWATCHABLE)
def test_what_cannot_be_watched_means_another_import(package, way):
    package.write(UNWATCHABLE[way])
    package.snapshot()
    package.snapshot()
    assert package.imports == 2


def test_the_packages_data_is_an_input_of_compiled_code(package):
    package.python = sys.executable
    package.write("import msgspec")
    package.project.write({"src/pkg/schemas/a.xsd": "first"})
    for expected in (1, 1):
        package.snapshot()
        assert package.imports == expected
    package.project.write({"src/pkg/schemas/a.xsd": "second"})
    package.snapshot()
    assert package.imports == 2


def test_watching_changes_nothing_that_the_package_sees(package):
    package.write("""
        import inspect, os, shutil
        from os import stat
        assert os.stat in os.supports_fd or os.name == "nt"
        assert inspect.isbuiltin(stat) and stat.__name__ == "stat"
        class Accessor:
            stat = os.stat
        Accessor().stat(path=__file__)
        __all__ = ["stat"]
    """)
    assert package.snapshot().api.modules["pkg"].members["stat"].alias_of == "os.stat"


def test_the_cache_holds_no_copy_of_a_file(package):
    package.write("", a="def f():\n    return 'words of a body'  # words of a comment")
    package.snapshot()
    kept = [file.read_bytes() for file in package.project.cache.rglob("*") if file.is_file()]
    assert kept and not any(b"words of a" in data for data in kept)
