"""`make stdlib`: write the table of the standard library's classes that verdicts rest on.

It holds what is true on every supported Python that has the class. Run with `--describe`, this
script prints what is true on its own interpreter.
"""

import abc
import importlib
import inspect
import json
import pkgutil
import subprocess
import sys
import types
import warnings
from pathlib import Path

from pythons import VERSIONS, require

TABLE = Path(__file__).resolve().parent.parent / "src/apicompat/resolve/stdlib_classes.jsonl"
# These act when imported, or hold no class that a library would use.
LEFT_OUT = set(
    "antigravity distutils encodings ensurepip idlelib lib2to3 profiling pydoc_data site test "
    "tests this tix turtle turtledemo venv".split()
)
BOOKKEEPING = {
    f"__{name}__"
    for name in "abstractmethods annotations dict doc module parameters slots weakref".split()
}


def public_modules(names):
    for name in sorted(names):
        last = name.rpartition(".")[2]
        if last.startswith("_") or last in LEFT_OUT:
            continue
        try:
            module = importlib.import_module(name)
        except Exception:
            continue  # it is for another platform
        yield name, module
        inside = pkgutil.iter_modules(getattr(module, "__path__", ()), f"{name}.")
        yield from public_modules(each.name for each in inside)


def class_names():
    """Each class with its public names, the usual one first."""
    names = {}
    for path, module in public_modules([*sys.stdlib_module_names, "collections.abc"]):
        for name, value in list(vars(module).items()):
            if isinstance(value, type) and name[0] != "_" and is_at_home(value, name, path, module):
                names.setdefault(value, set()).add(f"{path}.{name}")
    return {cls: sorted(found, key=lambda each: rank(cls, each)) for cls, found in names.items()}


def is_at_home(cls, name, path, module):
    """Offered by the module, rather than imported for its own use."""
    home = cls.__module__.partition(".")[0].lstrip("_")
    return name in getattr(module, "__all__", ()) or home == path.partition(".")[0]


def rank(cls, path):
    module, _, name = path.rpartition(".")
    return name != cls.__name__, module != cls.__module__.lstrip("_"), path.count("."), path


def is_subclass(cls, base):
    try:
        return issubclass(cls, base)
    except TypeError:  # a Protocol that refuses the question
        return base in cls.__mro__


def members_of(cls):
    """Each name that instances have, with the positional parameters of those that are methods."""
    names = set()
    for base in cls.__mro__[:-1]:
        names.update(vars(base))
        if isinstance(vars(base).get("__init__"), types.FunctionType):
            names.update(vars(base)["__init__"].__code__.co_names)
    names -= abstract_methods(cls) | BOOKKEEPING
    return {name: parameters_of(cls, name) for name in names if is_public_or_dunder(name)}


def is_public_or_dunder(name):
    return name.isidentifier() and (not name.startswith("_") or name.endswith("__"))


def abstract_methods(cls):
    names = vars(cls).get("__abstractmethods__")
    return names if isinstance(names, frozenset) else frozenset()


def parameters_of(cls, name):
    """As in "key default=", after `self`. None if there is no telling, or no limit."""
    method = inspect.getattr_static(cls, name, None)
    if not isinstance(method, types.FunctionType | types.MethodDescriptorType):
        return None
    try:
        parameters = list(inspect.signature(method).parameters.values())
    except (ValueError, AttributeError, NameError):
        return None
    if not parameters or any(each.kind is each.VAR_POSITIONAL for each in parameters):
        return None
    positional = [each for each in parameters[1:] if each.kind < each.VAR_POSITIONAL]
    return " ".join(each.name + ("" if each.default is each.empty else "=") for each in positional)


def describe():
    warnings.simplefilter("ignore")
    names = class_names()
    abstract = [cls for cls in names if isinstance(cls, abc.ABCMeta)]
    rows = []
    for cls, paths in names.items():
        bases = [*cls.__mro__, *(base for base in abstract if is_subclass(cls, base))]
        duties = {name for base in cls.__mro__ for name in abstract_methods(base)}
        is_structural = "__subclasshook__" in vars(cls) and cls in abstract
        rows.append(
            {
                "names": paths,
                "ancestors": [names[base][0] for base in bases if base in names],
                "members": members_of(cls),
                "recognised_by": sorted(duties) if is_structural else [],
            }
        )
    return rows


def merge(versions):
    """`versions` is newest first, whose name for a class wins."""
    usual = {}
    for rows in versions:
        for row in rows:
            name = next((usual[each] for each in row["names"] if each in usual), row["names"][0])
            usual |= {each: name for each in row["names"] if each not in usual}
    classes = {}
    for rows in versions:
        names = {name for row in rows for name in row["names"]}
        existing = {usual[name] for name in names}
        for row in rows:
            name = usual[row["names"][0]]
            if name in names and name not in row["names"]:
                continue  # a class of its own here, and later an alias of that one
            row["ancestors"] = list(dict.fromkeys(usual[each] for each in row["ancestors"]))
            classes[name] = common(classes[name], row, existing) if name in classes else row
    return classes, {name: target for name, target in usual.items() if name != target}


def common(newer, older, existing):
    """A base that the older Python doesn't have at all is no reason to doubt it."""
    members = {}
    for name in newer["members"].keys() & older["members"].keys():
        forms = newer["members"][name], older["members"][name]
        counts = {(form.count(" "), form.count("=")) for form in forms if form is not None}
        members[name] = forms[0] if len(counts) == 1 else None
    ancestors = [
        name for name in newer["ancestors"] if name in older["ancestors"] or name not in existing
    ]
    return {**newer, "ancestors": ancestors, "members": members}


def table_row(name, classes):
    """A class lists only what it doesn't share with the base that it is `like`."""
    cls = classes[name]
    ancestors = [each for each in cls["ancestors"] if each not in (name, "builtins.object")]
    members = cls["members"]
    row = {"ancestors": ancestors, "recognised_by": cls["recognised_by"]}
    for base in ancestors:
        shared = classes[base]["members"]
        if name not in classes[base]["ancestors"] and shared.keys() <= members.keys():
            members = dict(members.items() - shared.items())
            row["like"] = base
            break
    row["attributes"] = " ".join(sorted(each for each in members if members[each] is None))
    row["methods"] = {each: members[each] for each in sorted(members) if members[each] is not None}
    return {key: value for key, value in row.items() if value}


def main():
    versions = [
        json.loads(subprocess.check_output([require(version), "-S", __file__, "--describe"]))
        for version in reversed(VERSIONS)
    ]
    classes, aliases = merge(versions)
    rows = {name: table_row(name, classes) for name in classes} | aliases
    lines = (json.dumps([name, rows[name]], separators=(",", ":")) for name in sorted(rows))
    TABLE.write_text("".join(f"{line}\n" for line in lines))


if __name__ == "__main__":
    if sys.argv[1:] == ["--describe"]:
        print(json.dumps(describe()))
    else:
        main()
