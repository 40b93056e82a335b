"""Each way to declare metadata gives what the wheel that is built from it would."""

from importlib.metadata import PathDistribution

import pytest
from poetry.core.masonry.api import prepare_metadata_for_build_wheel

from apicompat.project.checkout import load_checkout
from apicompat.project.metadata import declared_metadata, installed_table, metadata_in
from apicompat.project.settings import Flags
from apicompat.resolve.view import pythons_of
from apicompat.system.errors import ApicompatError

EXPECTED = {
    "version": "",
    "name": "pkg",
    "requires_python": ">=3.10,<4.0",
    "dependencies": ["attrs", "typing-extensions"],
    "extras": {"all": ["ujson"], "fast": ["ujson"]},
    "entry_points": {"console_scripts": {"tool": "pkg:main"}, "gui_scripts": {}},
}
DECLARATIONS = {
    "project": {
        "pyproject.toml": """
            [project]
            name = "pkg"
            requires-python = "<4.0, >= 3.10"
            dependencies = ["attrs>=23", "typing_extensions; python_version < '3.12'"]
            optional-dependencies = { fast = ["ujson"], all = ["pkg[fast]"] }
            scripts.tool = "pkg:main"
        """
    },
    "poetry": {
        "pyproject.toml": """
            [tool.poetry]
            name = "pkg"
            extras = { fast = ["ujson"], all = ["ujson"] }
            scripts.tool = "pkg:main"
            [tool.poetry.dependencies]
            python = "^3.10"
            attrs = "*"
            typing-extensions = { version = "^4", python = "<3.12" }
            ujson = { version = "*", optional = true }
        """
    },
    "setup.cfg": {
        "setup.cfg": """
            [metadata]
            name = pkg
            [options]
            Python-Requires = >=3.10,<4.0
            install_requires = file: requirements.txt
            [options.extras_require]
            fast = ujson
            all = ujson
            [options.entry_points]
            console_scripts =
                tool = pkg:main
        """,
        "requirements.txt": b"\xef\xbb\xbfattrs  # for models\r\n# a comment\r\ntyping_extensions\r\n",
    },
    "setup.py": {
        "setup.py": """
            from setuptools import setup
            setup(
                name="pkg",
                python_requires=">=3.10,<4.0",
                install_requires=["attrs"],
                extras_require={
                    "fast": ["ujson"],
                    "all": "ujson",
                    ":python_version < '3.12'": ["typing-extensions"],
                },
                entry_points={"console_scripts": ["tool = pkg:main"]},
            )
        """
    },
}


def metadata_of(project, files, monkeypatch):
    (project.root / "pyproject.toml").unlink()
    project.write({**files, "pkg/__init__.py": ""})
    monkeypatch.chdir(project.root)
    return declared_metadata(load_checkout(Flags()))["pkg"]


@pytest.mark.parametrize("files", DECLARATIONS.values(), ids=DECLARATIONS)
def test_each_way_to_declare_it(project, files, monkeypatch):
    assert metadata_of(project, files, monkeypatch) == EXPECTED


def test_what_a_script_computes_is_unknown_rather_than_empty(project, monkeypatch):
    script = 'from setuptools import setup\nsetup(name="pkg", install_requires=read("base.in"))'
    metadata = metadata_of(project, {"setup.py": script}, monkeypatch)
    assert (metadata["dependencies"], metadata["extras"]) == (None, {})


POETRY = """
    [tool.poetry]
    name = "pkg"
    version = "1"
    description = ""
    authors = []
    extras.fast = ["UJSON"]
    dependencies = {{ python = "{}", ujson = "*", attrs = "*" }}
"""


@pytest.mark.parametrize(
    "python",
    ["^3.9.1", ">=3.9, <4", ">=3.9 <4", "3.11.*", "3.11", "~3.11", "^3", "*", "~2.7 || ^3.6"],
)
def test_poetrys_syntax_for_pythons(project, monkeypatch, tmp_path, python):
    declared = metadata_of(project, {"pyproject.toml": POETRY.format(python)}, monkeypatch)
    built = PathDistribution(tmp_path / prepare_metadata_for_build_wheel(str(tmp_path)))
    wheels = metadata_in(installed_table(built))
    assert pythons_of(declared.pop("requires_python")) == pythons_of(wheels.pop("requires_python"))
    assert declared == wheels


def test_a_constraint_that_poetry_would_refuse(project, monkeypatch):
    with pytest.raises(ApicompatError, match='python = "newest"'):
        metadata_of(project, {"pyproject.toml": POETRY.format("newest")}, monkeypatch)
