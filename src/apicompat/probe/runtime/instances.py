"""The attributes of objects whose class has no golden."""

from __future__ import annotations

import types

from .catalogue import Catalogue
from .objects import class_dict, instance_dict, is_function, is_public, is_wrapper, mro
from .statements import ClassStatements


def public_attributes(
    value: object, catalogue: Catalogue, statements: ClassStatements
) -> tuple[str, ...]:
    """The public names on a function, or on an instance of a private class."""
    cls = type(value)
    if cls is types.FunctionType and not value.__dict__:  # as nearly every function is
        return ()
    names: set[str] = set()
    if is_function(value) or is_wrapper(value):
        names.update(instance_dict(value))
    if not catalogue.has(cls):
        for base in mro(cls):
            if catalogue.owns(base) or base.__name__ == "_lru_cache_wrapper":
                names.update(class_dict(base))
                if definition := statements.find(base):
                    names.update(definition.binding.instance_attributes)
    return tuple(sorted(filter(is_public, names)))
