"""`apicompat check` beside `griffe check`, and beside merely importing the public modules."""

import itertools
import re
import shutil
import sys

import apicompat
from environments import PINS, WORK, environment
from measure import APICOMPAT, median_times, peak_memory, run, table

# Each package, with the file whose first function is edited.
PACKAGES = {
    "click": "utils.py",
    "rich": "filesize.py",
    "sqlalchemy": "inspection.py",
    "sympy": "utilities/misc.py",
}


def repository(package, python):
    """The package's source as a committed project with goldens."""
    root = WORK / "bench" / package
    shutil.rmtree(root, ignore_errors=True)
    (source,) = python.parent.parent.glob(f"lib/*/site-packages/{package}")
    shutil.copytree(source, root / "src" / package, ignore=shutil.ignore_patterns("__pycache__"))
    (root / ".gitignore").write_text("__pycache__/\n")
    (root / "pyproject.toml").write_text(f'[tool.apicompat]\npython = "{python}"\n')
    run([*APICOMPAT, "init"], root)
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for words in (["init"], ["add", "-A"], ["commit", "-m", "Add the source"]):
        run([*git, *words], root)
    return root


def editor(file):
    """Each call gives one function a body that it never had."""
    original, counter = file.read_text(), itertools.count()
    return lambda: file.write_text(
        re.sub(r"(?m)^    return ", f"    {next(counter)}\n    return ", original, count=1)
    )


def measure(package, python):
    root = repository(package, python)
    modules = list(apicompat.load(root / "goldens").modules)
    floor = f"for name in {modules}: __import__(name)"
    griffe = [python.with_name("griffe"), "check", package, "--search", "src", "--against", "HEAD"]
    check = [*APICOMPAT, "check"]
    edit = editor(root / "src" / package / PACKAGES[package])

    def check_after_edit():
        edit()
        return run(check, root)

    theirs, imports, *ours = median_times(
        lambda: run(griffe, root),
        lambda: run([python, "-c", floor], root / "src"),
        lambda: run([*check, "--no-cache"], root),
        check_after_edit,
        lambda: run(check, root),
    )
    return [
        f"{theirs:.2f} s",
        f"{imports:.2f} s",
        *(f"{each:.2f} s ({theirs / each:.1f}x)" for each in ours),
        f"{peak_memory(griffe, root):.0f} MiB",
        f"{peak_memory([*check, '--no-cache'], root):.0f} MiB",
    ]


def main(packages):
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    python = environment(version, [*(PINS[each] for each in PACKAGES), "griffe==2.4.1"], "bench")
    labels = [
        "`griffe check`",
        "importing the public modules",
        "`check --no-cache`",
        "`check` after editing a function",
        "`check` with nothing changed",
        "memory of `griffe check`",
        "memory of `check --no-cache`",
    ]
    columns = [measure(package, python) for package in packages]
    table(["", *packages], zip(labels, *columns, strict=True))


if __name__ == "__main__":
    main(sys.argv[1:] or list(PACKAGES))
