"""Which modules are a package's own tests or benchmarks. The source settles a doubtful name."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence

_ALWAYS = ("conftest", "tests")
_FOLDERS_OF_TESTS = frozenset({"test", "testing", "testsuite", "unit_tests", "unittests"})
# As `test_utils`, each is a usual name for what a package offers to its users' tests.
_HELPERS = frozenset(
    "app base case cases client common fixtures helper helpers lib runner server support tools "
    "util utilities utils".split()
)
BENCHMARKS = frozenset("bench benches benchmark benchmarks perf".split())
_MANY = 3
_EXPORTS = r"^__all__\b[^=\n]*= *[\[(]\s*[\"'#]"
_DEFINITION = r"^(?:async def|def|class) ([A-Za-z]\w*)"
_USES_A_FRAMEWORK = (
    r"^\s*(from|import) .*\b(unittest|pytest|nose2?|hypothesis|doctest|\w*TestCase)\b"
)
_ASSERTS = r"^\s+(self\.)?assert"
_FUNCTION = r"^(?:    )?(?:async )?def ([A-Za-z]\w*)"
_IS_TO_BE_SUBCLASSED = r"NotImplementedError|abstractmethod|^class \w+Mixin"
_IS_RUN = (
    r"^if __name__ *==|^(from|import) (asv_runner|pyperf|pytest|timeit)\b"
    r"|^\s*def (time|peakmem|bench)_\w+\((self|\))|^def test_\w+\(benchmark\b"
)


def tests_among(
    package: str, files: Collection[str], folders: Collection[str], source_of: Callable[[str], str]
) -> set[str]:
    """Of the modules and the subpackages directly in a package."""
    everything = {*files, *folders}
    tests = everything.intersection(_ALWAYS)
    tests.update(
        name for name in BENCHMARKS.intersection(files) if _is_a_program(name, source_of(name))
    )
    named_as_tests = {name for name in files if _subject_of(name)}
    helpers = {name for name in named_as_tests if _subject_of(name) in _HELPERS}
    suspects = named_as_tests - {name for name in helpers if not _holds_tests(source_of(name))}
    if suspects and _is_folder_of_tests(package, len(named_as_tests), len(files)):
        return tests | named_as_tests
    return tests | _kept_beside_code(suspects, {*everything, package.rpartition(".")[2]})


def _kept_beside_code(suspects: set[str], modules: set[str]) -> set[str]:
    subjects = {name.lstrip("_") for name in modules}
    beside_subject = {name for name in suspects if _subject_of(name).lstrip("_") in subjects}
    if len(beside_subject) >= _MANY:  # that is this package's way, so the others are tests too
        return suspects
    return beside_subject


def _has(pattern: str, source: str) -> bool:
    return re.search(pattern, source, re.MULTILINE) is not None


def _holds_tests(source: str) -> bool:
    """Rather than helpers, or a suite for users to run on their own classes."""
    if _has(_EXPORTS, source) or _has(_IS_TO_BE_SUBCLASSED, source) or not _has(_ASSERTS, source):
        return False
    names = re.findall(_FUNCTION, source, re.MULTILINE)
    return 2 * sum(name.startswith("test") for name in names) > len(names)


def _is_a_program(name: str, source: str) -> bool:
    """Of a lone module. In the singular, it is more often a tool for users."""
    return name.endswith("s") and _has(_IS_RUN, source) and not _has(_EXPORTS, source)


def is_for_users(source: str) -> bool:
    """Whether a module named `tests` offers something, as one of statistical tests does."""
    if _has(_USES_A_FRAMEWORK, source):
        return False
    names = re.findall(_DEFINITION, source, re.MULTILINE)
    tests = [name for name in names if name.lower().startswith("test") and _has(_ASSERTS, source)]
    return _has(_EXPORTS, source) or (bool(names) and 2 * len(tests) <= len(names))


def are_benchmarks(init: str, sources: Sequence[str]) -> bool:
    """Whether a folder named for them offers nothing, and most of its modules are to be run."""
    if any(_has(each, init) for each in (_EXPORTS, _DEFINITION, r"^from \S+ import")):
        return False
    return 2 * sum(_has(_IS_RUN, each) for each in sources) >= len(sources) > 0


def may_be_test(name: str) -> bool:
    """Whether a module of this name is a test or a benchmark in some places."""
    return name in _ALWAYS or name in BENCHMARKS or bool(_subject_of(name))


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
