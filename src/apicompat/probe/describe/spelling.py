"""How goldens spell the names that the source takes from other packages."""

from __future__ import annotations

_RESPELLED = {
    "AbstractSet": "Set",
    "AsyncContextManager": "contextlib.AbstractAsyncContextManager",
    "ChainMap": "collections.ChainMap",
    "ContextManager": "contextlib.AbstractContextManager",
    "Counter": "collections.Counter",
    "DefaultDict": "collections.defaultdict",
    "Deque": "collections.deque",
    "Dict": "dict",
    "FrozenSet": "frozenset",
    "List": "list",
    "Match": "re.Match",
    "NoReturn": "Never",
    "OrderedDict": "collections.OrderedDict",
    "Pattern": "re.Pattern",
    "Set": "set",
    "Text": "str",
    "Tuple": "tuple",
    "Type": "type",
}


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def public_spelling(dotted: str) -> str:
    """The name as the source spells it, less its private modules."""
    first, *rest = dotted.removeprefix("builtins.").split(".")
    between = [part for part in rest[:-1] if not is_private(part)]
    return ".".join([first, *between, *rest[-1:]])


def type_spelling(dotted: str) -> str:
    """One name for a type that has several: `list` for `typing.List`."""
    module, _, name = dotted.rpartition(".")
    if module in ("typing", "typing_extensions"):
        return _RESPELLED.get(name, name)
    if module in ("collections.abc", "builtins"):
        return name
    if dotted == "types.NoneType":
        return "None"
    return public_spelling(dotted)
