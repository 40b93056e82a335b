"""What happens to a use of a name that is now another kind of object."""

from __future__ import annotations

from apicompat.impact import rules
from apicompat.impact.library.lookup import Library
from apicompat.impact.library.objects import LibraryObject
from apicompat.model.api import ApiObject, Attribute, Class, Function, Module
from apicompat.model.findings import Finding, Subject
from apicompat.model.types import Named, Type, alternatives
from apicompat.model.values import NONE
from apicompat.resolve.expansion import expand
from apicompat.resolve.hierarchy import is_subclass
from apicompat.resolve.view import View
from apicompat.resolve.wording import noun, with_article


def check_kind(
    library: Library, used: LibraryObject, *, is_called: bool, needs_class: bool
) -> Finding | None:
    if used.new is None or used.is_instance:
        return None
    if isinstance(used.old, Attribute):
        return _was_attribute(used, used.old, used.new, is_called)
    if not (is_called or needs_class):
        return None
    if isinstance(used.new, Attribute):
        if not needs_class and _holds_a_callable_object(library, used.new):
            return None
        return _became_attribute(library, used, used.new)
    if _no_longer_serves(used, is_called, needs_class):
        return _other_kind(used, used.new)
    return None


def _holds_a_callable_object(library: Library, attribute: Attribute) -> bool:
    view = library.new.view
    cls = view.api.classes.get(attribute.mtype or "")
    return attribute.kind == "value" and cls is not None and "__call__" in view.members(cls)


def _no_longer_serves(used: LibraryObject, is_called: bool, needs_class: bool) -> bool:
    if is_called and isinstance(used.new, Module):
        return True
    return needs_class and isinstance(used.old, Class) and not isinstance(used.new, Class)


def _was_attribute(
    used: LibraryObject, old: Attribute, new: ApiObject, is_called: bool
) -> Finding | None:
    if isinstance(new, Attribute):
        if used.access == "class" and old.kind == "value" and new.kind in ("instance", "property"):
            message = f"{used.name!r} can now be read from instances only"
            subject = Subject("access", (used.name,), "class", "instance")
            return rules.USE_OF_OTHER_KIND.finding(used.path, message, subject)
        return None
    if isinstance(new, Function) and _held_data(old) and not is_called:
        return _other_kind(used, new, ", which must be called")
    return None


def _held_data(attribute: Attribute) -> bool:
    """As opposed to what may have been a function, or a placeholder for one."""
    if attribute.kind in ("property", "instance", "field"):
        return True
    return attribute.kind != "type_alias" and attribute.content not in (None, NONE)


def _became_attribute(library: Library, used: LibraryObject, new: Attribute) -> Finding:
    is_data = new.kind == "property" or (new.kind != "type_alias" and new.content is not None)
    if is_data and not may_be_callable(library.new.view, new.annotation):
        return _other_kind(used, new)
    message = (
        f"the {_noun(used, used.old)} {used.name!r} is now {new.alias_of or 'an object'}; "
        "can't tell whether that works here"
    )
    return rules.USE_UNDECIDED.finding(used.path, message, _subject(used, new))


def may_be_callable(view: View, annotation: Type | None) -> bool:
    """Whether the annotation shows that what it describes can be called, at least sometimes."""
    if annotation is None:
        return False
    for each in alternatives(expand(annotation, view, {})):
        if isinstance(each, Named) and is_subclass(view, each.name, "Callable"):
            return True
    return False


def _other_kind(used: LibraryObject, new: ApiObject, consequence: str = "") -> Finding:
    now = with_article(_noun(used, new))
    message = f"the {_noun(used, used.old)} {used.name!r} is now {now}{consequence}"
    return rules.USE_OF_OTHER_KIND.finding(used.path, message, _subject(used, new))


def _subject(used: LibraryObject, new: ApiObject) -> Subject:
    return Subject("kind", (used.name,), _noun(used, used.old), _noun(used, new))


def _noun(used: LibraryObject, api_object: ApiObject) -> str:
    return noun(api_object, in_class=used.access != "module")


def check_awaiting(used: LibraryObject, *, is_awaited: bool) -> Finding | None:
    """For a property that has become async, or ceased to be."""
    if not isinstance(used.old, Attribute) or not isinstance(used.new, Attribute):
        return None
    is_unchanged = used.new.is_async == used.old.is_async
    if is_unchanged or used.new.is_async == is_awaited:
        return None
    state = "must now" if used.new.is_async else "can no longer"
    message = f"{used.name!r} {state} be awaited"
    return rules.RESULT_MISUSED.finding(used.path, message, Subject("awaiting", (used.name,)))
