"""`diff` between folders, git refs, wheels and releases."""

import shutil

import pytest

from tests.support.projects import make_wheel


def test_folders_and_refs(library):
    library.commit("v1.0.0")
    shutil.copytree(library.root / "goldens", library.root / "before")
    assert library.report("diff", "before", "git:v1.0.0", code=0)["findings"] == []
    library.module("def more(): ...", "extra")
    library.run("update")
    assert library.report("diff", "git:v1.0.0", "goldens", code=0)["bump"] == "minor"
    assert library.findings("diff", "goldens", "before") == [("module-removed", "pkg.extra")]
    library.run("diff", "goldens", "before", "--exclude", "pkg.extra")
    assert library.run(
        "diff", "goldens", "before", "--format", "markdown", code=1
    ).stdout.startswith("### Breaking changes\n\n- `pkg.extra`: module 'pkg.extra' was removed\n")


@pytest.mark.parametrize(
    ("side", "expected"),
    [
        ("nowhere", "not a goldens directory"),
        ("src", "no goldens in src"),
        ("git:v9", "unknown git ref"),
        ("git:--help", "unknown git ref"),
        ("six>=1", "name==version"),
    ],
)
def test_a_side_that_cannot_be_read(library, side, expected):
    library.commit()
    assert expected in library.error("diff", "goldens", side)


def test_wheels_and_releases(library):
    wheels = library.root / "wheels"
    make_wheel(wheels, "helper", "1.0", {"helper.py": ""})
    extras = {"lib/plot.py": "def draw(): ...", "lib/never.py": "import missing_extra"}
    old = make_wheel(
        wheels,
        "my_lib",
        "0.1",
        {"lib/__init__.py": "import helper\ndef f(a): ...", **extras},
        "helper",
    )
    make_wheel(
        wheels,
        "my_lib",
        "0.2",
        {"lib/__init__.py": "def f(): ...", **extras, "lib/plot.py": "import missing_extra"},
    )
    library.write(
        {"src/lib/__init__.py": "raise SystemExit('the checkout stood in for the release')"}
    )
    offline = {
        "PIP_NO_INDEX": "1",
        "UV_OFFLINE": "1",
        "PIP_FIND_LINKS": str(wheels),
        "UV_FIND_LINKS": str(wheels),
    }
    report = library.report(
        "diff", old, "my-lib==0.2", PYTHONPATH=str(library.root / "src"), **offline
    )
    assert [(each["rule"], each["path"]) for each in report["findings"]] == [
        ("parameter-removed", "lib.f"),
        ("module-unimportable", "lib.plot"),
    ]
    assert (report["bump"], report["skipped"], report["findings"][0]["file"]) == (
        "minor",
        ["lib.never", "lib.plot"],
        "lib/__init__.py",
    )
    assert "installing" not in library.run("diff", "my-lib==0.2", "my-lib==0.2", **offline).stderr
    assert "installing my-lib==9 failed" in library.error(
        "diff", "my-lib==0.2", "my-lib==9", **offline
    )
