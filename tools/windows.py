"""Run tests with a Windows Python under Wine, which are set up under .work/windows.

Arguments go to pytest, in place of the usual tests. WINDOWS_GIT names the folder that holds a
git.exe, such as MinGit's; without one, the tests that need git are skipped.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".work" / "windows"
BASE = HOME / "python"
PREFIX = HOME / "prefix"
PYTHON = HOME / "venv" / "Scripts" / "python.exe"
# Later Pythons call functions that Wine 8 lacks. Git runs its hooks with this bash.
PACKAGES = ["python=3.11", "m2-bash"]
# A run of apicompat takes seconds under Wine, so these are the tests that meet the system most.
TESTS = [
    "tests/end_to_end/test_portability.py",
    "tests/probe/loading/test_failures.py",
    "tests/source",
    "tests/commands/test_hook.py::test_the_advice_for_commit_all",
    "tests/end_to_end/test_faults.py::test_several_runs_at_once",
    "tests/cache/test_store.py::test_it_notices[private module]",
    "tests/cache/test_store.py::test_it_notices[dependency]",
    "tests/install/test_indexes.py",
    "tests/release/test_ledger.py",
    "tests/cli",
    "tests/report",
    "tests/rules/test_cases.py",
    "tests/system",
]


def windows_path(path):
    return "Z:" + str(Path(path).resolve()).replace("/", "\\")


def environment():
    folders = [os.environ.get("WINDOWS_GIT"), BASE / "Library" / "usr" / "bin"]
    return os.environ | {
        "WINEPREFIX": str(PREFIX),
        "WINEPATH": ";".join(map(windows_path, filter(None, folders))),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=",  # no installers and no crash dialog
        "LC_ALL": "C.UTF-8",  # for file names; Wine's code page is 1252 all the same
        "PYTHONDONTWRITEBYTECODE": "",
    }


def wine(*command):
    """Through a pipe, because Python under Wine can't start with a file as its output."""
    with subprocess.Popen(
        ["wine", *command],
        cwd=ROOT,
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        while output := process.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    if process.returncode:
        sys.exit(process.returncode)


def set_up_python():
    shutil.rmtree(HOME, ignore_errors=True)
    create = ["micromamba", "create", "-qy", "--platform", "win-64", "-c", "conda-forge"]
    subprocess.run([*create, "-p", BASE, *PACKAGES], check=True)
    shutil.rmtree(BASE / "lib", ignore_errors=True)  # laid out for Linux, and it clashes with Lib
    wine("winecfg", "-v", "win10")
    add_random_numbers()
    wine(BASE / "python.exe", "-m", "venv", windows_path(HOME / "venv"))


def add_random_numbers():
    """Extensions in Rust, such as libcst's, need a DLL that Wine 8 lacks. An alias will do."""
    dll = PREFIX / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
    if dll.exists():
        return
    exports = HOME / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    link = ["ld", "-m", "i386pep", "--shared", "--entry", "0"]
    subprocess.run([*link, exports, "-o", dll], check=True)


def main():
    for program in ("wine", "micromamba", "ld"):
        if not shutil.which(program):
            sys.exit(f"{program} is not on PATH")
    installed = HOME / "installed.toml"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if not installed.exists():
        set_up_python()
    if not installed.exists() or installed.read_bytes() != wanted:
        wine(PYTHON, "-m", "pip", "install", "-q", "--no-compile", "-e", ".[dev]")
        installed.write_bytes(wanted)
    options = ["-q", "-rfEs", "-n", "2", "--dist", "loadgroup"]
    wine(PYTHON, "-m", "pytest", *options, *(sys.argv[1:] or TESTS))


if __name__ == "__main__":
    main()
