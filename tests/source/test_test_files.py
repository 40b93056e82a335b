"""A module is a test by its name and place."""

import pytest

from apicompat.probe.inputs.files import submodules
from apicompat.source import test_files


@pytest.mark.parametrize(
    ("package", "files", "tests"),
    [
        ("pkg", "conftest tests core", "conftest tests"),
        ("pkg", "stat stat_tests testing test t_test test_normality", ""),
        ("pkg", "utils test_utils client test_client", ""),
        ("pkg", "core test_core _io io_test", "test_core io_test"),
        ("pkg.sub", "test_sub", "test_sub"),
        ("pkg", "a b c a_test b_test c_test all_test", "a_test b_test c_test all_test"),
        ("pkg.test", "client runner utils testcases", ""),
        ("pkg.test", "test_a test_utils util", "test_a test_utils"),
        ("pkg.testing", "test_database", ""),
        ("pkg.testing.suite", "test_a test_b test_c", "test_a test_b test_c"),
        ("pkg.stats", "t_test z_test f_test", ""),
    ],
)
def test_names_and_places(package, files, tests):
    assert test_files.tests_among(package, files.split(), [], lambda name: "") == set(tests.split())


@pytest.mark.parametrize(
    ("file", "source", "is_test"),
    [
        ("tests.py", "", True),
        ("tests.py", "from django.test import TestCase", True),
        ("tests.py", "def test_mean():\n    assert mean([1]) == 1", True),
        ("tests.py", "import unittest\n__all__ = ['suite']", True),
        ("tests.py", "__all__ = ['student_t']", False),
        ("tests.py", "def student_t(a, b):\n    assert a", False),
        ("tests.py", "def test_odd(value):\n    return value % 2", False),
        ("tests/__init__.py", "", True),
        ("tests/__init__.py", "def chi2(a): ...", False),
        ("tests.py", "def test_normal(x):\n    assert x\ndef t_test(a): ...", False),
        ("tests/__init__.py", "__all__ = [\n    'student_t',\n]", False),
    ],
)
def test_a_module_named_tests_may_be_for_users(project, file, source, is_test):
    project.write({f"pkg/{file}": source})
    (module,) = submodules("pkg", [str(project.root / "pkg")])
    assert module.is_test == is_test


def test_a_folder_of_tests_may_have_helpers(project):
    project.write({"pkg/tests/__init__.py": "def fixture(): ...", "pkg/tests/test_a.py": ""})
    assert submodules("pkg", [str(project.root / "pkg")])[0].is_test


TEST_CASE = "class T(TestCase):\n    def test_a(self):\n        self.assertTrue(1)\n"
RUN = "def nested(): ...\nif __name__ == '__main__':\n    nested()"


@pytest.mark.parametrize(
    ("files", "is_left_out"),
    [
        ({"test_util.py": TEST_CASE}, True),
        ({"test_util.py": TEST_CASE.replace("test_a", "assert_ok")}, False),
        ({"test_util.py": TEST_CASE + "    def make(self): raise NotImplementedError"}, False),
        ({"benchmarks/__init__.py": "", "benchmarks/nested.py": RUN}, True),
        ({"benchmarks.py": RUN}, True),
        ({"benchmark.py": RUN}, False),
        ({"bench/io.py": "class Read:\n    def time_csv(self): ..."}, True),
        ({"benchmarks/__init__.py": "", "benchmarks/curves.py": "def sphere(x): ..."}, False),
        ({"benchmark/__init__.py": "from .timer import nested", "benchmark/timer.py": RUN}, False),
    ],
)
def test_the_source_settles_a_doubtful_name(project, files, is_left_out):
    project.write({f"pkg/{name}": source for name, source in {"util.py": "", **files}.items()})
    assert submodules("pkg", [str(project.root / "pkg")])[0].is_test == is_left_out
