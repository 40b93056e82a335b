"""Finding the interpreter."""

import os

import pytest

from apicompat.system.files import python_in
from tests.support.platforms import posix_only
from tests.support.projects import make_environment


@pytest.mark.parametrize("variable", [None, "VIRTUAL_ENV", "CONDA_PREFIX"])
def test_the_projects_environment_is_used(project, tmp_path, variable):
    folder = tmp_path / "elsewhere" if variable else project.root / ".venv"
    make_environment(folder, {"dependency.py": ""})
    project.module(
        """
        import dependency, importlib.util as u
        assert not u.find_spec('click') and not u.find_spec('walk')
        """
    )
    project.run("update", **({variable: str(folder)} if variable else {}))
    assert "pkg.pbtxt" in project.goldens()


@pytest.fixture
def needy(project):
    """A project that imports only where `dependency` is installed."""
    project.module("import dependency")
    return project


def provide(folder):
    make_environment(folder, {"dependency.py": ""})
    return python_in(folder)


@pytest.mark.parametrize("folder", ["env", "../elsewhere"])
def test_uvs_variable_wins_over_a_dot_venv(needy, folder):
    make_environment(needy.root / ".venv")
    provide(needy.root / folder)
    needy.run("update", cwd="src", UV_PROJECT_ENVIRONMENT=folder)


def test_pdms_choice(needy, tmp_path):
    needy.write({".pdm-python": provide(tmp_path / "central")})
    needy.run("update")


def test_pixis_environment(needy):
    provide(needy.root / ".pixi/envs/default")
    make_environment(needy.root / ".pixi/envs/docs")
    needy.run("update")


@posix_only  # the stand-in for the manager is a shell script
@pytest.mark.parametrize(
    ("sign", "command"),
    [
        ("poetry.lock", "poetry env info --path"),
        ("poetry.lock", "poetry env list --full-path"),
        ("Pipfile", "pipenv --venv"),
        ("hatch.toml", "hatch env find"),
    ],
)
def test_a_manager_is_asked_where_its_environment_is(needy, tmp_path, sign, command):
    provide(tmp_path / "managed")
    hooks = tmp_path / "py_env-python3"
    make_environment(hooks)
    program, _, arguments = command.partition(" ")
    answer = f"${{VIRTUAL_ENV:-{tmp_path / 'managed'}}}"
    script = f"""
        #!/bin/sh
        [ "$*" = "{arguments}" ] && ! command -v python && echo "{answer}"
    """
    needy.write({f"bin/{program}": script})
    (needy.root / "bin" / program).chmod(0o755)
    path = os.pathsep.join([str(hooks / "bin"), str(needy.root / "bin")])
    variables = {"PATH": path, "PRE_COMMIT": "1", "VIRTUAL_ENV": str(hooks)}
    assert "apicompat's own interpreter" in needy.error("update", **variables)
    needy.write({sign: ""})
    needy.run("update", **variables)


def test_the_environments_of_hook_managers_and_tool_runners_are_passed_over(needy, tmp_path):
    tools = ["repo1/py_env-python3", "prek/hooks/python-BB8J5ILI", "uv/archive-v0/UBxSbZ7K"]
    tools += ["uv/builds-v0/.tmpNvvO0h", "uv/tools/pre-commit", "pipx/venvs/pre-commit"]
    for folder in tools:
        make_environment(tmp_path / folder)
    (tmp_path / "uv/tools/pre-commit/uv-receipt.toml").touch()
    (tmp_path / "pipx/venvs/pre-commit/pipx_metadata.json").touch()
    pythons = [*(python_in(tmp_path / each) for each in tools), provide(tmp_path / "activated")]
    path = os.pathsep.join(map(os.path.dirname, pythons))
    needy.run("update", PRE_COMMIT="1", VIRTUAL_ENV=str(tmp_path / tools[0]), PATH=path)


@pytest.mark.parametrize("own", ["cache/cached-envs-v0/prek-1a2b", "home/envs/pre-commit"])
def test_pixis_environment_for_a_tool_is_not_the_activated_one(needy, own):
    needy.write({"home/manifests/pixi-global.toml": ""})
    make_environment(needy.root / own)
    provide(needy.root / ".pixi/envs/default")
    needy.run("update", CONDA_PREFIX=str(needy.root / own))


def test_python_is_a_command_even_beside_a_folder_of_that_name(needy, tmp_path):
    needy.write({"python/keep": ""})
    needy.run("update", "--python", "python", PATH=os.path.dirname(provide(tmp_path / "env")))


def test_the_fallback_serves_only_if_nothing_is_found(needy, tmp_path):
    needy.run("update", APICOMPAT_FALLBACK_PYTHON=provide(tmp_path / "env"))
    make_environment(needy.root / ".venv")
    assert ".venv" in needy.error("check", APICOMPAT_FALLBACK_PYTHON=str(tmp_path / "env"))
