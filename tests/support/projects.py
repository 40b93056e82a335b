"""Real projects on disk, and the real command line run in them."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import venv
import zipfile
from pathlib import Path

import pytest

from apicompat.cache.store import Cache, FactStore
from apicompat.project.checkout import Checkout
from apicompat.project.settings import Settings
from apicompat.sides.snapshots import take_snapshot
from apicompat.system.progress import Progress
from tests.support.launcher import TIMEOUT, can_fork, run_forked
from tests.support.platforms import IS_WINDOWS

REPOSITORY = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "apicompat"]
_AMBIENT = (
    "CI",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "PRE_COMMIT",
    "NO_COLOR",
    "GITHUB_",
    "GIT_",
    "APICOMPAT_",
)
_GIT = {
    **{
        f"GIT_{role}_{field}": value
        for role in ("AUTHOR", "COMMITTER")
        for field, value in (("NAME", "Test"), ("EMAIL", "test@example.com"))
    },
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}


class Project:
    def __init__(self, root, version="1.0.0"):
        self.root = root
        ambient = {
            name: value for name, value in os.environ.items() if not name.startswith(_AMBIENT)
        }
        self.environment = {**ambient, **_GIT, "XDG_CACHE_HOME": str(root.parent / "cache")}
        self.cache = root.parent / "cache/apicompat"
        self.configure(version=version)

    def write(self, files):
        for name, text in files.items():
            file = self.root / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(
                text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
            )

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def module(self, source, name="__init__"):
        self.write({f"src/pkg/{name}.py": source})

    def configure(self, table="", version="1.0.0"):
        head = f'[project]\nname = "pkg"\nversion = "{version}"\n'
        self.write(
            {
                "pyproject.toml": head
                + (f"[tool.apicompat]\n{textwrap.dedent(table)}\n" if table else "")
            }
        )

    def call(self, *command, code=0, cwd=".", shell=False, **variables):
        result = subprocess.run(
            command[0] if shell else command,
            shell=shell,
            cwd=self.root / cwd,
            env=self.environment | variables,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            stdin=subprocess.DEVNULL,
            timeout=TIMEOUT,
        )
        return _having_exited_with(code, result)

    def shell(self, line, **options):
        """Through sh, or on Windows through cmd."""
        return self.call(line, shell=True, **options)

    def run(self, *words, code=0, cwd=".", **variables):
        environment = self.environment | variables
        if can_fork(environment):
            result = _having_exited_with(code, run_forked(words, self.root / cwd, environment))
        else:
            result = self.call(*COMMAND, *words, code=code, cwd=cwd, **variables)
        assert "Traceback" not in result.stderr
        assert "internal error" not in result.stderr
        return result

    def error(self, *words, **options):
        """The one line with which the command refuses."""
        result = self.run(*words, code=2, **options)
        assert not result.stdout
        (line,) = [
            line for line in result.stderr.splitlines() if "error" in line.partition(" ")[2][:6]
        ]
        assert result.stderr.splitlines()[-1] == line
        return line

    def report(self, *words, code=1, **options):
        return json.loads(self.run(*words, "--format", "json", code=code, **options).stdout)

    def findings(self, *words, **options):
        return [(each["rule"], each["path"]) for each in self.report(*words, **options)["findings"]]

    def goldens(self):
        files = [*self.root.glob("goldens/*"), *self.root.glob(".goldens/*")]
        return {file.name: file.read_bytes() for file in sorted(files)}

    def git(self, *words, **options):
        if IS_WINDOWS and not shutil.which("git"):
            pytest.skip("needs a git.exe; under Wine, name its folder in WINDOWS_GIT")
        return self.call("git", *words, **options)

    def commit(self, tag=None):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
            self.write({".gitignore": "__pycache__/\n.venv/\n"})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")
        if tag:
            self.git("tag", tag)

    def checkout(self, cache=None, **settings):
        settings = Settings(**{"python": sys.executable, **settings})
        kept = {"cache": Cache(cache), "facts": FactStore(cache / "facts")} if cache else {}
        return Checkout(self.root, self.root / "goldens", settings, **kept)

    def api(self, package="pkg", insides=False, **settings):
        return take_snapshot(self.checkout(**settings), [package], Progress(), insides=insides).api

    def copy_from(self, other):
        """Its files and its history, which is quicker than making them again."""
        shutil.copytree(other.root, self.root, dirs_exist_ok=True)

    def copy_fixture(self, name):
        shutil.copytree(REPOSITORY / "tests/fixtures" / name, self.root / "src" / name)


def _having_exited_with(code, result):
    assert code in (None, result.returncode), (
        f"exit {result.returncode}\n{result.stdout}\n{result.stderr}"
    )
    return result


def scripts_of(environment):
    return environment / ("Scripts" if IS_WINDOWS else "bin")


def make_environment(folder, modules=()):
    """A virtual environment that holds these one-file modules and nothing else."""
    venv.create(folder, symlinks=os.name != "nt")
    (site,) = folder.glob("[Ll]ib/**/site-packages")
    for name, source in dict(modules).items():
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(source, encoding="utf-8")
    return site


def make_wheel(folder, name, version, files, requires=None):
    folder.mkdir(exist_ok=True)
    info = f"{name}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files = files | {
        f"{info}/METADATA": metadata + (f"Requires-Dist: {requires}\n" if requires else ""),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{each},,\n" for each in [*files, f"{info}/RECORD"])
    wheel = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), textwrap.dedent(text))  # with a fixed date
    return str(wheel)
