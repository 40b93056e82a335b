"""What importing one of the package's modules requires, and so whether that can fail."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ..model.paths import parent_of, upwards_from
from .facts import bindings_run, imports_in
from .modules import Modules
from .scopes import SourceFile
from .statements import Guard, Import
from .unbuilt import has_generated_name

# Every Python on every platform has these.
_ALWAYS_THERE = frozenset(
    "__future__ abc asyncio base64 bisect builtins calendar codecs collections concurrent "
    "contextlib contextvars copy dataclasses datetime decimal enum errno fnmatch "
    "fractions functools heapq inspect io itertools json logging math numbers operator os "
    "pathlib pickle random re shutil string struct sys textwrap threading time traceback "
    "types typing urllib uuid warnings weakref".split()
)
# Of their names, Python 3.10 lacks these.
_NEWER_NAMES = frozenset(
    "Buffer LiteralString Never NotRequired ReadOnly Required Runner Self StrEnum TaskGroup "
    "TypeAliasType TypeIs TypeVarTuple UTC Unpack assert_never batched chdir dataclass_transform "
    "deprecated override timeout".split()
)


def never_fail(modules: Modules, file: SourceFile, attempt: Guard) -> bool:
    """Whether a `try` imports only own modules that require no more than the file does."""
    tried = [_needed(modules, file.absolute(module), name) for module, name in attempt.imports]
    if not attempt.only_imports or not all(_is_plain(modules.module(each)) for each in tried):
        return False
    had = _reached(modules, [file.module], lambda each: not each.nesting.is_conditional, set())
    further = _reached(modules, tried, _may_be_required, had) - had
    return all(each in _ALWAYS_THERE or _is_plain(modules.module(each)) for each in further)


def _needed(modules: Modules, module: str, name: str | None) -> str:
    """For an import: the module or the other package, or else the name if that may be lacking."""
    if name is None or name == "*":
        is_sure = True
    elif home := modules.module(module):
        bindings = bindings_run(home.facts, name)
        is_sure = len(bindings) > 1 or any(not each.nesting.is_conditional for each in bindings)
    else:
        is_sure = name not in _NEWER_NAMES and (module != "os" or name == "path")
    if not is_sure:
        return f"{module}.{name}"  # which may be a submodule
    return module if modules.owns(module) else module.partition(".")[0]


def _is_plain(file: SourceFile | None) -> bool:
    if file is None:
        return False
    is_source = file.path.endswith(".py") and not has_generated_name(file.module)
    return is_source and bool(file.facts.names or file.is_package) and not file.facts.may_refuse


def _may_be_required(binding: Import) -> bool:
    """Not inside a `try`, nor as the fallback for what is always there."""
    for guard in binding.nesting.guards:
        tried = [module.name.partition(".")[0] for module, _ in guard.imports]
        is_newer = not _NEWER_NAMES.isdisjoint(name for _, name in guard.imports)
        if tried and (guard.holds or (_ALWAYS_THERE.issuperset(tried) and not is_newer)):
            return False
    return True


def _reached(
    modules: Modules, start: Iterable[str], counts: Callable[[Import], bool], known: set[str]
) -> set[str]:
    """The package's modules that importing these runs, and the other packages that they import."""
    reached = set(known)
    pending = list(start)
    for name in pending:  # which grows
        file = None if name in reached else modules.module(name)
        reached.add(name)
        if file is None:
            continue
        pending += filter(modules.module, upwards_from(parent_of(name)))
        for binding in (*imports_in(file.facts), *file.facts.star_imports):
            if not binding.nesting.is_typing_only and counts(binding):
                pending.append(_needed(modules, file.absolute(binding.module), binding.attribute))
    return reached
