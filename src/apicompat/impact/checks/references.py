"""What happens to reading, calling or assigning one of the library's names."""

from __future__ import annotations

import textwrap

from apicompat.impact import rules
from apicompat.impact.library import Library, LibraryObject, is_deprecated_alias
from apicompat.model.api import ApiObject, Attribute, Class, Function, Module
from apicompat.model.findings import Finding, Subject
from apicompat.model.paths import upwards_from
from apicompat.model.types import Named, Type, alternatives
from apicompat.model.values import NONE
from apicompat.resolve.hierarchy import fate_of, is_subclass
from apicompat.resolve.type_changes import expand
from apicompat.resolve.view import View
from apicompat.resolve.wording import exact_noun, fate_in_words, noun, with_article

_LONGEST_HINT = 300

# What a class has from `object` and `type`, whichever bases it loses.
_ON_EVERY_CLASS = frozenset(
    """
    __base__ __bases__ __call__ __class__ __delattr__ __dict__ __dir__ __doc__ __eq__ __format__
    __ge__ __getattribute__ __getstate__ __gt__ __hash__ __init__ __init_subclass__
    __instancecheck__ __le__ __lt__ __module__ __mro__ __name__ __ne__ __new__ __or__ __prepare__
    __qualname__ __reduce__ __reduce_ex__ __repr__ __ror__ __setattr__ __sizeof__ __str__
    __subclasscheck__ __subclasses__ __subclasshook__ __text_signature__ mro
    """.split()
)


def check_lookup(library: Library, used: LibraryObject) -> Finding | None:
    """What befalls the name itself, wherever it is looked up in the library."""
    return check_absence(library, used) or _check_deprecated_name(library, used)


def check_absence(library: Library, used: LibraryObject) -> Finding | None:
    """For a name that the new version's API lacks, or can't vouch for."""
    if isinstance(used.old, Module) and (finding := _check_import(library, used, used.old.path)):
        return finding
    if not used.is_gone:
        return None
    if isinstance(used.old_holder, Class) and isinstance(used.new_holder, Class):
        return _lost_member(library, used, used.old_holder, used.new_holder)
    module = used.new_holder
    if isinstance(module, Module) and used.name in library.new.view.unexported(module):
        message = f"{used.name!r} still imports, but is no longer exported{advice(library, used)}"
        return rules.USE_DEPRECATED.finding(used.path, message, Subject("export", (used.name,)))
    message = f"{exact_noun(used.old)} {used.name!r} was removed{advice(library, used)}"
    return rules.USE_REMOVED.finding(used.path, message, Subject("name", (used.name,)))


def _check_import(library: Library, used: LibraryObject, module: str) -> Finding | None:
    """Goldens may have been written where more is installed, so only two imports can tell."""
    for path in filter(library.versions.unimportable.__contains__, upwards_from(module)):
        subject = Subject("import", (used.name,))
        reason = library.versions.unimportable[path]
        if library.old.is_live(path) and path not in library.new.view.api.hints.scripts:
            message = f"{path} no longer imports: {reason}"
            return rules.USE_REMOVED.finding(used.path, message, subject)
        message = f"the new version of this module didn't import: {reason}"
        return rules.USE_UNDECIDED.finding(used.path, message, subject)
    return None


def _lost_member(library: Library, used: LibraryObject, old: Class, new: Class) -> Finding | None:
    member = library.old.view.members(old)[used.name].member
    fate = fate_of(library.versions, old, new, member)
    if fate.kind in ("no_longer_a_duty", "standard", "inherited"):
        return None
    rule = rules.USE_REMOVED if fate.kind == "removed" else rules.USE_UNDECIDED
    message = fate_in_words(member, fate) + advice(library, used)
    return rule.finding(used.path, message, Subject("member", (used.name,)))


# Names that the goldens never had


def check_undescribed(library: Library, holder: LibraryObject, name: str) -> Finding | None:
    """For a name that was never in the goldens, but that live code or a lost base shows."""
    path = f"{holder.path}.{name}"
    match holder.old, holder.new:
        case Class() as old_class, Class() as new_class:
            lost = _lost_private_member(library, old_class, new_class, path, name)
            return lost or _lost_with_a_base(library, old_class, new_class, path, name)
        case Module() as old_module, Module() as new_module:
            return _lost_unexported(library, old_module, new_module, path, name)
    return None


def _lost_with_a_base(
    library: Library, old: Class, new: Class, path: str, name: str
) -> Finding | None:
    base = library.old.view.foreign_owner(old, name)
    if base is None or _may_have(library.new.view, new, name):
        return None
    message = f"{name!r} came from {base}, which is no longer a base"
    return rules.USE_REMOVED.finding(path, message, Subject("inherited member", (name,), old=base))


def _may_have(view: View, cls: Class, name: str) -> bool:
    members = view.members(cls)
    if name in members or "__getattr__" in members or name in _ON_EVERY_CLASS:
        return True
    for base in view.foreign_bases(cls):
        foreign = view.foreign(base)
        if foreign is None or name in foreign.members:
            return True
    return False


def _lost_private_member(
    library: Library, old: Class, new: Class, path: str, name: str
) -> Finding | None:
    insides = library.new.insides(new.path)
    if name not in library.old.insides(old.path).private_members.get(old.path, ()):
        return None
    if name in insides.private_members.get(new.path, [name]):
        return None
    message = f"{name!r} was never public, and is gone"
    subject = Subject("private member", (name,))
    if name in insides.assigned_attributes or _may_have(library.new.view, new, name):
        return rules.USE_UNDECIDED.finding(path, f"{message}, unless it is set elsewhere", subject)
    return rules.USE_REMOVED.finding(path, message, subject)


def _lost_unexported(
    library: Library, old: Module, new: Module, path: str, name: str
) -> Finding | None:
    before = library.old.contents(old.path)
    if before is None or name not in before.names or not library.new.is_live(new.path):
        return None
    remains = library.new.has_name(new.path, name)
    if remains:
        return None
    subject = Subject("unexported name", (name,))
    said = _what_it_says(library, f"{new.path}.{name}")
    if remains is None:
        message = f"{name!r} is not among the exported names, and seems to be gone{said}"
        return rules.USE_UNDECIDED.finding(path, message, subject)
    message = f"{name!r} was not among the exported names, and is gone{said}"
    return rules.USE_REMOVED.finding(path, message, subject)


# Deprecations


def _check_deprecated_name(library: Library, used: LibraryObject) -> Finding | None:
    """For a name that warns where it is looked up: an alias, or a module."""
    if isinstance(used.new, Module) and used.is_newly_deprecated:
        return _deprecation(library, used)
    was_deprecated = is_deprecated_alias(used.old_holder, used.name)
    if is_deprecated_alias(used.new_holder, used.name) and not was_deprecated:
        return _deprecation(library, used)
    return None


def check_deprecated_object(library: Library, used: LibraryObject) -> Finding | None:
    """For an object that warns under any name."""
    if not used.is_newly_deprecated or isinstance(used.new, Module) or used.is_instance:
        return None
    return _deprecation(library, used)


def _deprecation(library: Library, used: LibraryObject) -> Finding:
    message = f"{used.name!r} is now deprecated{advice(library, used)}"
    return rules.USE_DEPRECATED.finding(used.path, message, Subject("deprecation", (used.name,)))


def advice(library: Library, used: LibraryObject) -> str:
    """To end a message with. The `renames` table can change it, so no subject holds it."""
    if used.replacement:
        return f"; use {used.replacement}"
    homes = [library.home_of(used, version) for version in (library.new, library.old)]
    return _what_it_says(library, used.path, *homes)


def _what_it_says(library: Library, *paths: str) -> str:
    """The message of its deprecation, which for a removed name the old version may have."""
    for version in (library.new, library.old):
        for message in filter(None, map(version.message, paths)):
            return f'; the library says: "{textwrap.shorten(message, _LONGEST_HINT)}"'
    return ""


# Names that are now another kind of object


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
    if is_data and not _may_be_callable(library.new.view, new.annotation):
        return _other_kind(used, new)
    message = (
        f"the {_noun(used, used.old)} {used.name!r} is now {new.alias_of or 'an object'}; "
        "can't tell whether that works here"
    )
    return rules.USE_UNDECIDED.finding(used.path, message, _subject(used, new))


def _may_be_callable(view: View, annotation: Type | None) -> bool:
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


# Assignments


def check_assignment(
    library: Library, owner: LibraryObject, name: str, *, is_deletion: bool
) -> Finding | None:
    """For `owner.name = ...` or `del owner.name`, on an instance."""
    if not isinstance(owner.old, Class) or not isinstance(owner.new, Class):
        return None
    could_change = _can_change(library.old.view, owner.old, name, is_deletion)
    if not could_change or _can_change(library.new.view, owner.new, name, is_deletion):
        return None
    if is_deletion:
        message = f"{name!r} can no longer be deleted"
        subject = Subject("deletion", (name,))
    else:
        message = f"{name!r} can no longer be assigned"
        subject = Subject("assignment", (name,))
    return rules.ASSIGNMENT_REFUSED.finding(f"{owner.path}.{name}", message, subject)


def _can_change(view: View, cls: Class, name: str, is_deletion: bool) -> bool:
    if "frozen" in cls.options:
        return False
    inherited = view.members(cls).get(name)
    if inherited is None:
        return "slots" not in cls.options
    member = inherited.member
    if not isinstance(member, Attribute):
        return True
    if is_deletion and member.kind == "property":
        return member.deletable
    return not member.read_only
