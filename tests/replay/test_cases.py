"""The table of cases, all in one package and one run, on the oldest and on a recent Python."""

import json
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from apicompat.project.tables import as_list
from pythons import find
from tests.support.projects import Project

pytestmark = pytest.mark.xdist_group("replay")

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))
SECRET = "kept-from-view-7"


@pytest.fixture(scope="module", params=["3.10", "3.14"])
def replayed(request, tmp_path_factory):
    python = find(request.param) or pytest.skip(f"needs Python {request.param}")
    project = Project(tmp_path_factory.mktemp("replay") / "project")
    project.module("")
    project.write({"pytest.ini": "[pytest]\naddopts = --cov=pkg\nfilterwarnings = error\n"})
    for name, case in CASES.items():
        project.module(case["old"], name)
        head = f"import pytest\nfrom pkg import {name} as lib\n"
        project.write({f"tests/test_{name}.py": head + case.get("tests", "")})
    project.commit("v1.0.0")
    project.configure(version="1.0.1")
    for name, case in CASES.items():
        project.module(case["new"], name)
    words = "replay", "v1.0.0", "--python", python, "--format", "json"
    result = project.run(*words, code=1, SERVICE_TOKEN=SECRET)
    return project, result, json.loads(result.stdout)


@pytest.mark.parametrize("name", CASES)
def test_a_case_has_just_its_findings(replayed, name):
    *_, report = replayed
    found = [
        f"{each['rule']} {each['path']}: {each['message']}".replace(f"pkg.{name}.", "lib.")
        for each in report["findings"]
        if each["path"].startswith(f"pkg.{name}.")
    ]
    assert found == CASES[name].get("finds", [])
    is_unexplained = any(f"/test_{name}.py" in each["test"] for each in report["unexplained"])
    assert is_unexplained == (CASES[name].get("excuse") == "unexplained")


def test_the_tests_that_give_no_finding_are_counted(replayed):
    *_, report = replayed
    expected = Counter(each for case in CASES.values() for each in as_list(case.get("excuse")))
    del expected["unexplained"], report["tests"]["compared"]
    assert +Counter(report["tests"]) == expected


def test_a_finding_lists_its_tests(replayed):
    *_, report = replayed
    tests = {each["path"]: each["tests"] for each in report["findings"]}
    assert tests["pkg.now_raises.parse"] == [
        "tests/test_now_raises.py::test_empty",
        "tests/test_now_raises.py::test_falsy",
    ]
    assert len(tests["pkg.shared_fixture.connect"]) == 2
    assert tests["pkg.doctest.size"] == ["the examples in pkg.doctest.size"]


def test_a_secret_is_neither_printed_nor_kept(replayed):
    project, result, _ = replayed
    assert SECRET not in result.stdout + result.stderr
    kept = [each.read_bytes() for each in project.cache.rglob("*") if each.is_file()]
    assert kept and not any(SECRET.encode() in each for each in kept)
