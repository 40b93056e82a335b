"""One of the library's objects, as each version has it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from apicompat.model.api import ApiObject, Class
from apicompat.model.paths import name_of
from apicompat.model.types import Type

Access = Literal["module", "class", "instance"]


@dataclass(frozen=True, eq=False)
class LibraryObject:
    """What one of a caller's expressions stands for under each version."""

    path: str  # as the caller reached it
    old: ApiObject
    new: ApiObject | None  # for something that is gone, its replacement if it has one
    holder: LibraryObject | None = None  # what it was read from
    is_instance: bool = False  # an instance of the classes `old` and `new`
    is_gone: bool = False
    replacement: str | None = None
    type_arguments: tuple[tuple[Type, Type], ...] = ()  # of an instance, each in both versions

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def access(self) -> Access:
        """What kind of object it was read from."""
        if self.holder is None or not isinstance(self.holder.old, Class):
            return "module"
        if self.holder.is_instance:
            return "instance"
        return "class"

    @property
    def old_holder(self) -> ApiObject | None:
        if self.holder is None:
            return None
        return self.holder.old

    @property
    def new_holder(self) -> ApiObject | None:
        if self.holder is None:
            return None
        return self.holder.new

    @property
    def is_newly_deprecated(self) -> bool:
        return self.new is not None and self.new.deprecated and not self.old.deprecated
