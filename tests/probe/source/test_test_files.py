"""A module is a test by its name and place."""

import pytest

from apicompat.probe.source import test_files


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
    assert test_files.tests_among(package, files.split(), []) == set(tests.split())
