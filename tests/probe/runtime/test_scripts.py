"""A script that nothing imports is read, and not run."""

import pytest

SCRIPTS = {
    "removes": "import os\nos.remove('data.csv')",
    "writes": "with open('data.csv', 'w') as file:\n    file.write('')",
    "assigns": "import os\nstatus = os.system('echo > data.csv')",
    "calls": "import pathlib\ndef _reset():\n    pathlib.Path('data.csv').unlink()\n_reset()",
    "catches": "import os\ntry:\n    os.remove('data.csv')\nexcept BaseException:\n    pass",
    "parses": "import argparse\n_options = argparse.ArgumentParser().parse_args(['x'])",
    "waits": "import time\nwhile True:\n    time.sleep(1)",
    "chains": "from . import removes\nimport sys\nsys.exit(0)",
}


def test_none_is_run_and_each_is_still_guarded(project):
    project.write({"data.csv": "kept", "src/pkg/__init__.py": ""})
    for name, source in SCRIPTS.items():
        project.module(f"def helper(a): ...\n{source}", name)
    project.run("init")
    assert "optional" not in project.read("pyproject.toml")
    assert project.report("check", "--no-skip", code=0)["skipped"] == sorted(
        f"pkg.{each}" for each in SCRIPTS
    )
    project.run("docs", code=None)
    assert project.read("data.csv") == "kept"
    project.module(f"def helper(): ...\n{SCRIPTS['removes']}", "removes")
    assert project.findings("check") == [("parameter-removed", "pkg.removes.helper")]


@pytest.mark.parametrize("statement", ["from . import a", "import pkg.a", "from .a import *"])
def test_a_module_that_another_imports_is_run(project, statement):
    project.module("")
    project.module("open('log', 'a').write('x')", "a")
    project.module(statement, "b")
    assert not project.api().skipped
    assert project.read("log") == "x"


def test_a_call_that_only_defines_or_asks_is_no_act(project):
    project.module("")
    project.module(
        """
        import collections.abc, logging, platform, tempfile, warnings
        class Table: ...
        collections.abc.Mapping.register(Table)
        logging.getLogger(__name__).addHandler(logging.NullHandler())
        warnings.warn("old")
        _where = tempfile.gettempdir(), platform.processor()
        if __name__ == "__main__":
            open("log", "w")
        """,
        "a",
    )
    assert not project.api().skipped
