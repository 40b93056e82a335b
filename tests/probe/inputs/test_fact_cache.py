"""Facts are stored by content, and a bad entry costs only time."""

import pytest

from apicompat.probe.inputs.fact_cache import FactCache
from apicompat.source.extraction import extract
from apicompat.source.facts import no_facts

SOURCE = """
import os
class Box:
    def __init__(self, size: int = 1):
        self.size = size
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "module.py").write_text(SOURCE)
    return tmp_path / "module.py"


@pytest.fixture
def folder(tmp_path, file):
    """A cache's folder, which another process has filled."""
    (tmp_path / "facts").mkdir()
    FactCache(str(tmp_path / "facts")).prepare(str(file))
    return tmp_path / "facts"


def test_stored_facts_come_back_with_their_classes(file, folder):
    loaded = FactCache(str(folder)).load(str(file))
    assert repr(loaded) == repr(extract(SOURCE))


def test_an_entry_serves_any_file_with_that_content_and_no_other(file, folder):
    file = file.rename(file.with_name("moved.py"))
    FactCache(str(folder)).load(str(file))
    assert len(list(folder.iterdir())) == 1
    file.write_text("edited = 1")
    assert list(FactCache(str(folder)).load(str(file)).names) == ["edited"]


def test_a_damaged_entry_is_passed_over(file, folder):
    (entry,) = folder.iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"Box", b"Bag"))
    assert FactCache(str(folder)).load(str(file)) == extract(SOURCE)


def test_a_file_that_does_not_parse_has_no_facts(file, folder):
    file.write_text("def f(:")
    assert FactCache(str(folder)).load(str(file)) == no_facts()
