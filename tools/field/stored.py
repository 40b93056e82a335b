"""The findings of a run as lines, and how they differ from the stored run's."""

import difflib
import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def apicompat(*words, folder):
    return subprocess.run(
        [sys.executable, "-m", "apicompat", *words], cwd=folder, capture_output=True, text=True
    )


def findings_of(result):
    return json.loads(result.stdout)["findings"]


def as_line(finding):
    return "{severity} {path} [{rule}] {message}".format_map(finding)


def as_lines(findings):
    """Those that ask for the maintainer's attention, and a count of the others."""
    harmful = [each for each in findings if each["severity"] != "compatible"]
    return [*map(as_line, harmful), f"{len(findings) - len(harmful)} compatible"]


def compare_with_stored(name, lines, *, store):
    file = HERE / "stored" / f"{name}.txt"
    before = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    changes = list(difflib.unified_diff(before, lines, n=0, lineterm=""))[2:]
    print(f"{name}: {'differs from' if changes else 'as'} the stored run", flush=True)
    for line in changes:
        if not line.startswith("@@"):
            print(f"    {line}")
    if store:
        file.parent.mkdir(exist_ok=True)
        file.write_text("\n".join(lines) + "\n", encoding="utf-8")
