"""Which modules are a package's own tests. Names and places decide, bar one doubtful name."""

from __future__ import annotations

import re
from collections.abc import Collection

_ALWAYS = ("conftest", "tests")
_FOLDERS_OF_TESTS = frozenset({"test", "testing", "testsuite", "unit_tests", "unittests"})
# As `test_utils`, each is a usual name for what a package offers to its users' tests.
_HELPERS = frozenset(
    "app base case cases client common fixtures helper helpers lib runner server support tools "
    "util utilities utils".split()
)
_MANY = 3
_EXPORTS = r"^__all__\b[^=\n]*= *[\[(]\s*[\"'#]"
_DEFINITION = r"^(?:async def|def|class) ([A-Za-z]\w*)"
_USES_A_FRAMEWORK = (
    r"^\s*(from|import) .*\b(unittest|pytest|nose2?|hypothesis|doctest|\w*TestCase)\b"
)
_ASSERTS = r"^\s+(self\.)?assert"


def tests_among(package: str, files: Collection[str], folders: Collection[str]) -> set[str]:
    """Of the modules and the subpackages directly in a package."""
    everything = {*files, *folders}
    tests = everything.intersection(_ALWAYS)
    named_as_tests = {name for name in files if _subject_of(name)}
    suspects = {name for name in named_as_tests if _subject_of(name) not in _HELPERS}
    if suspects and _is_folder_of_tests(package, len(named_as_tests), len(files)):
        return tests | named_as_tests
    return tests | _kept_beside_code(suspects, {*everything, package.rpartition(".")[2]})


def _kept_beside_code(suspects: set[str], modules: set[str]) -> set[str]:
    subjects = {name.lstrip("_") for name in modules}
    beside_subject = {name for name in suspects if _subject_of(name).lstrip("_") in subjects}
    if len(beside_subject) >= _MANY:  # that is this package's way, so the others are tests too
        return suspects
    return beside_subject


def is_for_users(source: str) -> bool:
    """Whether a module named `tests` offers something, as one of statistical tests does."""

    def has(pattern: str) -> bool:
        return re.search(pattern, source, re.MULTILINE) is not None

    if has(_USES_A_FRAMEWORK):
        return False
    names = re.findall(_DEFINITION, source, re.MULTILINE)
    tests = [name for name in names if name.lower().startswith("test") and has(_ASSERTS)]
    return has(_EXPORTS) or (bool(names) and 2 * len(tests) <= len(names))


def may_be_test(name: str) -> bool:
    """Whether a module of this name is a test in some places."""
    return name in _ALWAYS or bool(_subject_of(name))


def _subject_of(name: str) -> str:
    """`x` for `test_x` and `x_test`, the names that pytest collects; empty for any other."""
    if name.startswith("test_"):
        return name.removeprefix("test_")
    if name.endswith("_test"):
        return name.removesuffix("_test")
    return ""


def _is_folder_of_tests(package: str, tests: int, files: int) -> bool:
    if _FOLDERS_OF_TESTS.isdisjoint(package.split(".")[1:]):
        return False
    if tests >= _MANY:
        return True
    return not package.endswith(".testing") and files <= 2 * tests
