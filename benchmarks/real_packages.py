"""`apicompat check` beside `griffe check`, on real packages. The arguments may name some."""

import itertools
import shutil
import sys

import apicompat
from environments import PINS, WORK, environment
from measure import APICOMPAT, median_times, peak_memory, run, table

# Each package, with the file that is edited. The import doesn't run its last `return`.
PACKAGES = {
    "click": "formatting.py",
    "rich": "markup.py",
    "sqlalchemy": "sql/traversals.py",
    "sympy": "printing/tree.py",
    "openai": "lib/azure.py",
}
REQUIREMENTS = PINS | {"openai": "openai==3.76.1"}
GIT = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
CHECK = [*APICOMPAT, "check"]
GATE = [*CHECK, "--against", "v1.0.0"]
IMPORT_EACH = """
import contextlib, sys
for name in sys.argv[1:]:
    with contextlib.suppress(Exception):  # it is optional
        __import__(name)
"""


class Repository:
    """A package's source as a project. It has goldens, and its tag v1.0.0 has none."""

    def __init__(self, package, python):
        self.root = WORK / "bench" / package
        self.file = self.root / "src" / package / PACKAGES[package]
        self.counter = itertools.count()
        shutil.rmtree(self.root, ignore_errors=True)
        (source,) = python.parent.parent.glob(f"lib/*/site-packages/{package}")
        bytecode = shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, self.root / "src" / package, ignore=bytecode)
        (self.root / ".gitignore").write_text("__pycache__/\n")
        (self.root / "pyproject.toml").write_text(
            f'[project]\nname = "{package}"\nversion = "1.0.0"\n'
            f'[tool.apicompat]\npython = "{python}"\ngoldens = "goldens"\n'
        )
        self.run([*GIT, "init"])
        self.commit("Add the source")
        self.run([*GIT, "tag", "v1.0.0"])
        self.run([*APICOMPAT, "init"])
        self.commit("Add goldens")

    def run(self, command, code=0):
        return run(command, self.root, code)

    def commit(self, message):
        self.run([*GIT, "add", "-A"])
        self.run([*GIT, "commit", "-m", message])

    def check_in_ci(self):
        return run(CHECK, self.root, CI="true")

    def check_after_adding(self):
        """The check fails, with one finding. The `update` that follows is not timed."""
        with self.file.open("a") as stream:
            stream.write(f"\n\ndef added_{next(self.counter)}(size=1): ...\n")
        seconds = self.run(CHECK, code=1)
        self.run([*APICOMPAT, "update"])
        self.run(CHECK)
        return seconds

    def check_after_editing_a_body(self):
        """It gains a line, so that what follows has to move."""
        lines = self.file.read_text().splitlines(keepends=True)
        last = max(index for index, line in enumerate(lines) if line.lstrip().startswith("return "))
        indent = lines[last].partition("return")[0]
        lines.insert(last, f"{indent}{next(self.counter)}\n")
        self.file.write_text("".join(lines))
        return self.run(CHECK)

    def cold_gate(self):
        """With nothing of the old code kept, not even its bytecode."""
        shutil.rmtree(WORK / "bench" / "cache", ignore_errors=True)
        return self.run([*GATE, "--no-cache"])

    def warm_gate(self):
        self.run(GATE)
        return self.run(GATE)


def measure(package, python):
    repository = Repository(package, python)
    root = repository.root
    floor = [python, "-c", IMPORT_EACH, *apicompat.load(root / "goldens").modules]
    griffe = [python.with_name("griffe"), "check", package, "--search", "src", "--against", "HEAD"]
    timers = {
        "`check --no-cache`": lambda: repository.run([*CHECK, "--no-cache"]),
        "`check` in CI, with its cache restored": repository.check_in_ci,
        "`check` after adding a definition": repository.check_after_adding,
        "`check` with nothing changed": lambda: repository.run(CHECK),
        "`check` after editing a function's body": repository.check_after_editing_a_body,
        "`check --against` a tag, cold": repository.cold_gate,
        "the same, warm": repository.warm_gate,
    }
    theirs, imports, *ours = median_times(
        lambda: repository.run(griffe), lambda: run(floor, root / "src"), *timers.values()
    )
    column = {
        "goldens": f"{len(list(root.glob('goldens/*.pbtxt'))):,}",
        "`griffe check`": f"{theirs:.2f} s",
        "importing the public modules": f"{imports:.2f} s",
    }
    for label, seconds in zip(timers, ours, strict=True):
        column[label] = f"{seconds:.2f} s ({theirs / seconds:.1f}x)"
    column["memory of `griffe check`"] = f"{peak_memory(griffe, root):.0f} MiB"
    column["memory of `check --no-cache`"] = f"{peak_memory([*CHECK, '--no-cache'], root):.0f} MiB"
    return column


def main(packages):
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    requirements = [*(REQUIREMENTS[each] for each in PACKAGES), "griffe==2.4.1"]
    python = environment(version, requirements, "bench")
    columns = [measure(package, python) for package in packages]
    table(["", *packages], [[row, *(each[row] for each in columns)] for row in columns[0]])


if __name__ == "__main__":
    main(sys.argv[1:] or list(PACKAGES))
