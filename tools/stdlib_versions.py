"""`make stdlib`: write the table of the standard library's names that only some Pythons have.

Each Python is asked for its names, and then which of all those names it has. `list[]` stands for
subscripting a class, and `zip(strict=)` for a keyword. This script runs on Python 3.7 too.
"""

import collections.abc
import importlib
import inspect
import json
import os
import pkgutil
import subprocess
import sys
import warnings
from pathlib import Path

from pythons import VERSIONS, require

TABLE = Path(__file__).resolve().parent.parent / "src/apicompat/release/pythons/stdlib_versions.txt"
PYTHONS = ("3.7", "3.8", "3.9", *VERSIONS)
# These act when imported, are no library, or follow the system's own libraries.
LEFT_OUT = set(
    "antigravity encodings idlelib ntpath posix posixpath pydoc_data pyexpat test tests this "
    "tkinter turtle turtledemo".split()
)
# Their constants, and whether a function stays, depend on how the interpreter was built.
BUILD_DEPENDENT = set(
    "curses dbm errno fcntl hashlib locale mmap os readline resource select signal "
    "socket sqlite3 ssl syslog termios time tty zlib".split()
)
REMOVED = (
    "locale.format",
    "locale.resetlocale",
    "ssl.match_hostname",
    "ssl.wrap_socket",
    "time.clock",
)
# Compiled modules that a build may lack, and what no signature or attribute shows.
UNSEEN = {
    "nis": (7, 12),
    "ossaudiodev": (7, 12),
    "msilib": (7, 12),
    "builtins.zip(strict=)": (10, None),
    "builtins.map(strict=)": (14, None),
    "builtins.sum(start=)": (8, None),
    "builtins.type[]": (9, None),
    "sys.monitoring": (12, None),
    "typing.ParamSpec(default=)": (13, None),
    "typing.TypeVar(default=)": (13, None),
    "itertools.accumulate(initial=)": (8, None),
}


def modules_in(folders, prefix=""):
    for each in pkgutil.iter_modules(folders):
        if each.name.isidentifier() and each.name[0] != "_" and each.name not in LEFT_OUT:
            yield prefix + each.name
            if each.ispkg:
                inside = os.path.join(each.module_finder.path, each.name)
                yield from modules_in([inside], f"{prefix}{each.name}.")


def standard_modules():
    """One that doesn't import here is None."""
    folders = [each for each in sys.path[1:] if os.path.isdir(each)]
    built_in = [
        name for name in sys.builtin_module_names if name[0] != "_" and name not in LEFT_OUT
    ]
    modules = {}
    for name in (*modules_in(folders), *built_in, "os.path", "collections.abc"):
        try:
            modules[name] = importlib.import_module(name)
        except Exception:
            modules[name] = None
    return {name: each for name, each in modules.items() if not name.startswith("xx")}


def is_offered(name, value, module):
    """Rather than imported for the module's own use, or a constant of the system's."""
    top = module.__name__.partition(".")[0]
    if name[0] == "_" or inspect.ismodule(value):
        return False
    if top in BUILD_DEPENDENT and isinstance(value, int):
        return False
    home = str(getattr(value, "__module__", top)).partition(".")[0].lstrip("_")
    return name in getattr(module, "__all__", ()) or home == top or not callable(value)


def keywords_of(value):
    """None if it may take any."""
    try:
        parameters = inspect.signature(value).parameters.values()
    except Exception:
        return None
    if any(each.kind == each.VAR_KEYWORD for each in parameters):
        return None
    kinds = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return [each.name for each in parameters if each.kind in kinds and each.name[0] != "_"]


def names_of(path, value):
    yield path
    yield from (f"{path}({keyword}=)" for keyword in keywords_of(value) or ())
    if isinstance(value, type):
        yield f"{path}[]"
        if path.partition(".")[0] not in BUILD_DEPENDENT:
            yield from (f"{path}.{name}" for name in vars(value) if name[0] != "_")


def own_names(modules):
    yield from (f"collections.{name}" for name in collections.abc.__all__)  # once served lazily
    for path, module in modules.items():
        yield path
        for name in {*dir(module), *getattr(module, "__all__", ())} if module else ():
            value = getattr(module, name, None)
            if is_offered(name, value, module):
                yield from names_of(f"{path}.{name}", value)


def has(name, modules):
    """None if that can't be told, as when what it belongs to is missing."""
    if name in modules:
        return True
    dotted, _, keyword = name.rstrip("[]=)").partition("(")
    if dotted == name:
        holder, _, last = name.rpartition(".")
        value = object_at(holder, modules)
        return None if holder and value is None else bool(holder) and hasattr(value, last)
    value = object_at(dotted, modules)
    if value is None:
        return None
    if keyword:
        keywords = keywords_of(value)
        return None if keywords is None else keyword in keywords
    return hasattr(value, "__class_getitem__") or hasattr(type(value), "__getitem__")


def object_at(dotted, modules):
    if dotted in modules or not dotted:
        return modules.get(dotted)
    holder, _, last = dotted.rpartition(".")
    return getattr(object_at(holder, modules), last, None)


def span_of(name, answers):
    """The first and the last minor version that may have it. None if that is all, or none."""
    minors = [int(version[2:]) for version in PYTHONS]
    known = {minor: answer for minor, answer in zip(minors, answers) if answer is not None}
    having = [minor for minor in known if known[minor]]
    before = [minor for minor in known if having and minor < having[0]]
    after = [minor for minor in known if having and minor > having[-1]]
    if name.partition(".")[0] in BUILD_DEPENDENT and name not in REMOVED:
        after = []
    if not before and not after:
        return None
    return before[-1] + 1 if before else minors[0], after[0] - 1 if after else None


def ask(version, names=None):
    command = [require(version), "-S", __file__, "--has" if names else "--names"]
    return json.loads(subprocess.check_output(command, input=json.dumps(names).encode()))


def main():
    names = sorted({name for version in PYTHONS for name in ask(version)})
    answers = zip(*(ask(version, names) for version in PYTHONS))
    spans = {name: span_of(name, each) for name, each in zip(names, answers)}
    spans.update(UNSEEN)
    rows = [(name, *span) for name, span in sorted(spans.items()) if span]
    TABLE.write_text("".join(f"{name} {first}-{last or ''}\n" for name, first, last in rows))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1:] == ["--names"]:
        print(json.dumps(sorted(own_names(standard_modules()))))
    elif sys.argv[1:] == ["--has"]:
        found = standard_modules()
        print(json.dumps([has(name, found) for name in json.load(sys.stdin)]))
    else:
        main()
