"""Goldens that the format 1 release really wrote keep working."""

import shutil

import pytest

from tests.support.projects import REPOSITORY


@pytest.fixture
def released(project):
    for folder in ("src", "goldens"):
        shutil.copytree(REPOSITORY / "tests/fixtures/format1" / folder, project.root / folder)
    return project


def test_unchanged_code_passes_check_and_the_gate(released):
    released.commit("v1.0.0")
    assert released.findings("check", code=0) == []
    assert released.findings("check", "--against", "v1.0.0", code=0) == []


def test_a_break_is_found(released):
    released.module(released.read("src/pkg/__init__.py").replace(" = WORDS)", ")"))
    assert released.findings("check") == [("parameter-made-required", "pkg.pick")]
