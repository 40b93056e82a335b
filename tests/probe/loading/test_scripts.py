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
    "leans": "from . import _wipe",
    "drops": "from ._db import db\ndef _reset():\n    db.execute('drop table t')\n_reset()",
    "temporary": "import tempfile\ntempfile.mkstemp(dir='.')",
    "chains": "from . import removes\nimport sys\nsys.exit(0)",
}


def test_none_is_run_and_each_is_still_guarded(project):
    project.write({"data.csv": "kept", "src/pkg/__init__.py": ""})
    for name, source in SCRIPTS.items():
        project.module(source if name == "leans" else f"def helper(a): ...\n{source}", name)
    project.module("db = None", "_db")
    project.module(SCRIPTS["removes"], "_wipe")
    project.module(SCRIPTS["removes"], "folder/__init__")
    project.run("init")
    assert "optional" not in project.read("pyproject.toml")
    assert project.report("check", "--no-skip", code=0)["skipped"] == sorted(
        f"pkg.{each}" for each in [*SCRIPTS, "folder"]
    )
    project.run("docs", code=None)
    assert project.read("data.csv") == "kept"
    project.module(f"def helper(): ...\n{SCRIPTS['removes']}", "removes")
    assert project.findings("check") == [("parameter-removed", "pkg.removes.helper")]


@pytest.mark.parametrize("statement", ["from . import a", "import pkg.a", "from .a import *"])
def test_a_module_that_another_imports_is_run(project, statement):
    project.module("")
    project.module("open('log', 'a').write('x')", "a")
    project.module(f"{statement}\ndef f(): ...", "b")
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


@pytest.mark.parametrize(
    ("before", "after", "severity"),
    [
        ("", "import os\nos.mkdir('made')", "warning"),
        ("", "import sys\nsys.exit('needs more')", "breaking"),
        ("import os\nos.mkdir('made')", "import os\nos.mkdir('made')\nimport absent", "breaking"),
    ],
)
def test_becoming_one_hides_no_break(project, before, after, severity):
    project.module("")
    project.module(f"def f(): ...\n{before}", "a")
    project.commit("v1.0.0")
    project.module(f"def f(): ...\n{after}", "a")
    (finding,) = project.report("diff", "v1.0.0", ".", code=None)["findings"]
    assert (finding["rule"], finding["severity"]) == ("module-unimportable", severity)
