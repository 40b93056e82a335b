"""What `--fix` writes, and what it leaves."""

import pytest

from apicompat.commands.impact import write_fixes
from tests.impact.sources import library_of, survey

pytestmark = pytest.mark.xdist_group("impact fixes")

SHARED = """
import struct, warnings
class int32: ...
class int64: ...
intp = int64 if struct.calcsize("P") == 8 else int32
inf = float("inf")
"""
OLD = {
    "__init__": SHARED
    + """
int0 = intp
Inf = inf
globals()["long"] = int64
WAIT = DELAY = 1
PAUSE = DELAY
def paint(colour=1): ...
def scale(value, *, by=1): ...
def fading(): ...
""",
    "parser": "def split(): ...\ndef other(): ...",
    "shell": "def quote(): ...",
}
NEW = {
    "__init__": SHARED
    + """
DELAY = 2
def paint(color=1): ...
def scale(value, /, *, by=1): ...
def fading():
    warnings.warn("fading is going; use paint", DeprecationWarning)
""",
    "parser": """
        import warnings
        def other(): ...
        def __getattr__(name):
            if name != "split": raise AttributeError(name)
            from .shell import split
            warnings.warn("moved", DeprecationWarning)
            return split
    """,
    "shell": "def quote(): ...\ndef split(): ...",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return library_of(tmp_path_factory.mktemp("library"), OLD, NEW)


def report_on(folder, library, source):
    (report,) = survey(folder, library, {"app.py": source}, "fix").reports
    return report


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import pkg\npkg.Inf, pkg.int0", "import pkg\npkg.inf, pkg.intp"),
        ("import pkg\n'é', (pkg).Inf, pkg.Inf", "import pkg\n'é', (pkg).inf, pkg.inf"),
        ("lazy from pkg import Inf", "lazy from pkg import inf as Inf"),
        (
            "import pkg.parser\nimport pkg.shell\npkg.parser.split()",
            "import pkg.parser\nimport pkg.shell\npkg.shell.split()",
        ),
        (
            "from pkg import parser, shell as sh\nparser.split()",
            "from pkg import parser, shell as sh\nsh.split()",
        ),
        (
            "# Why\nimport pkg.parser  # how\npkg.parser.split()\npkg.parser.split()",
            "# Why\nimport pkg.shell\nimport pkg.parser  # how\npkg.shell.split()\npkg.shell.split()",
        ),
        (
            "from pkg.parser import other, split\nfrom pkg.shell import split\n",
            "from pkg.parser import other\nfrom pkg.shell import split\n",
        ),
        (
            "if a:\n    import pkg.shell\nimport pkg.parser\npkg.parser.split",
            "if a:\n    import pkg.shell\nimport pkg.shell\nimport pkg.parser\npkg.shell.split",
        ),
    ],
)
def test_what_is_certain_is_fixed(tmp_path, library, before, after):
    report = report_on(tmp_path, library, before)
    assert (report.fixed.after.decode(), report.uses_once_fixed) == (after, [])


@pytest.mark.parametrize(
    "source",
    [
        "import pkg\npkg.long",  # the same object here, and perhaps nowhere else
        "import pkg\npkg.PAUSE",  # its other name has another value now
        "import pkg\npkg.Inf = 1",
        "import pkg\npkg.scale(**options, value=1)",
        "from pkg import parser\ndef f(pkg): parser.split()",
        "import pkg\ntry: pass\nexcept OSError : pkg.paint(colour=2)",
        "import pkg\nif 1:\n\f    pkg.paint(colour=2)\n    pkg.paint(colour=2)",
        "from pkg.parser import (\n  split,  # why\n  other,\n)",
    ],
)
def test_what_is_not_certain_is_left(tmp_path, library, source):
    report = report_on(tmp_path, library, source)
    assert report.uses and report.fixed is None


def test_a_file_that_changes_meanwhile_is_left(tmp_path, library):
    report = report_on(tmp_path, library, "import pkg\npkg.Inf")
    report.path.write_text("# The editor saved this")
    write_fixes([report])
    assert report.path.read_text() == "# The editor saved this"
    assert report.why_unfixed == "it has changed since it was read"


def test_a_deprecations_own_message_is_the_hint(tmp_path, library):
    (use,) = report_on(tmp_path, library, "import pkg\npkg.fading()").uses
    assert use.finding.message.endswith('the library says: "fading is going; use paint"')
