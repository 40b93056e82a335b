"""A package that can't be imported gives one clear line, and costs no golden."""

import sys
from pathlib import Path

import pytest

from tests.support.platforms import IS_WINDOWS, posix_only

TIMEOUT = "8" if IS_WINDOWS else "2"  # it must leave the interpreter time to start
BROKEN = {
    "def f(:": "SyntaxError",
    "raise ValueError('two\\nlines')": "ValueError: two lines",
    "import missing_extra": "No module named 'missing_extra'",
    """
    import sys
    sys.exit(0)
    """: "it exited",
    """
    import os
    os._exit(0)
    """: "exit with code 0",
    """
    import time
    time.sleep(600)
    """: f"_inner took more than {TIMEOUT} s",
    """
    import ctypes
    ctypes.py_object.from_address(8).value
    """: "crashed the interpreter",
    "raise KeyboardInterrupt": "KeyboardInterrupt",
}


@pytest.mark.parametrize(("source", "cause"), BROKEN.items())
def test_a_failed_import_names_the_module_and_the_interpreter(library, source, cause):
    before = library.goldens()
    library.module("from . import _inner")
    library.module(source, "_inner")
    message = library.error("update", "--timeout", TIMEOUT if "sleep" in source else "60")
    assert cause in message and "_inner" in message
    assert sys.executable in message or Path(sys.executable).as_posix() in message
    assert library.goldens() == before


def test_an_optional_module_keeps_its_goldens(library):
    library.module("class Plot: ...", "extra")
    library.run("update")
    before = library.goldens()
    library.module("import missing_extra\nclass Plot: ...", "extra")
    assert "--optional pkg.extra" in library.error("check")
    library.configure('optional = ["pkg.ex*"]')
    assert library.report("check", code=0)["skipped"] == ["pkg.extra"]
    library.run("update")
    assert library.goldens() == before
    assert "--no-skip" in library.error("check", "--no-skip")


def test_optional_covers_neither_the_root_nor_a_syntax_error(library):
    library.module("def f(:", "extra")
    assert "SyntaxError" in library.error("check", "--optional", "*")
    library.module("import missing_extra")
    assert "importing pkg failed" in library.error("check", "--optional", "*")


@posix_only
def test_a_program_that_is_not_python(library):
    script = """
        #!/bin/sh
        echo not python >&2
        exit 3
    """
    library.write({"fake": script})
    (library.root / "fake").chmod(0o755)
    assert "could not run the probe: exit code 3" in library.error("check", "--python", "./fake")


def test_only_a_missing_module_suggests_another_interpreter(library):
    hint = "name the project's with --python"
    library.module("import missing_extra")
    assert hint in library.error("check")
    assert hint not in library.error("check", "--python", sys.executable)
    library.module("raise ValueError('No module named in the settings')")
    assert hint not in library.error("check")


def test_a_package_that_reads_its_own_metadata_is_to_be_installed(project):
    project.module("from importlib.metadata import version\n__version__ = version('pkg')")
    message = project.error("update")
    assert "pip install -e ." in message and "was not found" not in message
