"""apicompat as users get it: from a wheel, from a git URL, and through pre-commit."""

import os
import shutil
import sys

import pytest
import yaml

from apicompat.system import quoting
from tests.support.hooks import committed_files, follow_advice
from tests.support.projects import REPOSITORY, Project, make_environment, scripts_of

pytestmark = pytest.mark.xdist_group("installation")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of apicompat as it is in the work tree."""
    copy = Project(tmp_path_factory.mktemp("source") / "apicompat")
    shutil.copytree(
        REPOSITORY / "src", copy.root / "src", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(REPOSITORY / name, copy.root)
    copy.commit("v1")
    return copy


def test_a_wheel_and_a_git_url_guard_a_project_that_has_neither(source, project, tmp_path):
    source.call(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ".")
    make_environment(tmp_path / "tool")
    make_environment(project.root / ".venv", {"dependency.py": ""})
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        tmp_path / "tool",
        "install",
        "-q",
        "--no-compile",
    ]
    program = scripts_of(tmp_path / "tool") / "apicompat"
    project.module("""
        import dependency
        def f(a): ...
    """)
    project.call(*install, *tmp_path.glob("*.whl"))
    project.call(program, "update")
    project.call(*install, "--force-reinstall", "--no-deps", f"git+{source.root.as_uri()}")
    project.call(program, "check")
    project.module("def f(): ...")
    assert "parameter-removed" in project.call(program, "check", code=1).stdout


@pytest.fixture
def hooked(source, project):
    def install(hook):
        project.environment["PRE_COMMIT_HOME"] = str(source.root.parent / "pre-commit")
        project.module("""
            import dependency
            def f(a): ...
        """)
        project.module("def g(): ...", "extra")
        config = f"""
            repos:
            - repo: {source.root}
              rev: v1
              hooks:
              - id: {hook}
        """
        project.write({".pre-commit-config.yaml": config})
        make_environment(project.root / ".venv", {"dependency.py": ""})
        project.run("init")
        project.commit("v1.0.0")
        project.call(sys.executable, "-m", "pre_commit", "install")
        return project

    return install


def test_the_check_hook(hooked, tmp_path):
    project = hooked("apicompat-check")
    project.git("rm", "-q", "src/pkg/extra.py")
    assert "module-removed" in project.git("commit", "-m", "Delete", code=1).stderr
    project.git("reset", "-q", "--hard")

    project.module("""
        import dependency
        def f(a): ...
        class New: ...
    """)
    project.run("update")
    assert "not tracked by git" in project.git("commit", "-am", "Add", code=1).stderr
    project.git("add", "goldens")
    project.git("commit", "-am", "Add")

    elsewhere = shutil.move(project.root / ".venv", tmp_path / "activated")
    assert (
        "No module named 'dependency'"
        in project.git("commit", "--allow-empty", "-m", "No", code=1).stderr
    )
    activated = {
        "VIRTUAL_ENV": str(elsewhere),
        "PATH": os.pathsep.join([str(scripts_of(elsewhere)), project.environment["PATH"]]),
    }
    project.git("commit", "--allow-empty", "-m", "Yes", **activated)


def test_the_update_hook_rewrites_and_fails(hooked):
    project = hooked("apicompat-update")
    project.module("""
        import dependency
        def f(a): ...
        class New: ...
    """)
    project.git("commit", "-am", "Add", code=1)
    assert "pkg.-new.pbtxt" in project.goldens()
    assert "not tracked by git" in project.git("commit", "-am", "Add", code=1).stderr
    project.git("add", "goldens")
    project.git("commit", "-am", "Add")


@pytest.mark.parametrize("hook", ["apicompat-check", "apicompat-update"])
def test_the_advice_holds_although_pre_commit_hides_unstaged_work(hooked, hook):
    project = hooked(hook)
    project.module("def g(a): ...", "extra")
    project.git("add", "src")
    project.module(
        """
        def g(a, b): ...
        class Later: ...
        """,
        "extra",
    )
    project.run("update")
    project.module("raise SystemExit", "scratch")
    said = project.git("commit", "-m", "Part", code=1, cwd="src").stderr
    follow_advice(project, said, cwd="src")
    project.git("commit", "-m", "Part")
    assert committed_files(project) == ["goldens/pkg.extra.pbtxt", "src/pkg/extra.py"]


def test_the_life_of_a_release(hooked):
    project = hooked("apicompat-check")
    gate = ("check", "--against", "latest-tag")
    project.module("""
        import dependency
        def f(): ...
    """)
    assert "pkg.f(a=a)" in project.git("commit", "-am", "Break", code=1).stderr
    project.run("update")
    project.git("commit", "-am", "Break")
    project.run(*gate, code=1)

    project.run("accept", "--against", "latest-tag", "--reason", "Nobody passes it")
    project.run(*gate)
    (project.root / "apicompat-accepted.toml").unlink()
    project.run(*gate, code=1)
    project.write({"pyproject.toml": project.read("pyproject.toml").replace("1.0.0", "2.0.0")})
    project.run(*gate)
    project.commit("v2.0.0")
    assert "from 1.0.0 to 2.0.0 allows breaking changes" in project.run(*gate).stdout
    project.commit()
    assert "No change since v2.0.0" in project.run(*gate).stdout


def test_the_actions_script(source, library, tmp_path):
    library.commit("v1.0.0")
    library.module("")
    library.run("update")
    step = yaml.safe_load((REPOSITORY / "action.yml").read_text())["runs"]["steps"][-1]
    fixed = {name: "" if "${{" in value else value for name, value in step["env"].items()}
    variables = fixed | {
        "TOOL_PYTHON": sys.executable,
        "PROJECT_PYTHON": sys.executable,
        "AGAINST": "latest-tag",
        "ARGS": "--exclude pkg.f*",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_ACTION_PATH": str(source.root),
    }
    library.write({"../step.sh": step["run"]})
    bash = shutil.which("bash")  # by its bare name, Windows would start WSL's
    said = library.call(bash, "-eo", "pipefail", "../step.sh", code=1, **variables).stdout
    assert said.count("::error ") == 2 and "pkg.Client" in said
    assert quoting.join(["--exclude", "pkg.f*"]) in said
