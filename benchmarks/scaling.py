"""How time and memory grow with the API, and what `impact` costs on a large codebase."""

import shutil
import sys
from functools import partial

from environments import WORK
from measure import APICOMPAT, generated_project, median_times, peak_memory, run, table

PARSE_ALL = (
    "import ast, pathlib\nfor f in pathlib.Path('app').rglob('*.py'): ast.parse(f.read_bytes())"
)


def function(name, first, changed):
    last = "" if changed else ", *, mode: str = 'r'"
    return f"def {name}({first}, size: int = 1{last}) -> int: ..."


def wide(members, changed):
    """Modules of 200 members: 100 functions, and 10 classes of 9 methods."""
    lines = [function(f"f{i}", "data", changed) for i in range(100)]
    for cls in range(10):
        lines += [
            f"class C{cls}:",
            *(f"    {function(f'm{i}', 'self', changed)}" for i in range(9)),
        ]
    return {f"m{i}": lines for i in range(members // 200)} | {"__init__": []}


def with_stable_module(members, changed):
    return wide(members, changed) | {"stable": ["def name(): ..."]}


def deep(depth, changed):
    """One chain of classes, each with 100 methods of its own."""
    lines = []
    for level in range(depth):
        lines.append(f"class C{level}({f'C{level - 1}' if level else 'object'}):")
        lines += [f"    {function(f'm{level}_{i}', 'self', changed)}" for i in range(100)]
    return {"__init__": lines}


def growth():
    commands = [
        ([*APICOMPAT, "check", "--goldens", "new", "--no-cache", "--python", sys.executable], 0),
        ([*APICOMPAT, "diff", "old", "new"], 1),
    ]
    for label, make, size in (
        ("10,000 members", wide, 10_000),
        ("100,000 members", wide, 100_000),
        ("10,000 members in a 100-deep hierarchy", deep, 100),
    ):
        root = generated_project(make, size)
        times = median_times(*(partial(run, each, root, code) for each, code in commands))
        sizes = [peak_memory(each, root) for each, _ in commands]
        yield [label, *map("{:.2f} s, {:.0f} MiB".format, times, sizes)]


def impact():
    """500 files of 300 lines. One in ten imports the package, and three have a broken call."""
    root = generated_project(with_stable_module, 1000)
    (root / "app").mkdir()
    body = "".join(
        f"def work{i}(items, limit=10):\n"
        "    kept = [each for each in items if each.size < limit]\n"
        "    if not kept:\n"
        "        raise ValueError(f'none of {len(items)} fits')\n"
        "    return sorted(kept, key=str)[0]\n\n"
        for i in range(50)
    )
    for index in range(500):
        use = "import pkg.stable\npkg.stable.name()\n" if index % 10 == 0 else ""
        broken = "import pkg.m0\npkg.m0.f0(1, mode='r')\n" if index < 3 else ""
        (root / "app" / f"f{index}.py").write_text(use + broken + body)
    return beside_parsing("150,000 lines", [*APICOMPAT, "impact", "old", "new", "app"], root)


def impact_on_trimesh():
    """Nearly all of its files import the library. The first run installs both releases."""
    root = WORK / "bench" / "trimesh"
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir(parents=True)
    install = ["pip", "install", "-q", "--no-deps", "--no-compile", "--target", "app"]
    run([sys.executable, "-m", *install, "trimesh==3.23.5"], root)
    (root / "pyproject.toml").touch()
    sides = ["numpy==1.26.4", "numpy==2.0.0"]
    command = [*APICOMPAT, "impact", *sides, "app", "--python", sys.executable]
    for _ in range(2):
        run(command, root, code=1)
    return beside_parsing("trimesh 3.23.5, against numpy 1.26.4 to 2.0.0", command, root)


def beside_parsing(label, command, root):
    ours, floor = median_times(
        lambda: run(command, root, code=1), lambda: run([sys.executable, "-c", PARSE_ALL], root)
    )
    return [label, f"{floor:.2f} s", f"{ours:.2f} s ({ours / floor:.1f} times as long)"]


if __name__ == "__main__":
    table(["", "`check --no-cache`", "`diff` with every function changed"], growth())
    table(["", "`ast.parse`", "`impact`"], [impact(), impact_on_trimesh()])
