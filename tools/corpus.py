"""`make corpus`: update and check real packages, and compare their goldens across hosts."""

import itertools
import os
import shutil
import subprocess
import sys

from environments import PINS, VARYING_PINS, WORK, environment

PORTABLE = ["click", "requests", "httpx", "attrs", "rich", "flask", "networkx"]
ALSO = {"attrs": ["attr"]}  # `attrs` re-exports from its distribution's other package
WITH_EXTRAS = {"anyio", "django", "numpy", "pandas", "pydantic", "sqlalchemy", "structlog", "sympy"}
SETUP = {"django": ["--setup", "django.conf:settings.configure", "--setup", "django:setup"]}


def folder_of(package, label):
    return WORK / "corpus" / label / package


def run(command, package, python, label, **variables):
    """On the goldens that have this label. It stops everything unless the command passes."""
    words = [command, package, *ALSO.get(package, []), "--python", python, "--no-cache"]
    words += SETUP.get(package, [])
    if package in WITH_EXTRAS:
        words += ["--optional", f"{package}.*"]
    result = subprocess.run(
        [sys.executable, "-m", "apicompat", *words],
        cwd=folder_of(package, label),
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    if result.returncode:
        sys.exit(f"{command} {package} ({label}) with {python}\n{result.stdout}{result.stderr}")
    return result.stdout


def goldens(package, python, label, **variables):
    """Write the goldens, check them, and return their bytes."""
    folder = folder_of(package, label)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "pyproject.toml").touch()
    run("update", package, python, label, **variables)
    skipped = run("check", package, python, label, **variables).count("skipped  ")
    files = {file.name: file.read_bytes() for file in (folder / "goldens").iterdir()}
    print(f"{label:14}{package:12}{len(files) - 1:6} goldens{skipped:5} skipped")
    return files


def files_that_differ():
    everything = environment("3.12", list(PINS.values()))
    reference = {package: goldens(package, everything, "3.12") for package in PINS}
    pins = [PINS[package] for package in PORTABLE]
    others = [(version, environment(version, pins), {}) for version in ("3.10", "3.14", "3.15")]
    moved = {"PYTHONHASHSEED": "4242", "LC_ALL": "C", "TZ": "Asia/Tokyo"}
    others.append(("elsewhere", environment("3.12", pins, "elsewhere"), moved))
    for label, python, variables in others:
        for package in PORTABLE:
            files = goldens(package, python, label, **variables)
            for name in sorted(files.keys() | reference[package].keys()):
                if files.get(name) != reference[package].get(name):
                    yield f"{label}: {name}"


def check_across(package, hosts):
    """The goldens that each host writes must pass on every other."""
    for label, python in hosts.items():
        goldens(package, python, label)
    for writer, checker in itertools.permutations(hosts, 2):
        run("check", package, hosts[checker], writer)


def check_varying_packages():
    pins = [*VARYING_PINS.values(), PINS["rich"]]
    hosts = {version: environment(version, pins) for version in ("3.10", "3.12", "3.14")}
    without_rich = environment("3.12", [VARYING_PINS["structlog"]])
    for package in VARYING_PINS:
        if package == "structlog":
            check_across(package, hosts | {"without-rich": without_rich})
        else:
            check_across(package, hosts)
    print("The goldens of each host pass on the others.")


def main():
    check_varying_packages()
    differing = list(files_that_differ())
    print("\n".join(differing) or "The portable packages' goldens are byte-identical.")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main())
