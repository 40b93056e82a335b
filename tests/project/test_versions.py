import pytest

from apicompat.project.metadata_files import files_in
from apicompat.project.versions import declared_version
from tests.support.version_sources import DECLARING, FROM_TAGS, with_version


@pytest.mark.parametrize("source", DECLARING)
def test_the_version_and_the_file_that_declares_it(project, source):
    project.write(with_version(DECLARING[source], "0.0.10rc1"))
    version = declared_version(files_in(project.root))
    assert version.text == "0.0.10rc1"
    assert version.text in project.read(version.source)
    assert files_in(project.root).name == "pkg"


@pytest.mark.parametrize("source", FROM_TAGS)
def test_a_version_that_comes_from_tags_is_not_declared(project, source):
    project.write({**FROM_TAGS[source], "src/pkg/_version.py": '__version__ = "7.0"'})
    assert declared_version(files_in(project.root)) is None


def test_a_computed_version_is_not_run(project):
    project.write(DECLARING["setuptools attr"])
    project.module("__version__ = str(open('ran', 'w'))", "_about")
    assert declared_version(files_in(project.root)) is None


def test_a_tuple_is_joined_as_setuptools_does(project):
    project.write(DECLARING["setuptools attr"])
    project.module("__version__ = (2, 1, 0)", "_about")
    assert declared_version(files_in(project.root)).text == "2.1.0"
