"""`make corpus`: update and check real packages, and compare their goldens across Pythons."""

import os
import shutil
import subprocess
import sys
import time

from environments import PINS, WORK, environment

PORTABLE = ["click", "requests", "httpx", "attrs", "rich", "flask", "networkx"]
ALSO = {"attrs": ["attr"]}  # `attrs` re-exports from its distribution's other package
OPTIONS = {
    "pydantic": ["--optional", "pydantic.*"],
    "sqlalchemy": ["--optional", "sqlalchemy.*"],
    "django": [
        "--optional",
        "django.*",
        "--setup",
        "django.conf:settings.configure",
        "--setup",
        "django:setup",
    ],
    "numpy": ["--optional", "numpy.*"],
    "pandas": ["--optional", "pandas.*"],
    "sympy": ["--optional", "sympy.*"],
}


def goldens(package, python, label, **variables):
    """Write the goldens, check them, and return their bytes."""
    folder = WORK / "corpus" / label / package
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "pyproject.toml").touch()
    for command in ("update", "check"):
        started = time.monotonic()
        words = [
            command,
            package,
            *ALSO.get(package, []),
            "--python",
            python,
            "--no-cache",
            *OPTIONS.get(package, []),
        ]
        result = subprocess.run(
            [sys.executable, "-m", "apicompat", *words],
            cwd=folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        if result.returncode:
            sys.exit(
                f"{command} {package} ({label}) exited "
                f"{result.returncode}\n{result.stdout}{result.stderr}"
            )
    files = {file.name: file.read_bytes() for file in (folder / "goldens").iterdir()}
    skipped = result.stdout.count("skipped  ")
    print(
        f"{label:10}{package:12}{len(files) - 1:6} goldens{skipped:5} "
        f"skipped{time.monotonic() - started:6.1f} s"
    )
    return files


def main():
    everything = environment("3.12", list(PINS.values()))
    reference = {package: goldens(package, everything, "3.12") for package in PINS}
    pins = [PINS[package] for package in PORTABLE]
    others = [(version, environment(version, pins), {}) for version in ("3.10", "3.14", "3.15")]
    moved = {"PYTHONHASHSEED": "4242", "LC_ALL": "C", "TZ": "Asia/Tokyo"}
    others.append(("elsewhere", environment("3.12", pins, "elsewhere"), moved))
    differing = []
    for label, python, variables in others:
        for package in PORTABLE:
            files = goldens(package, python, label, **variables)
            names = files.keys() | reference[package].keys()
            differing += [
                f"{label}: {name}"
                for name in names
                if files.get(name) != reference[package].get(name)
            ]
    print("\n".join(differing) or "All goldens are byte-identical.")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main())
