"""`[tool.apicompat]`, and the flags that override it."""

import pytest


def test_setup_runs_first(project):
    project.write(
        {
            "src/_boot.py": """
        ready = []
        def go(): ready.append(1)
    """
        }
    )
    project.module("""
        import _boot
        assert _boot.ready
    """)
    project.configure('setup = "_boot:go"')
    project.run("update")
    assert "setup _boot:nope failed" in project.error("check", "--setup", "_boot:nope")


def test_paths_in_a_config_file_are_relative_to_it_and_flags_win(project):
    project.module("")
    project.write(
        {
            "ci/api.toml": """
        [tool.apicompat]
        goldens = "here"
        search-paths = ["../src"]
    """
        }
    )
    project.run("update", "--config", "ci/api.toml")
    project.run("update", "--config", "ci/api.toml", "--goldens", "there")
    assert (project.root / "ci/here/pkg.pbtxt").exists() and (
        project.root / "there/pkg.pbtxt"
    ).exists()


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("exlude = []", "unknown key 'exlude' in [tool.apicompat]; did you mean 'exclude'?"),
        ("search_paths = []", "did you mean 'search-paths'?"),
        ("exclude = 3", "exclude must be a list of strings"),
        ('exclude = ["pkg/internal"]', "exclude must be dotted paths"),
        ('exclude = ["pkg.*"]', "leaves nothing to check"),
        ("timeout = 0", "positive number"),
        ('dialect = "tf"', '"apicompat" or "tensorflow"'),
        ("goldens = ", "not valid TOML"),
        ("<<<<<<< HEAD", "pyproject.toml:5: merge-conflict markers"),
        ('python = "nowhere/python"', "no Python interpreter"),
    ],
)
def test_bad_configuration(project, table, expected):
    project.module("")
    project.configure(table)
    assert expected in project.error("update")


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ('severity.name-remove = "warning"', "did you mean 'name-removed'"),
        ('severity.name-removed = "ignore"', "breaking or warning or compatible"),
    ],
)
def test_a_wrong_severity(library, table, expected):
    library.configure(table)
    assert expected in library.error("check")


def test_configuration_with_a_bom_and_crlf(project):
    project.module("")
    project.write(
        {"pyproject.toml": b'\xef\xbb\xbf[tool.apicompat]\r\n# why\r\ngoldens   = "api"\r\n'}
    )
    project.run("update")
    assert (project.root / "api/pkg.pbtxt").exists()


def test_a_config_file_without_the_table_is_refused(library):
    library.configure("timeout = 60")
    library.write({"other.toml": ""})
    assert "other.toml has no [tool.apicompat]" in library.error("check", "--config", "other.toml")


def test_a_timeout_of_zero_is_refused(library):
    assert "timeout must be a positive number" in library.error("check", "--timeout", "0")
