"""`--hook` and `update --staged`, through real commits."""

import pytest

from tests.support.hooks import committed_files, follow_advice, install_hook, refused_commit
from tests.support.projects import Project, make_environment

WITHOUT_TIMEOUT = """
    def fetch(url): ...
    class Client:
        def get(self): ...
"""
WITH_A_CLASS_TOO = """
    def fetch(url): ...
    class Client:
        def get(self): ...
    class Later: ...
"""
IMPORTING_NEW = """
    from ._new import fetch
    class Client:
        def get(self): ...
"""


@pytest.fixture
def hooked(released):
    install_hook(released, "check", "--hook")
    return released


def stage_part_of_the_work(project):
    project.module(WITHOUT_TIMEOUT)
    project.git("add", "src")
    project.module(WITH_A_CLASS_TOO)


def test_outside_a_repository_it_judges_the_files(library):
    library.run("check", "--hook")
    library.module(WITHOUT_TIMEOUT)
    assert "run `apicompat update` and" in library.run("check", "--hook", code=1).stdout
    assert "only in a git repository" in library.error("update", "--staged")
    library.run("update", "--hook", code=1)
    library.run("update", "--hook")


def test_unstaged_and_untracked_work_is_no_concern(hooked):
    hooked.module("def fetch(", "__init__")
    hooked.module("raise SystemExit", "scratch")
    hooked.module("def f(): ...", "announced")
    hooked.git("add", "--intent-to-add", "src/pkg/announced.py")
    hooked.write({"pyproject.toml": "[broken", "goldens/pkg.pbtxt": "broken"})
    index = (hooked.root / ".git/index").read_bytes()
    said = hooked.run("check", "--hook").stdout
    assert said == "The API of pkg (src/pkg) matches 2 goldens in goldens/.\n"
    hooked.run("update", "--hook")
    assert hooked.read("goldens/pkg.pbtxt") == "broken"
    assert (hooked.root / ".git/index").read_bytes() == index


def test_with_nothing_relevant_unstaged_the_cache_is_used(hooked):
    hooked.write({"README.md": "", "tests/test_it.py": ""})
    hooked.commit()
    hooked.write({"README.md": "More", "tests/test_it.py": "import pkg", "scratch.py": ""})
    hooked.run("check", PYTHONPROFILEIMPORTTIME="1")  # such a variable is part of the cache's key
    imports = hooked.run("check", "--hook", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "google.protobuf" not in imports


@pytest.mark.parametrize("mark", [None, "--assume-unchanged", "--skip-worktree"])
def test_a_staged_break_fails_although_the_working_tree_has_undone_it(hooked, mark):
    before = hooked.read("src/pkg/__init__.py")
    stage_part_of_the_work(hooked)
    hooked.module(before)
    if mark:
        hooked.git("update-index", mark, "src/pkg/__init__.py")
    (finding,) = hooked.report("check", "--hook")["findings"]
    assert (finding["rule"], finding["file"]) == ("parameter-removed", "src/pkg/__init__.py")


@pytest.mark.parametrize("verb", ["check", "update"])
def test_the_advice_for_partly_staged_work(released, verb):
    install_hook(released, verb, "--hook")
    stage_part_of_the_work(released)
    released.write({"src/other/__init__.py": "def f(): ..."})
    released.run("update")
    follow_advice(released, refused_commit(released))
    released.git("commit", "-m", "Part")
    assert committed_files(released) == ["goldens/pkg.pbtxt", "src/pkg/__init__.py"]
    assert "Later" in released.read("src/pkg/__init__.py")


def test_the_advice_for_commit_all(hooked):
    hooked.module(WITH_A_CLASS_TOO)
    assert follow_advice(hooked, refused_commit(hooked, "-a")) == [
        "git add src/pkg/__init__.py",
        "apicompat update --staged",
        "git add goldens",
    ]
    hooked.git("commit", "-am", "All")


def test_the_advice_for_a_commit_that_names_paths(hooked):
    hooked.module(WITHOUT_TIMEOUT)
    hooked.module("def f(): ...", "scratch")
    said = refused_commit(hooked, "src/pkg/__init__.py")
    assert "without naming paths" in said
    follow_advice(hooked, said)
    hooked.git("commit", "-m", "Named")
    assert committed_files(hooked) == ["goldens/pkg.pbtxt", "src/pkg/__init__.py"]


@pytest.mark.parametrize("verb", ["check", "update"])
def test_goldens_that_are_right_but_not_staged(hooked, verb):
    hooked.module(WITH_A_CLASS_TOO)
    hooked.git("add", "src")
    hooked.run("update")
    report = hooked.report(verb, "--hook")
    assert [(each["rule"], each["file"]) for each in report["findings"]] == [
        ("goldens-unsettled", "goldens/pkg.-later.pbtxt"),
        ("goldens-unsettled", "goldens/pkg.pbtxt"),
    ]
    assert follow_advice(hooked, report["summary"]) == ["git add goldens"]
    hooked.run(verb, "--hook")


def test_goldens_that_git_ignores(hooked):
    hooked.write({".gitignore": "__pycache__/\n*.pbtxt\n"})
    hooked.git("rm", "-q", "--cached", "goldens/pkg.pbtxt")
    assert follow_advice(hooked, refused_commit(hooked)) == ["git add --force goldens"]
    hooked.git("commit", "--allow-empty", "-m", "Again")


@pytest.mark.parametrize("verb", ["check", "update"])
def test_untracked_files_that_the_api_needs_are_told_from_scratch_files(released, verb):
    install_hook(released, verb, "--hook")
    released.module(IMPORTING_NEW)
    released.module("from pkg._deep.impl import fetch", "_new")
    released.module("", "_deep/__init__")
    released.module(
        """
        from pathlib import Path
        Path(__file__).with_name("table.json").read_text()
        def fetch(url, timeout=10): ...
        """,
        "_deep/impl",
    )
    released.write({"src/pkg/_deep/table.json": "{}", "src/pkg/notes.txt": ""})
    released.module("def f(): ...", "fresh")
    released.run("update")
    released.module("raise SystemExit", "scratch")
    released.git("add", "--update")
    released.git("add", "goldens")
    said = refused_commit(released)
    assert said.count("[goldens-unsettled]") == 5
    follow_advice(released, said)
    released.git("commit", "-m", "Whole")
    left = released.git("ls-files", "--others", "--exclude-standard").stdout.split()
    assert left == ["src/pkg/notes.txt", "src/pkg/scratch.py"]


def test_an_untracked_module_and_stale_goldens_are_settled_in_one_round(hooked):
    hooked.module(IMPORTING_NEW)
    hooked.module("def fetch(url): ...", "_new")
    said = refused_commit(hooked, "-a")
    assert "src/pkg/_new.py:1  [parameter-removed]" in said
    follow_advice(hooked, said)
    hooked.git("commit", "-am", "Whole")


def test_an_import_error_in_the_staged_code_cannot_be_checked(hooked):
    hooked.module("import absent")
    hooked.git("add", "src")
    hooked.module(WITHOUT_TIMEOUT)
    error = hooked.error("check", "--hook")
    assert "absent" in error and error.endswith("without the changes to src/pkg/__init__.py")


def test_the_staged_settings_count(hooked):
    hooked.module("def f(): ...", "extra")
    hooked.git("add", "src")
    hooked.configure('exclude = ["pkg.extra"]')
    assert follow_advice(hooked, refused_commit(hooked)) == ["git add pyproject.toml"]
    hooked.git("commit", "-m", "Excluded")


def test_generated_files_and_the_projects_interpreter_serve_the_staged_code(project):
    make_environment(project.root / ".venv", {"dependency.py": ""})
    project.module("""
        import dependency
        from ._generated import _version
    """)
    project.module("version = '1'", "_generated/_version")
    project.run("update")
    project.git("init", "-q")
    project.write({".gitignore": "__pycache__/\n_version.py\n"})
    install_hook(project, "check", "--hook")
    project.module("def f(): ...", "scratch")
    project.git("add", ".gitignore", "pyproject.toml")
    follow_advice(project, refused_commit(project))  # and HEAD is unborn
    project.git("commit", "-m", "First")
    assert "src/pkg/scratch.py" not in committed_files(project)


# As setuptools' own does, it finds a package's modules too.
FINDER = """
class Finder:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] in ("pkg", "_helper"):
            return PathFinder.find_spec(name, [{src!r} + "/pkg" * ("." in name)])
sys.meta_path.append(Finder())
"""


@pytest.mark.parametrize(
    ("pth", "module", "file"),
    [
        ("{src}", "_helper", "src/_helper.py"),
        ("import finder", "_helper", "src/_helper.py"),
        ("import finder", "pkg._new", "src/pkg/_new.py"),
    ],
)
def test_an_editable_install_does_not_supply_what_the_commit_lacks(hooked, pth, module, file):
    src = str(hooked.root / "src")
    files = {"editable.pth": pth.format(src=src), "finder.py": FINDER.format(src=src)}
    make_environment(hooked.root / ".venv", files)
    hooked.module(f"import {module}\n" + hooked.read("src/pkg/__init__.py"))
    hooked.write({file: ""})
    hooked.git("add", "--update")
    assert f"`git add {file}`" in refused_commit(hooked)


def test_a_package_that_only_the_working_tree_can_supply_is_refused(hooked):
    make_environment(hooked.root / ".venv", {"early.pth": f"{hooked.root / 'src'}\nimport pkg"})
    before = hooked.read("src/pkg/__init__.py")
    stage_part_of_the_work(hooked)
    hooked.module(before)
    assert "imports pkg from the working tree" in hooked.error("check", "--hook")


@pytest.mark.parametrize(
    ("words", "cd", "user"),
    [
        ((), "project", ".."),
        (("--search-path", "src"), "project", "src"),
        (("--config", "project/pyproject.toml"), ".", "src/pkg"),
    ],
)
def test_a_project_in_a_subfolder(library, words, cd, user):
    library.git("init", "-q", cwd="..")
    library.write({".gitignore": "__pycache__/\n"})
    install_hook(library, "check", "--hook", *words, top="..", cd=cd)
    library.git("add", ".")
    library.git("commit", "-m", "First")
    stage_part_of_the_work(library)
    follow_advice(library, refused_commit(library, cwd=user), cwd=user)
    library.git("commit", "-m", "Part", cwd=user)


def test_a_subfolder_that_has_no_pyproject(library):
    (library.root / "pyproject.toml").unlink()
    library.git("init", "-q", cwd="..")
    install_hook(library, "check", "--hook", top="..", cd="project")
    library.git("add", "goldens")
    stage_part_of_the_work(library)
    follow_advice(library, refused_commit(library, cwd=".."), cwd="..")
    library.git("commit", "-m", "Part")


def test_a_linked_worktree(hooked, tmp_path):
    hooked.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Project(tmp_path / "linked")
    stage_part_of_the_work(linked)
    follow_advice(linked, refused_commit(linked, cwd="src"), cwd="src")
    linked.git("commit", "-m", "Part")


def test_a_hook_that_enters_another_repository_reads_that_ones_index(released):
    released.git("init", "-q", cwd="..")
    released.write({"../notes.txt": ""})
    released.git("add", "notes.txt", cwd="..")
    install_hook(released, "check", "--hook", top="..", cd="project")
    released.git("commit", "-m", "Outer", "notes.txt", cwd="..")


def test_the_gate_judges_the_staged_version_and_accepted_breaks(released):
    gate = ("check", "--hook", "--against", "v1.0.0")
    released.module(WITHOUT_TIMEOUT)
    released.run("update")
    released.git("add", ".")
    released.module(WITH_A_CLASS_TOO)
    assert released.findings(*gate) == [("parameter-removed", "pkg.fetch")]

    released.configure(version="2.0.0")
    assert "`git add pyproject.toml`" in released.run(*gate, code=1).stdout
    released.git("checkout", "pyproject.toml")

    released.run("accept", "--against", "v1.0.0", "--reason", "Unused")
    follow_advice(released, released.run(*gate, code=1).stdout)
    released.run(*gate)
