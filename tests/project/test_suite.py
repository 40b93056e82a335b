import pytest

from apicompat.project.metadata import project_table
from apicompat.project.metadata_files import files_in
from apicompat.project.suite import pytest_arguments, requirements_of_tests

HEAD = '[project]\nname = "pkg"\nversion = "1"\n'


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {
                "pyproject.toml": HEAD
                + """
                optional-dependencies.tests = ["a>=1", "pkg[fast]", "mypy"]
                optional-dependencies.fast = ["b; python_version >= '3'"]
                optional-dependencies.yaml = ["PyYAML"]
                optional-dependencies.docs = ["sphinx"]
                """
            },
            ["a>=1", 'b; python_version >= "3"', "PyYAML"],
        ),
        (
            {
                "pyproject.toml": HEAD
                + """
                [dependency-groups]
                base = ["a"]
                test = [{ include-group = "Base" }, "b @ https://example.com/b.whl"]
                dev = ["pytest-mock", "sphinx", "python-dateutil"]
                """
            },
            ["a", "pytest-mock", "python-dateutil"],
        ),
        (
            {
                "pyproject.toml": """
                [tool.poetry]
                name = "pkg"
                group.test.dependencies = { a = "^1.2", b = { path = "../b" } }
                """
            },
            ["a<2.0,>=1.2"],
        ),
        (
            {"pyproject.toml": HEAD + '[tool.hatch.envs.hatch-test]\nextra-dependencies = ["a"]'},
            ["a"],
        ),
        ({"tox.ini": "[testenv]\ndeps =\n  a\n  old: PyYAML<5\n  -r other.txt\n"}, ["a", "PyYAML"]),
        ({"setup.py": "from setuptools import setup\nsetup(tests_require=['a'])"}, ["a"]),
        (
            {"requirements/tests.txt": b"\xef\xbb\xbfa==1 \\\r\n  --hash=sha256:0\r\nb  # why\r\n"},
            ["a==1", "b"],
        ),
        ({"requirements-dev.txt": "sphinx\nPyYAML==6\n"}, ["PyYAML==6"]),
    ],
)
def test_what_the_tests_require(project, files, expected):
    project.write(files)
    table = project_table(files_in(project.root))
    found = requirements_of_tests(project.root, table, {"yaml", "dateutil", "undeclared"})
    assert list(map(str, found)) == expected


@pytest.mark.parametrize(
    "files",
    [
        {
            "setup.cfg": "[tool:pytest]\naddopts =\n  --cov pkg -x\n  -m 'not network'\n  --ignore=live"
        },
        {"pytest.toml": '[pytest]\naddopts = ["-n", "4", "-m", "not network", "--ignore=live"]'},
    ],
)
def test_of_addopts_only_the_choice_of_tests_is_kept(project, files):
    project.write(files)
    arguments = pytest_arguments(project.root)
    assert "-m|not network|--ignore=live" in "|".join(arguments)
    assert not {"--cov", "-x", "-n"} & set(arguments)
