"""`notes`: what they say, and that Markdown, reStructuredText and towncrier read them as meant."""

import sys

import docutils.core
import markdown_it
import pytest

from tests.support.projects import Project
from tests.support.releases import ACCEPT

OLD = """
    import warnings
    LIMIT = 5
    def fetch(url, retries=1): ...
    def load(): ...
    def read(path): ...
    def slurp():
        warnings.warn("slurp is deprecated in favour of read()", DeprecationWarning)
    def get_name(first, last): ...
    class Client:
        def get(self, url, timeout=10): ...
"""
NEW = """
    import enum, warnings
    LIMIT = 6
    def fetch(url): ...
    def load():
        warnings.warn("It will be removed in 3.0; use `read` instead.", DeprecationWarning)
    def read(path: str) -> bytes: ...
    def get_names(first, last): ...
    class Mode(enum.Enum):
        FAST = 1
    class Client:
        def get(self, url: str, timeout=30, *, auth=None, proxy=None): ...
        @property
        def closed(self): ...
"""
REASON = "it was *always* ignored_ by <b>us</b> @team |x|"
NOTES = """\
### Breaking changes

- Removed the parameter `retries` from `pkg.fetch`. It was \\*always\\* ignored\\_ by &lt;b&gt;us&lt;/b&gt; \\@team \\|x\\|.
- Removed the function `pkg.get_name`. See `pkg.get_names`.
- Removed the function `pkg.slurp`. Use `pkg.read` instead.

### Changed

- The value of `pkg.LIMIT` changed from `5` to `6`.
- `pkg.Client.get`: the default of `timeout` changed from `10` to `30`.
- The type annotations of `pkg.read` and `pkg.Client.get` have changed.

### Deprecated

- Deprecated the function `pkg.load`. Use `pkg.read` instead. Removal is planned for 3.0.

### Added

- Added the property `pkg.Client.closed`.
- Added the parameters `auth` and `proxy` to `pkg.Client.get`.
- Added the enum `pkg.Mode`.
- Added the function `pkg.get_names`.
"""


@pytest.fixture(scope="module")
def first_change(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("notes") / "project")
    project.module(OLD)
    project.commit("v1.0.0")
    project.module(OLD.replace(", retries=1", ""))
    project.run("update")
    project.run(*ACCEPT, REASON)
    project.module(NEW)
    return project


@pytest.fixture
def changed(project, first_change):
    project.copy_from(first_change)
    return project


def test_markdown(changed):
    text = changed.run("notes").stdout
    assert text == NOTES
    html = markdown_it.MarkdownIt().render(text)
    assert "It was *always* ignored_ by &lt;b&gt;us&lt;/b&gt; @team |x|." in html


def test_rst_and_json(changed):
    text = changed.run("notes", "--format", "rst").stdout
    tree = docutils.core.publish_doctree(text, settings_overrides={"halt_level": 1})
    assert f"Removed the parameter retries from pkg.fetch. I{REASON[1:]}." in tree.astext()
    assert "``pkg.Mode``" in text
    notes = changed.report("notes", code=0)["notes"]
    assert notes[0]["reason"] == REASON
    assert (notes[2]["paths"], notes[2]["replacement"]) == (["pkg.slurp"], "pkg.read")


def test_a_long_signature_or_value_is_given_whole(project):
    signature = (
        "(address: str, *, connection_timeout: float = 1.0, follow_redirects: bool = True, "
        "maximum_redirections: int = 3, verify_certificates: bool = True, "
        "authentication_handler: object = None) -> str"
    )
    old = "'Welcome aboard, dearest travellers, and kindly remember everything concerning luggage today'"
    new = old.replace("luggage", "suitcases")
    project.module(f"""
        from typing import overload
        @overload
        def fetch{signature}: ...
        @overload
        def fetch(address: bytes) -> bytes: ...
        def fetch(address, **options): ...
        @overload
        def load{signature}: ...
        @overload
        def load(address: bytes) -> bytes: ...
        def load(address, **options): ...
        def greet(text={old}): ...
    """)
    project.commit("v1.0.0")
    project.module(f"""
        from typing import overload
        from typing_extensions import deprecated
        @overload
        def fetch(address: str) -> str: ...
        @overload
        def fetch(address: bytes) -> bytes: ...
        def fetch(address): ...
        @overload
        @deprecated("it is going")
        def load{signature}: ...
        @overload
        def load(address: bytes) -> bytes: ...
        def load(address, **options): ...
        def greet(text={new}): ...
    """)
    assert [line for line in project.run("notes").stdout.splitlines() if line[:1] == "-"] == [
        f"- `pkg.fetch`: no overload takes this call of `{signature}` any more.",
        f"- `pkg.greet`: the default of `text` changed from `{old}` to `{new}`.",
        f"- `pkg.load`: the overload `{signature}` is now deprecated.",
    ]


def test_the_notes_of_a_tagged_commit_are_that_releases(changed):
    changed.commit("v2.0.0")
    assert "pkg.Mode" in changed.run("notes").stdout
    changed.commit()
    result = changed.run("notes")
    assert (result.stdout, "since v2.0.0" in result.stderr) == ("", True)


def test_fragments(changed):
    def fragments():
        return {file.name: file.read_text() for file in (changed.root / "news").iterdir()}

    changed.write({"towncrier.toml": '[tool.towncrier]\nname = "pkg"\ndirectory = "news"'})
    changed.write({"news/12.bugfix.rst": "Ours."})
    assert changed.run("notes", "--fragments", "news").stdout == ""
    first = fragments()
    draft = changed.call(sys.executable, "-m", "towncrier", "build", "--draft", "--version", "2")
    assert "- Added the enum ``pkg.Mode``." in draft.stdout
    assert draft.stdout.count("\n- ") == len(first) == 12

    (edited,) = [name for name in first if "pkg-Mode" in name]
    changed.write({f"news/{edited}": "In our own words."})
    changed.run("notes", "--fragments", "news")
    assert fragments() == first | {edited: "In our own words."}
    changed.module(OLD)
    changed.run("notes", "--fragments", "news")
    assert fragments().keys() == {"12.bugfix.rst", edited}


def test_fragments_have_the_projects_own_types(changed):
    settings = '[tool.towncrier]\nfilename = "NEWS.md"\n'
    types = "".join(
        f"[tool.towncrier.fragment.{each}]\n" for each in ("added", "removed", "changed")
    )
    changed.write({"towncrier.toml": settings + types})
    changed.run("notes", "--fragments", "news")
    endings = {file.name.partition(".")[2] for file in (changed.root / "news").iterdir()}
    assert endings == {"added.md", "removed.md", "changed.md"}
    changed.write({"towncrier.toml": settings + "[tool.towncrier.fragment.fix]"})
    assert "none of towncrier's types (fix)" in changed.error("notes", "--fragments", "other")
