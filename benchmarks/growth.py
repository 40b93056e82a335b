"""Inputs on which a step could grow faster than they do, each at two sizes."""

import statistics
import sys

from measure import APICOMPAT, generated_project, run, table


# Each of these gives the modules of a package, before a change or after it.
def literal(size, is_after):
    choices = ", ".join(f'"k{index}"' for index in range(size + is_after))
    return {"__init__": ["from typing import Literal", f"def f(zone: Literal[{choices}]): ..."]}


def overloads(size, is_after):
    lines = ["from typing import Literal, overload"]
    added = "retries: int = 1" if is_after else ""
    for index in range(size):
        lines.append(f"class Client{index}: ...")
        lines.append("@overload")
        lines.append(f"def client(name: Literal['s{index}'], {added}) -> Client{index}: ...")
    return {"__init__": [*lines, "def client(name, retries=1): ..."]}


def star_imports(size, is_after):
    modules = {f"m{index}": [f"class C{index}: ..."] for index in range(size + is_after)}
    return modules | {"__init__": [f"from .{name} import *" for name in modules]}


def nested_aliases(size, is_after):
    lines = ["_A0 = str" if is_after else "_A0 = int"]
    lines += [f"_A{index + 1} = list[_A{index}] | dict[str, _A{index}]" for index in range(size)]
    return {"__init__": [*lines, f"def f(value: _A{size}): ..."]}


def renamed_parameters(size, is_after):
    stem = "colour" if is_after else "color"
    return {"__init__": [f"def f({', '.join(f'{stem}{index}=1' for index in range(size))}): ..."]}


def dataclass_defaults(size, is_after):
    fields = [f"    field{index}: int = {index + is_after}" for index in range(size)]
    return {"__init__": ["import dataclasses", "@dataclasses.dataclass", "class C:", *fields]}


def renamed_in_method(size, is_after):
    return {
        "__init__": ["class C:", f"    def m(self, {'color' if is_after else 'colour'}=1): ..."]
    }


def median_time(command, root):
    return statistics.median(run(command, root, code=1) for _ in range(3))


def check(make):
    command = [*APICOMPAT, "check", "--goldens", "old", "--no-cache", "--python", sys.executable]
    return lambda size: median_time(command, generated_project(make, size))


def impact_of_reassignments(size):
    root = generated_project(renamed_in_method, size)
    (root / "app.py").write_text("import pkg\n" + "c = pkg.C()\nc.m(colour=1)\n" * size)
    return median_time([*APICOMPAT, "impact", "old", "new", "app.py"], root)


CASES = [
    ("choices in a `Literal`, and one is added", check(literal), 1000),
    ("overloads, and each gains a parameter", check(overloads), 400),
    ("modules imported with `*`", check(star_imports), 500),
    ("aliases, each twice in the next", check(nested_aliases), 8),
    ("parameters that are renamed", check(renamed_parameters), 1000),
    ("dataclass defaults that change", check(dataclass_defaults), 1200),
    ("assignments to one variable, for `impact`", impact_of_reassignments, 800),
]

if __name__ == "__main__":
    rows = []
    for label, timer, size in CASES:
        rows.append([f"{size:,} {label}", f"{timer(size):.2f} s", f"{timer(4 * size):.2f} s"])
    table(["", "Time", "With four times as many"], rows)
