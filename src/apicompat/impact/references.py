"""What happens to reading, assigning or subclassing one thing of the library's."""

from __future__ import annotations

from apicompat.impact import rules
from apicompat.impact.change import Change
from apicompat.impact.library import Library, Ref
from apicompat.model.api import Attribute, Class, Function, Module
from apicompat.resolve.fates import fate_of
from apicompat.resolve.view import View
from apicompat.resolve.wording import fate_in_words, noun, with_article


def absence(library: Library, ref: Ref) -> Change | None:
    """For a name that the new version's API lacks, or can't vouch for."""
    if isinstance(ref.old, Module) and (reason := library.unimportable.get(ref.old.path)):
        return Change(
            rules.USE_UNDECIDED, f"the new version of this module didn't import: {reason}"
        )
    if not ref.is_gone:
        return None
    before, after = (ref.holder.old, ref.holder.new) if ref.holder else (None, None)
    if isinstance(before, Class) and isinstance(after, Class):
        member = library.old.members(before)[ref.name].member
        fate = fate_of(library.versions, before, after, member)
        if fate.kind in ("no_longer_a_duty", "standard", "inherited"):
            return None
        is_certain = fate.kind == "removed"
        return Change(
            rules.USE_REMOVED if is_certain else rules.USE_UNDECIDED,
            fate_in_words(member, fate) + advice(ref),
        )
    if isinstance(after, Module) and ref.name in library.new.unexported(after):
        return Change(
            rules.USE_DEPRECATED,
            f"{ref.name!r} still imports, but is no longer exported{advice(ref)}",
        )
    return Change(rules.USE_REMOVED, f"{noun(ref.old)} {ref.name!r} was removed{advice(ref)}")


def undescribed_absence(library: Library, holder: Ref, name: str) -> Change | None:
    """For a name that was never in the goldens, but that live code or a lost base shows."""
    old, new = holder.old, holder.new
    if isinstance(old, Class) and isinstance(new, Class) and name not in library.new.members(new):
        had = [
            b
            for b in library.old.foreign_bases(old)
            if (known := library.old.foreign(b)) and name in known.members
        ]
        bases = [library.new.foreign(base) for base in library.new.foreign_bases(new)]
        if (
            had
            and all(base and name not in base.members for base in bases)
            and not hasattr(object, name)
        ):
            if "__getattr__" not in library.new.members(new):
                return Change(
                    rules.USE_REMOVED, f"{name!r} came from {had[0]}, which is no longer a base"
                )
    if isinstance(old, Module) and isinstance(new, Module) and name in library.old.unexported(old):
        left = library.new.unexported(new)
        may_exist = not left or name in left or "__getattr__" in left
        if not may_exist and not library.new.resolve(f"{new.path}.{name}"):
            if "__path__" in left:  # it may be a submodule that is no longer imported at once
                return Change(
                    rules.USE_UNDECIDED, f"{name!r} was never public, and seems to be gone"
                )
            return Change(rules.USE_REMOVED, f"{name!r} was never public, and is gone")
    return None


def deprecated_name(library: Library, ref: Ref) -> Change | None:
    """For a name that warns where it is looked up: an alias, or a module."""
    if isinstance(ref.new, Module) and ref.new.deprecated and not ref.old.deprecated:
        return _deprecation(ref)
    was, is_now = (
        library.is_deprecated_name(holder, ref.name)
        for holder in ((ref.holder.old, ref.holder.new) if ref.holder else (None, None))
    )
    return _deprecation(ref) if is_now and not was else None


def deprecated_thing(ref: Ref) -> Change | None:
    is_new = ref.new is not None and ref.new.deprecated and not ref.old.deprecated
    return (
        _deprecation(ref)
        if is_new and not isinstance(ref.new, Module) and not ref.is_instance
        else None
    )


def _deprecation(ref: Ref) -> Change:
    return Change(rules.USE_DEPRECATED, f"{ref.name!r} is now deprecated{advice(ref)}")


def advice(ref: Ref) -> str:
    return f"; use {ref.replacement}" if ref.replacement else ""


def other_kind(ref: Ref, *, is_called: bool, needs_class: bool) -> Change | None:
    old, new = ref.old, ref.new
    if new is None or ref.is_instance:
        return None
    in_class = ref.access != "module"
    was, now = (noun(each, in_class=in_class) for each in (old, new))
    message = f"the {was} {ref.name!r} is now"
    change = Change(rules.USE_OF_OTHER_KIND, f"{message} {with_article(now)}")
    if isinstance(old, Attribute) and isinstance(new, Attribute):
        if ref.access == "class" and old.kind == "value" and new.kind in ("instance", "property"):
            return change._replace(message=f"{ref.name!r} can now be read from instances only")
    elif isinstance(old, Attribute):
        is_data = old.kind in ("property", "instance", "field") or old.value not in (None, "None")
        if isinstance(new, Function) and is_data and not is_called and old.kind != "type_alias":
            return change._replace(message=f"{change.message}, which must be called")
    elif isinstance(new, Attribute) and (is_called or needs_class):
        is_data = new.kind == "property" or (new.value is not None and new.kind != "type_alias")
        if is_data and "Callable" not in str(new.annotation):
            return change
        return Change(
            rules.USE_UNDECIDED,
            f"{message} {new.alias_of or 'an object'}; can't tell whether that works here",
        )
    elif (is_called and isinstance(new, Module)) or (
        needs_class and isinstance(old, Class) and not isinstance(new, Class)
    ):
        return change
    return None


def assignment(library: Library, owner: Ref, name: str, *, is_deletion: bool) -> Change | None:
    """For `owner.name = ...` or `del owner.name`, on an instance."""
    if not (isinstance(owner.old, Class) and isinstance(owner.new, Class)):
        return None
    was, is_now = (
        _can_change(view, cls, name, is_deletion)
        for view, cls in ((library.old, owner.old), (library.new, owner.new))
    )
    if was and not is_now:
        verb = "deleted" if is_deletion else "assigned"
        return Change(rules.ASSIGNMENT_REFUSED, f"{name!r} can no longer be {verb}")
    return None


def _can_change(view: View, cls: Class, name: str, is_deletion: bool) -> bool:
    if "frozen" in cls.options:
        return False
    found = view.members(cls).get(name)
    if found is None:
        return "slots" not in cls.options
    member = found.member
    if not isinstance(member, Attribute):
        return True
    return member.deletable if is_deletion and member.kind == "property" else not member.read_only


def abstract_members(view: View, cls: object) -> set[str]:
    members = view.members(cls) if isinstance(cls, Class) else {}
    return {name for name, each in members.items() if each.member.is_abstract}
