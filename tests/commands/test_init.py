"""`init`: the first goldens and settings."""

import tomllib

from tests.support.releases import FETCH


def test_init_keeps_the_rest_of_the_file_and_is_harmless_twice(project):
    original = b'\xef\xbb\xbf# mine\r\n[project]\r\nname   = "pkg"  # odd spacing'
    project.write({"pyproject.toml": original})
    project.module(FETCH)
    project.module("import missing_extra", "plot")
    said = project.run("init").stdout
    assert (
        "pkg.plot: ModuleNotFoundError" in said
        and "id: apicompat-check" in said
        and "--format github" in said
    )
    written = (project.root / "pyproject.toml").read_bytes()
    assert written.startswith(original) and written.count(b"\n") == written.count(b"\r\n")
    assert tomllib.loads(written.decode("utf-8-sig"))["tool"]["apicompat"] == {
        "packages": ["pkg"],
        "optional": ["pkg.plot"],
    }
    project.run("check")
    goldens = project.goldens()
    project.module("")
    project.run("init")
    assert ((project.root / "pyproject.toml").read_bytes(), project.goldens()) == (written, goldens)


def test_init_fills_in_an_existing_table_and_records_flags(project):
    project.configure("""
        exclude = ["pkg.old"]
        [tool.other]
        key = 1
    """)
    project.write({"lib/pkg/__init__.py": FETCH})
    project.run("init", "--search-path", "lib")
    assert tomllib.loads(project.read("pyproject.toml"))["tool"] == {
        "apicompat": {
            "packages": ["pkg"],
            "search-paths": ["lib"],
            "goldens": ".goldens",
            "exclude": ["pkg.old"],
        },
        "other": {"key": 1},
    }


def test_init_writes_nothing_if_the_package_is_broken(project):
    before = project.read("pyproject.toml")
    project.module("def f(:")
    assert "SyntaxError" in project.error("init")
    assert (project.read("pyproject.toml"), project.goldens()) == (before, {})


def test_init_adds_no_pyproject_that_it_can_do_without(project):
    (project.root / "pyproject.toml").unlink()
    project.write({"setup.py": "setup(name='pkg', packages=['pkg'])", "pkg/__init__.py": FETCH})
    project.run("init")
    project.run("check")
    assert not (project.root / "pyproject.toml").exists()
