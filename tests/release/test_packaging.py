"""Ranges, extras and classifiers, which goldens don't hold."""

import pytest

from apicompat.model.api import Api, Module
from apicompat.project.metadata import project_table
from apicompat.project.metadata_files import MetadataFiles
from apicompat.release.packaging import compare_packaging
from apicompat.sides.contents import Contents
from apicompat.sides.loading import Side
from tests.support.releases import GATE

HEAD = '[project]\nname = "pkg"\nversion = "1.0"\nrequires-python = ">=3.9"\n'
POETRY = (
    '[tool.poetry]\nname = "pkg"\nversion = "1.0"\n[tool.poetry.dependencies]\npython = "^3.9"\n'
)
EXTRAS = (
    HEAD + '[project.optional-dependencies]\ncloud = ["boto3"]\nfast = ["ujson"]\ndev = ["ruff"]\n'
)


def findings(old, new, file="pyproject.toml"):
    def side(text):
        table = project_table(MetadataFiles({file: text.encode()}.get))
        return Side("", Api(modules={"pkg": Module("pkg")}), contents=Contents(table, {}))

    return [f"{each.severity}: {each.message}" for each in compare_packaging(side(old), side(new))]


def requiring(*requirements):
    return HEAD + f"dependencies = {list(requirements)}\n"


@pytest.mark.parametrize(
    ("old", "new", "is_narrowed"),
    [
        ("a>=1", "a>=1,<9", True),
        ("a", "a==2.1", True),
        ("a>=1.2", "a>=1.2.1", True),
        ("a>=1.2", "a>=1.2,!=1.5.*", True),
        ("a~=1.2", "a~=1.2.0", True),
        ("a>=1.2", "a~=1.2", True),
        ("a~=1.2", "A >= 1.2.0, < 2", False),
        ("a==1.2.*", "a>=1.2,<1.3", False),
        ("a>=1.2,<2", "a>=1", False),
        ("a>=1.2", "b>=3", False),
    ],
)
def test_a_range(old, new, is_narrowed):
    assert bool(findings(requiring(old), requiring(new))) == is_narrowed


def test_ranges_are_compared_where_they_apply():
    split = requiring('a>=1; python_version < "3.10"', 'a>=2; python_version >= "3.10"')
    assert findings(split, requiring("a>=2").replace("3.9", "3.10")) == []
    assert findings(split, requiring("a>=2")) == ["warning: it now requires a>=2, instead of a>=1"]
    assert findings(requiring("a"), requiring("a", 'a<2; os_name == "nt"')) == [
        "warning: it now requires a<2, instead of any version"
    ]


def test_a_sibling_in_step_with_the_project():
    old, new = requiring("pkg-core==1.0"), requiring("pkg-core==1.1")
    assert findings(old, new.replace('"1.0"', '"1.1"')) == []
    assert len(findings(old, new.replace('"1.0"', '"2.0"'))) == 1


def test_ranges_of_extras():
    old = EXTRAS + 'all = ["pkg[cloud,dev]"]'
    assert findings(old, old.replace('"ruff"', '"ruff>=1"')) == []
    assert findings(old, old.replace('"boto3"', '"boto3>=1"')) == [
        "warning: it now requires boto3>=1 with the extras 'cloud' and 'all', instead of any version"
    ]


def test_ranges_of_poetry_and_setuptools():
    old = POETRY + 'a = "^1.2"'
    assert findings(old, requiring("a>=1.2,<2")) == []
    assert len(findings(old, POETRY + 'a = { version = "~1.2" }')) == 1
    old = "[metadata]\nname = pkg\n[options]\ninstall_requires =\n  a>=1  # why\n"
    assert len(findings(old, old.replace(">=1", ">=2"), "setup.cfg")) == 1


@pytest.mark.parametrize(
    ("old", "new", "severities"),
    [
        ('web = ["pkg[cloud,fast]"]', 'web = ["pkg[fast]"]', ["breaking"]),
        ('all = ["boto3", "ujson"]', 'all = ["ujson"]', ["breaking"]),
        ('web = ["boto3", "flask"]', 'web = ["flask"]', ["warning"]),
        ('all = ["pkg[cloud,fast]"]', 'all = ["ujson", "boto3"]', []),
        ('all = ["pkg[cloud,dev]"]', 'all = ["pkg[cloud]"]', []),
        ('test = ["pkg[cloud,fast]"]', 'test = ["pkg[fast]"]', []),
    ],
)
def test_an_extra_that_includes_others(old, new, severities):
    assert [each.split(":")[0] for each in findings(EXTRAS + old, EXTRAS + new)] == severities


def test_a_dropped_classifier():
    old = HEAD + 'classifiers = ["Programming Language :: Python :: 3.9"]'
    assert findings(old, HEAD) == [
        "warning: the classifiers no longer list Python 3.9, where it still installs"
    ]
    assert findings(old, HEAD.replace("3.9", "3.10")) == []
    assert findings(old, POETRY) == []
    listing_several = old.replace('"]', '", "Programming Language :: Python :: 3.10"]')
    assert findings(listing_several, HEAD) == []


def test_none_of_it_is_drift(project):
    old = EXTRAS + 'all = ["pkg[cloud,fast,dev]"]'
    project.write({"pyproject.toml": old})
    project.module("")
    project.run("update")
    project.commit("v1.0")
    project.write({"pyproject.toml": old.replace('"ruff"', '"mypy"').replace("boto3", "boto3<2")})
    assert project.findings(*GATE, code=0) == [("dependency-narrowed", "pkg")]
    project.write({"pyproject.toml": old.replace("cloud,", "")})
    project.run("update")
    assert ("extra-narrowed", "pkg") in project.findings(*GATE)
