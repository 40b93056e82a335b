"""The functions that `apicompat` exports."""

import sys

import pytest

import apicompat


def test_the_python_api(library, monkeypatch):
    monkeypatch.chdir(library.root)
    old = apicompat.load("goldens")
    assert old == apicompat.snapshot(python=sys.executable)
    library.module("def fetch(url, timeout=10): ...")
    (finding,) = apicompat.compare(
        old, apicompat.snapshot("pkg", search_paths=[library.root / "src"])
    )
    assert isinstance(finding, apicompat.Finding)
    assert (finding.rule, finding.path, finding.severity) == (
        "name-removed",
        "pkg.Client",
        apicompat.Severity.BREAKING,
    )
    with pytest.raises(apicompat.ApicompatError, match="no goldens"):
        apicompat.load("src")
