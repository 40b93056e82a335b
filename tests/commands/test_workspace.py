"""Commands at the root of a workspace."""

import json
import shutil
import sys
from xml.etree import ElementTree

import pytest

from tests.support.hooks import follow_advice, install_hook, refused_commit
from tests.support.projects import Project, make_environment
from tests.support.releases import ACCEPT, GATE

UV = '[tool.uv.workspace]\nmembers = ["packages/*"]\nexclude = ["packages/old"]\n'
CORE = "packages/core/src/core/__init__.py"
WEB = "packages/web/src/web/__init__.py"


def add_member(project, name, files, version="1.0.0", more=""):
    head = f'[project]\nname = "{name}"\nversion = "{version}"\n'
    files = {"pyproject.toml": head + more, **files}
    project.write({f"packages/{name}/{file}": text for file, text in files.items()})


def settings(project, text):
    project.write({"pyproject.toml": f"{UV}[tool.apicompat]\n{text}\n"})


def add_members(project):
    """`web` requires `core`, which is not installed."""
    project.write({"pyproject.toml": UV})
    add_member(project, "core", {"src/core/__init__.py": "def f(a): ...\ndef g(): ..."})
    source = "import core\ndef serve(port): ..."
    add_member(project, "web", {"src/web/__init__.py": source}, "0.3.0", 'dependencies = ["core"]')
    add_member(project, "old", {"src/old/__init__.py": "raise SystemExit"})
    add_member(project, "app", {"main.py": "raise SystemExit"}, more="[tool.uv]\npackage = false")


@pytest.fixture
def members(project):
    add_members(project)
    return project


@pytest.fixture(scope="module")
def first_workspace(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("workspace") / "project")
    add_members(project)
    project.run("init")
    project.commit("core-v1.0.0")
    project.git("tag", "web-v0.3.0")
    project.commit()
    return project


@pytest.fixture
def workspace(project, first_workspace):
    project.copy_from(first_workspace)
    return project


def test_one_report_with_one_exit_code(workspace):
    assert workspace.run("check").stdout.endswith("2 members: none failed.\n")
    workspace.write({CORE: "def g(): ...", WEB: "def serve(port, host=''): ..."})
    report = workspace.report("check")
    assert [each["path"] for each in report["findings"]] == ["core.f", "web.serve"]
    assert report["findings"][0]["file"] == CORE
    assert [(each["member"], each["bump"]) for each in report["members"]] == [
        ("core", "major"),
        ("web", "patch"),
    ]
    assert workspace.findings("check", "web") == [("parameter-added", "web.serve")]
    assert workspace.findings("check", cwd="packages/core") == [("name-removed", "core.f")]
    workspace.run("update")
    workspace.run("check")


def test_a_member_that_cannot_be_run_does_not_hide_the_others(workspace):
    workspace.write({CORE: "def g(): ..."})
    add_member(workspace, "new", {"src/new/__init__.py": ""})
    result = workspace.run("check", "--format", "json", code=2)
    assert "error: new: no goldens of new" in result.stderr
    assert [each["path"] for each in json.loads(result.stdout)["findings"]] == ["core.f"]
    junit = workspace.run("check", "--format", "junit", code=2).stdout
    assert ElementTree.fromstring(junit).get("errors") == "1"


def test_members_inherit_the_roots_settings(members):
    settings(members, 'goldens = "api"\nexclude = ["*.internal", "core.g", "typo.x"]')
    members.write({"packages/web/src/web/internal.py": "raise SystemExit"})
    notices = members.run("init").stderr
    assert "'typo.x'" in notices and "core.g" not in notices and "internal" not in notices
    assert 'name: "g"' not in members.read("packages/core/api/core.pbtxt")
    assert "exclude" not in members.read("packages/web/pyproject.toml")
    members.run("check", cwd="packages/web")
    members.write(
        {
            "packages/web/pyproject.toml": members.read("packages/web/pyproject.toml")
            + "exclude = []"
        }
    )
    assert "web.internal" in members.run("check", code=2).stderr


def test_the_members_key_and_a_root_with_a_package(members):
    members.configure('members = ["packages/core"]')
    members.module("def top(): ...")
    assert "2 members" in members.run("update").stdout
    assert "pkg.pbtxt" in members.goldens()
    assert not (members.root / "packages/web/goldens").exists()
    members.configure('members = ["libs/*"]')
    assert "'libs/*' in `members` matches no project" in members.error("check")


def test_projects_that_lie_deeper_than_a_glob_reaches_are_named(project):
    add_member(project, "core", {"src/core/__init__.py": "", "demo/app/setup.cfg": ""})
    project.write({"packages/codecs/yaml/setup.cfg": "", "packages/codecs/yaml/to_yaml.py": ""})
    project.write({"packages/codecs/yaml/demo/setup.cfg": "", "packages/notes/todo.md": ""})
    project.write({"pyproject.toml": '[tool.apicompat]\nmembers = ["packages/*"]'})
    note = 'projects in packages/codecs/yaml; to guard them, add "packages/codecs/*"\n'
    assert note in project.run("init").stderr
    assert note in project.run("check").stderr
    globs = '["packages/*", "packages/codecs/*"]'
    project.write({"pyproject.toml": f"[tool.apicompat]\nmembers = {globs}"})
    result = project.run("init")
    assert "2 members" in result.stdout and "misses" not in result.stderr


def test_a_root_that_was_guarded_alone_stays_so_until_init(library):
    library.write({"pyproject.toml": library.read("pyproject.toml") + UV})
    add_member(library, "core", {"src/core/__init__.py": ""})
    assert "only the root is guarded" in library.run("check").stderr
    library.run("init")
    assert "2 members" in library.run("check").stdout


def test_each_member_has_its_own_tags_and_version(workspace):
    workspace.write({CORE: "def g(): ...", WEB: ""})
    manifest = "packages/web/pyproject.toml"
    workspace.write({manifest: workspace.read(manifest).replace("0.3.0", "0.4.0")})
    add_member(workspace, "new", {"src/new/__init__.py": ""})
    workspace.run("update")
    core, new, web = workspace.report(*GATE)["members"]
    assert (core["failed"], core["old"]["version"]) == (True, "1.0.0")
    assert (web["failed"], web["old"]["version"]) == (False, "0.3.0")
    assert "no release" in new["summary"]
    workspace.run(*ACCEPT, "Unused", "core")
    assert (workspace.root / "packages/core/apicompat-accepted.toml").exists()
    workspace.run(*GATE)


def follow_the_advice_for(project, member):
    lines = project.run(*GATE, code=1).stdout.splitlines()
    (advice,) = (each for each in lines if each.startswith(f"{member}: ") and " accept " in each)
    project.run(*advice.split("`")[-2].split()[1:])


def test_a_members_advice_accepts_only_its_own_breaks(workspace):
    workspace.write({CORE: "def g(): ...", WEB: ""})
    workspace.run("update")
    follow_the_advice_for(workspace, "core")
    assert "1 failed (web)" in workspace.run(*GATE, code=1).stdout


def test_the_roots_advice_accepts_only_its_own_breaks(library):
    library.write({"pyproject.toml": library.read("pyproject.toml") + UV})
    add_member(library, "core", {"src/core/__init__.py": "def f(): ..."})
    library.run("init")
    library.commit("v1.0.0")
    library.module("")
    library.write({CORE: ""})
    library.run("update")
    follow_the_advice_for(library, "pkg")
    assert "1 failed (core)" in library.run(*GATE, code=1).stdout


def test_a_member_whose_tags_are_missing_is_not_taken_for_new(workspace):
    workspace.git("tag", "-d", "web-v0.3.0")
    workspace.git("tag", "frontend-0.3.0", "HEAD~")
    assert "error: web:" in workspace.run(*GATE, code=2).stderr
    workspace.git("tag", "-d", "frontend-0.3.0", "core-v1.0.0")
    assert "no member has a release" in workspace.error(*GATE)


@pytest.mark.parametrize(
    "text", ['exclude = ["core.f"]', 'members = ["packages/web"]', "members = []"]
)
def test_a_new_setting_at_the_root_excuses_nothing(workspace, text):
    workspace.write({CORE: "def g(): ..."})
    workspace.run("update")
    settings(workspace, text)
    assert ("name-removed", "core.f") in workspace.findings(*GATE, code=None)


@pytest.mark.parametrize("declared_then", [UV, ""])
def test_old_code_is_imported_with_the_siblings_that_it_had(members, declared_then):
    members.write(
        {WEB: "from core import g\ndef serve(port): ...", "pyproject.toml": declared_then}
    )
    members.commit("v1")
    members.write({CORE: "def f(a): ...", WEB: "", "pyproject.toml": UV})
    members.run("init")
    assert members.findings("check", "web", "--against", "v1") == [("name-removed", "web.serve")]


def test_the_hook(workspace):
    install_hook(workspace, "check", "--hook")
    workspace.write({CORE: "def g(): ..."})
    workspace.git("add", "-u")
    workspace.write({WEB: "unstaged("})
    add_member(workspace, "scratch", {"src/scratch/__init__.py": ""})
    said = refused_commit(workspace)
    assert "core.f" in said and "2 members: 1 failed (core)" in said
    follow_advice(workspace, said)
    workspace.git("commit", "-m", "Change")


def test_the_pytest_plugin(workspace):
    workspace.write({WEB: ""})
    said = workspace.call(sys.executable, "-m", "pytest", "-q", "--apicompat", code=1).stdout
    assert "web.serve" in said


@pytest.mark.parametrize(
    "init", [None, "__path__ = __import__('pkgutil').extend_path(__path__, __name__)"]
)
def test_a_member_owns_only_its_own_files_in_a_namespace(project, init):
    shared = {"acme/__init__.py": init} if init else {}
    source = """
        try:
            import acme.plugin
        except ImportError:
            pass
        def load(): ...
    """
    own = {"acme/core.py": source, **shared}
    project.write({f"src/{name}": text for name, text in own.items()})
    site = make_environment(project.root / ".venv")
    project.run("init")
    (site / "acme").mkdir()
    for name, text in {"acme/plugin.py": "class Plugin: ...", **shared}.items():
        (site / name).write_text(text)
    project.run("check")


def test_packages_come_and_go_in_a_namespace(project):
    project.write({"src/acme/one/__init__.py": "", "src/acme/two/__init__.py": "def f(): ..."})
    project.run("init")
    project.write({"src/acme/three/__init__.py": ""})
    site = make_environment(project.root / ".venv")
    (site / "acme").mkdir()
    shutil.move(project.root / "src/acme/two", site / "acme")
    assert project.findings("check") == [
        ("module-removed", "acme.two"),
        ("name-added", "acme.three"),
    ]
    project.run("update")
    assert project.goldens().keys() == {
        "apicompat-manifest.toml",
        "acme.one.pbtxt",
        "acme.three.pbtxt",
    }


def test_the_hook_takes_the_members_from_the_index(workspace):
    workspace.write({WEB: ""})
    workspace.git("add", "-u")
    settings(workspace, 'members = ["packages/core"]')
    assert workspace.findings("check", "--hook") == [("name-removed", "web.serve")]


def test_a_deleted_member_fails_until_its_goldens_go(workspace):
    workspace.git("rm", "-r", "packages/web/src", "packages/web/pyproject.toml")
    shutil.rmtree(workspace.root / "packages/web/src", ignore_errors=True)
    assert "package web was not found" in workspace.run("check", code=2).stderr
    workspace.git("rm", "-r", "packages/web")
    workspace.run("check")


def test_a_member_with_members(members):
    members.write({"packages/plugins/pyproject.toml": '[tool.apicompat]\nmembers = ["*"]'})
    members.write({"packages/plugins/one/setup.cfg": "", "packages/plugins/one/one.py": ""})
    assert "3 members: none failed" in members.run("update").stdout


def test_a_member_that_was_set_up_alone_keeps_its_goldens(workspace):
    settings(workspace, 'goldens = "api"')
    assert "packages/core/goldens/" in workspace.run("check", "--format", "json").stdout


def test_an_installed_copy_does_not_outrank_the_source_in_a_namespace(project):
    project.write({"src/acme/tool/__init__.py": "def f(): ..."})
    project.run("init")
    shared = "__path__ = __import__('pkgutil').extend_path(__path__, __name__)"
    make_environment(
        project.root / ".venv", {"acme/__init__.py": shared, "acme/tool/__init__.py": ""}
    )
    project.run("check")


def test_a_deleted_member_breaks_its_users_once(workspace):
    workspace.git("rm", "-r", "packages/web")
    assert workspace.findings(*GATE) == [("module-removed", "web")]
    follow_the_advice_for(workspace, "core")
    workspace.run(*GATE)


def test_a_merged_member_is_compared_where_it_now_lies(workspace):
    workspace.git("mv", "packages/web/src/web", "packages/core/src/web")
    workspace.git("rm", "-r", "packages/web")
    pyproject = workspace.read("packages/core/pyproject.toml").replace('"core",', '"core", "web",')
    workspace.write(
        {"packages/core/pyproject.toml": pyproject.replace('["core"]', '["core", "web"]')}
    )
    workspace.run("update")
    assert workspace.findings(*GATE, code=0) == []
    workspace.write({"packages/core/src/web/__init__.py": "def serve(): ..."})
    workspace.run("update")
    assert workspace.findings(*GATE) == [("parameter-removed", "web.serve")]


def test_a_member_that_was_never_guarded_has_not_left(members):
    members.write({"pyproject.toml": f'[project]\nname = "pkg"\nversion = "1.0.0"\n{UV}'})
    members.module("def f(): ...")
    members.commit("v1.0.0")
    members.run("update", "--goldens", "goldens")
    assert members.findings(*GATE, code=0) == []


def test_goldens_alone_with_a_member_added_and_one_deleted(members):
    members.run("update")
    members.commit("base")
    shutil.rmtree(members.root / "packages/web")
    add_member(members, "new", {"src/new/__init__.py": "def f(): ..."})
    members.run("update")
    members.write(
        {CORE: "raise SystemExit", "packages/new/src/new/__init__.py": "raise SystemExit"}
    )
    assert members.findings("check", "--against", "base", "--no-import") == [
        ("module-removed", "web")
    ]


def test_the_release_commands_answer_for_each_member(workspace):
    warns = "import warnings\ndef f(a):\n    warnings.warn('use g instead', DeprecationWarning)\n"
    workspace.write({CORE: warns + "def g(): ...", WEB: "def serve(): ..."})
    assert workspace.run("next-version").stdout == "core 1.1.0\nweb 0.4.0\n"
    assert workspace.run("next-version", cwd="packages/web").stdout == "0.4.0\n"
    assert [line for line in workspace.run("notes").stdout.splitlines() if line[:1] == "#"] == [
        *("## core", "### Deprecated", "## web", "### Breaking changes")
    ]
    (listed,) = workspace.report("deprecations", code=0)["deprecations"]
    assert (listed["path"], listed["replacement"]) == ("core.f", "core.g")
    (event,) = workspace.report("history", "web.serve", code=0)["events"]
    assert event["version"] == "0.3.0"


def test_a_member_is_chosen_by_its_name_its_package_or_a_namespace(project):
    project.write({"pyproject.toml": UV})
    add_member(project, "acme-api", {"src/acme/plugins/__init__.py": ""})
    add_member(project, "acme-zip", {"src/acme/plugins/zip/__init__.py": "def f(): ..."})

    def updated(name):
        return [each["member"] for each in project.report("update", name, code=0)["members"]]

    assert updated("acme") == ["acme-api", "acme-zip"] and not project.goldens()
    assert updated("Acme_Api") == ["acme-api"]
    assert updated("acme.plugins.zip") == ["acme-zip"]
