"""Dependents from an index: in `impact`, at the gate and in `deprecations`."""

import tarfile

import pytest

from tests.support.projects import make_wheel

OLD = "def fetch(url, retries=1): ...\ndef ping(): ...\n"
NEW = "def fetch(url): ...\ndef ping(): ...\n"
SIDES = "impact", "pkg==1.0", "pkg==2.0"


@pytest.fixture
def house(project, tmp_path):
    """A folder that is the project's only index."""
    folder = tmp_path / "house"
    make_wheel(folder, "pkg", "1.0", {"pkg.py": OLD})
    make_wheel(folder, "pkg", "2.0", {"pkg.py": NEW})
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    twice = "import pkg\npkg.fetch('a', retries=2)\npkg.fetch('b', 3)\n"
    make_wheel(folder, "app", "1.0", {"app.py": trap + twice}, "absent")
    make_wheel(folder, "app", "0.9", {"app.py": "import pkg\npkg.ping()"})
    make_wheel(folder, "capped", "1.0", {"capped.py": twice}, "pkg<2")
    source = {"setup.py": trap, "tool/__init__.py": twice, "tests/test_it.py": twice}
    source["PKG-INFO"] = "Metadata-Version: 1.0\nName: tool\nVersion: 3.0\n"
    project.write({f"../tool-3.0/{name}": text for name, text in source.items()})
    with tarfile.open(folder / "tool-3.0.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "tool-3.0", "tool-3.0")
    index = f'[[index]]\nurl = {str(folder)!r}\nformat = "flat"\ndefault = true\n'
    project.write({"uv.toml": index})
    yield folder
    assert not (tmp_path / "ran").exists()


def test_each_is_read_and_never_run_and_the_breaks_are_counted(project, house):
    names = [f"--dependent={each}" for each in ("app", "capped", "tool", "missing")]
    lines = project.run(*SIDES, *names, code=1).stdout.splitlines()
    assert lines[0] == "breaking  pkg.fetch  app==1.0/app.py:3  [call-rejected]"
    assert "breaking  pkg.fetch  tool==3.0/tool/__init__.py:2  [call-rejected]" in lines
    assert lines[-6].startswith("skipped  missing: it can't be read")
    assert lines[-4].startswith("capped==1.0: 2 breaking")
    assert lines[-4].endswith("It requires pkg<2, which excludes 2.0.")
    assert lines[-1] == "pkg.fetch [call-rejected]  3 dependents  6 lines"


def test_the_key_holds_where_no_path_is_named(project, house):
    project.configure('dependents = ["app==0.9", "missing"]')
    report = project.report(*SIDES, code=0)
    assert report["dependents"] == [{"name": "app", "version": "0.9", "excluded_by": None}]
    project.module("")
    assert "dependents" not in project.report(*SIDES, "src", code=0)


def test_bad_requests(project, house):
    assert "no dependent could be read" in project.error(*SIDES, "--dependent", "missing")
    assert "name the callers" in project.error(*SIDES)
    assert "never a dependent's" in project.error(*SIDES, "--dependent", "app", "--fix")
    assert "names on an index" in project.error(*SIDES, "--dependent", "./app")


def test_a_dependents_use_is_a_promise_and_the_gate_names_it(project, house):
    uses = "from pkg.tools import Slug\nclass Mine(Slug):\n    def trim(self): ...\n"
    make_wheel(house, "blog", "1.0", {"blog.py": uses})
    project.module("def ping(): ...\ndef pong(): ...")
    project.module("class Slug:\n    def trim(self): ...\ndef idle(): ...", "tools")
    project.write({"README.md": "Call `pkg.ping()`."})
    project.configure('dependents = ["blog", "app==0.9", "missing"]')
    project.run("update")
    project.commit("v1.0.0")
    project.module("")
    project.module("class Slug: ...", "tools")
    project.configure()  # dropping the key excuses nothing
    project.run("update")
    report = project.report("check", "--against", "v1.0.0")
    notes = {
        each["path"]: (each["severity"], each["message"].rpartition(" (")[2])
        for each in report["findings"]
    }
    assert notes == {
        "pkg.ping": ("breaking", "used by app)"),
        "pkg.pong": ("breaking", "used by none of the dependents)"),
        "pkg.tools.Slug.trim": ("breaking", "used by blog)"),
        "pkg.tools.idle": ("warning", "not exported or documented)"),
    }
    assert report["skipped"] == ["missing"]


def test_deprecations_say_who_uses_each(project, house):
    project.module("""
        import warnings
        def fetch(url, retries=None):
            if retries is not None:
                warnings.warn("no effect", DeprecationWarning)
        def ping():
            warnings.warn("use fetch", DeprecationWarning)
    """)
    project.configure('dependents = ["app", "capped"]')
    entries = project.report("deprecations", code=0)["deprecations"]
    users = {each["use"]: each["used_by"] for each in entries}
    assert users == {"pkg.fetch(retries)": ["app", "capped"], "pkg.ping": []}
