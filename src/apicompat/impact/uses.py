"""Going through one file, and judging each use of the library."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import libcst as cst

from apicompat.impact import calls, context, edits, references, renaming, rules, subclasses
from apicompat.impact.arguments import Arguments
from apicompat.impact.change import Change
from apicompat.impact.edits import Edit
from apicompat.impact.library import Library, Ref
from apicompat.impact.names import Names, Own, Value
from apicompat.impact.tree import Tree, last_name
from apicompat.model.api import Attribute, Class, Function, Module
from apicompat.model.findings import BREAKING, Finding
from apicompat.resolve.wording import quoted

_IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")


class Use(NamedTuple):
    finding: Finding
    fix: tuple[Edit, ...]  # empty unless the rewrite is certain


def find_uses(text: str, library: Library) -> list[Use]:
    """In the order of the file's lines. Raises libcst's error for text that doesn't parse."""
    return _Search(Tree(text), library).run()


class _Search:
    def __init__(self, tree: Tree, library: Library) -> None:
        self.tree, self.library, self.names = tree, library, Names(tree, library)
        self.uses: list[Use] = []

    def run(self) -> list[Use]:
        statement: cst.CSTNode | None = None
        for node in self.tree.nodes:
            if self.tree.holds(statement, node):
                continue  # the names in an import statement are not expressions
            match node:
                case cst.Import():
                    self._import(statement := node)
                case cst.ImportFrom():
                    self._import_from(statement := node)
                case cst.Name():
                    self._name(node)
                case cst.Attribute():
                    self._attribute(node)
                case cst.Call():
                    self._call(node)
                case cst.Decorator(decorator=cst.Name() | cst.Attribute() as decorator):
                    self._called(decorator, self.names.value(decorator), Arguments(1))
                case cst.ClassDef():
                    for path, change in subclasses.incompleteness(self.names, node):
                        self._report(node.name, path, change, errors=())
            if isinstance(node, cst.Name | cst.Attribute | cst.Call):
                self._operator(node)
        return sorted(_without_half_fixes(self.uses), key=lambda each: each.finding.line or 0)

    def _report(
        self,
        node: cst.CSTNode,
        path: str,
        change: Change | None,
        fix: Iterable[Edit] = (),
        errors: tuple[str, ...] = ("AttributeError",),
    ) -> None:
        if change is None:
            return
        if reason := context.guard(self.tree, node, path.rpartition(".")[2], errors):
            if change.rule.severity is BREAKING:
                change = Change(rules.USE_GUARDED, f"{change.message}, but {reason}")
            fix = fix if reason in (context.IN_ANNOTATION, context.FOR_TYPE_CHECKERS) else ()
        formatted = self.tree.enclosing(node, cst.FormattedStringExpression)
        if formatted and formatted.equal:
            fix = ()  # f"{call()=}" prints its own source
        rule, line = change.rule, self.tree.line(node)
        self.uses.append(
            Use(Finding(rule.id, rule.severity, path, change.message, line=line), tuple(fix))
        )

    def _lookup(self, ref: Ref) -> Change | None:
        """What befalls the name itself, wherever it is looked up in the library."""
        return references.absence(self.library, ref) or references.deprecated_name(
            self.library, ref
        )

    def _import(self, node: cst.Import) -> None:
        for alias in node.names:
            if (ref := self.library.module(alias.evaluated_name)) and (change := self._lookup(ref)):
                fix = renaming.renaming_module(self.names, alias.name, alias, ref)
                self._report(alias, ref.path, change, fix, _IMPORT_ERRORS)

    def _import_from(self, node: cst.ImportFrom) -> None:
        module = self.names.imported_from(node)
        if module is None or node.module is None:
            return
        aliases = () if isinstance(node.names, cst.ImportStar) else node.names
        refs = {alias: self.library.member(module, alias.evaluated_name) for alias in aliases}
        changes = {alias: ref and self._lookup(ref) for alias, ref in refs.items()}
        moves = {
            alias: ref.replacement
            for alias, ref in refs.items()
            if ref and ref.replacement and (changes[alias] or references.deprecated_thing(ref))
        }
        if change := self._lookup(module):
            fix = (
                [edits.replacing(self.tree, node.module, module.replacement)]
                if module.replacement
                else []
            )
            if aliases and len(moves) == len(aliases):
                fix = list(edits.moving_imports(self.tree, node, moves))
            self._report(node, module.path, change, fix, _IMPORT_ERRORS)
            if module.is_gone:
                return
        fix = list(edits.moving_imports(self.tree, node, moves)) if moves else []
        for alias, ref in refs.items():
            name = alias.evaluated_name
            if ref is None:
                change = references.undescribed_absence(self.library, module, name)
            else:
                change = changes[alias] or (
                    references.deprecated_thing(ref) if alias in moves else None
                )
            self._report(
                alias,
                f"{module.path}.{name}",
                change,
                fix if alias in moves else (),
                _IMPORT_ERRORS,
            )

    def _name(self, node: cst.Name) -> None:
        if not self.tree.is_read(node) or not isinstance(ref := self.names.value(node), Ref):
            return
        bindings = self.names.flow.reaching(node.value, node)
        if not bindings and (change := self._starred(ref) or self._lookup(ref)):
            self._report(
                node,
                ref.path,
                change,
                renaming.renaming_starred(self.names, node, ref),
                ("NameError",),
            )
        elif all(isinstance(each, cst.ImportFrom) for each in bindings):
            self._report(node, ref.path, references.deprecated_thing(ref))
        self._read(node, ref)

    def _starred(self, ref: Ref) -> Change | None:
        """A name that is still there, but that no `import *` gives any more."""
        for module in (each.new for each in self.names.stars):
            if not isinstance(module, Module):
                return None
            if ref.name in module.members and not module.members[ref.name].unlisted:
                return None
            if not module.has_all and ref.name in self.library.new.unexported(module):
                return None
        message = f"`import *` no longer gives {ref.name!r}{references.advice(ref)}"
        return Change(rules.USE_REMOVED, message)

    def _attribute(self, node: cst.Attribute) -> None:
        holder, name = self.names.value(node.value), node.attr.value
        if holder is None or (isinstance(holder, Ref) and holder.new is None):
            return
        ref = self.names.value(node)
        is_changed = self.tree.is_assigned(node) or self.tree.is_deleted(node)
        if is_changed and self._assignment(node, holder):
            return
        if ref is None and isinstance(holder, Ref) and not is_changed:
            change = references.undescribed_absence(self.library, holder, name)
            self._report(node.attr, f"{holder.path}.{name}", change)
        if not isinstance(ref, Ref) or (
            isinstance(holder, Own) and self.names.is_defined(holder, name)
        ):
            return
        change = self._lookup(ref) or references.deprecated_thing(ref)
        if change and ref.is_gone and self.tree.is_assigned(node):
            if not isinstance(self.tree.parents[node], cst.AugAssign):
                change = Change(
                    rules.USE_UNDECIDED, f"{change.message}; assigning it may have no effect"
                )
        if change:
            self._report(
                node.attr, ref.path, change, renaming.renaming_attribute(self.names, node, ref)
            )
        if not is_changed:
            self._read(node, ref)

    def _assignment(self, node: cst.Attribute, holder: Ref | Own) -> bool:
        """Whether it is refused."""
        name, owner = node.attr.value, holder if isinstance(holder, Ref) else None
        if isinstance(holder, Own):
            owner = subclasses.assigned_base(self.names, holder, name)
        elif not holder.is_instance:
            owner = self.library.value(holder)
        change = owner and references.assignment(
            self.library, owner, name, is_deletion=self.tree.is_deleted(node)
        )
        if owner and change:
            self._report(node.attr, f"{owner.path}.{name}", change)
        return bool(change)

    def _read(self, node: cst.Name | cst.Attribute, ref: Ref) -> None:
        parent = self.tree.parents[node]
        is_called = isinstance(parent, cst.Decorator) or (
            isinstance(parent, cst.Call) and parent.func is node
        )
        if isinstance(node, cst.Attribute) or is_called or ref.access == "module":
            change = references.other_kind(
                ref, is_called=is_called, needs_class=context.needs_class(self.tree, node)
            )
            self._report(node, ref.path, change, errors=("TypeError",))
        if (
            isinstance(ref.old, Attribute)
            and isinstance(ref.new, Attribute)
            and isinstance(node, cst.Attribute)
        ):
            if ref.old.is_async != ref.new.is_async != isinstance(parent, cst.Await):
                state = "must now" if ref.new.is_async else "can no longer"
                self._report(
                    node.attr,
                    ref.path,
                    Change(rules.RESULT_MISUSED, f"{ref.name!r} {state} be awaited"),
                )

    def _operator(self, node: cst.BaseExpression) -> None:
        name = context.operator(self.tree, node)
        holder = self.names.value(node) if name else None
        if (
            name
            and holder
            and (holder.is_instance or isinstance(getattr(holder, "old", None), Attribute))
        ):
            if isinstance(ref := self.names.member(holder, name), Ref):
                fallback = self.names.member(holder, "__getitem__") if name == "__iter__" else None
                if not (isinstance(fallback, Ref) and fallback.new):
                    self._report(
                        node, ref.path, references.absence(self.library, ref), errors=("TypeError",)
                    )

    def _call(self, node: cst.Call) -> None:
        arguments, are_plain = calls.arguments_of(node)
        if last_name(node.func) == "partial" and arguments.positional and not node.args[0].star:
            rest = Arguments(arguments.positional - 1, arguments.keywords, True, True)
            self._called(node, self.names.value(node.args[0].value), rest, is_partial=True)
        callee = self.names.value(node.func)
        ref = self._called(node, callee, arguments, fixable=node if are_plain else None)
        if ref:
            change = calls.judge_result(self.library, ref, context.usage(self.tree, node))
            self._report(_anchor(node), ref.path, change, errors=("TypeError",))
        if (
            isinstance(callee, Ref)
            and not callee.is_instance
            and not references.abstract_members(self.library.old, callee.old)
        ):
            if duties := sorted(references.abstract_members(self.library.new, callee.new)):
                change = Change(
                    rules.CALL_REJECTED, f"the class is now abstract: it lacks {quoted(duties)}"
                )
                self._report(node, callee.path, change, errors=("TypeError",))

    def _called(
        self,
        node: cst.BaseExpression,
        callee: Value,
        arguments: Arguments,
        fixable: cst.Call | None = None,
        *,
        is_partial: bool = False,
    ) -> Ref | None:
        ref = self._callable(callee)
        for change, respelling in (
            calls.judge_arguments(self.library, ref, arguments) if ref else ()
        ):
            if ref and (change.rule.severity is BREAKING or not is_partial):
                fix = (
                    edits.respelling_call(self.tree, fixable, respelling)
                    if fixable and respelling
                    else ()
                )
                self._report(
                    _anchor(node), ref.path.removesuffix(".__init__"), change, fix, ("TypeError",)
                )
        return ref

    def _callable(self, callee: Value) -> Ref | None:
        """The library's function or class that gets the call's arguments."""
        if isinstance(callee, Own) and not callee.is_instance:
            return subclasses.constructed_base(self.names, callee)
        if callee and (callee.is_instance or isinstance(getattr(callee, "old", None), Attribute)):
            callee = self.names.member(callee, "__call__")
        return (
            callee if isinstance(callee, Ref) and isinstance(callee.old, Function | Class) else None
        )


def _without_half_fixes(uses: list[Use]) -> list[Use]:
    """A name stays if a call of it can't be fixed: once renamed, the next run might pass it."""
    stuck = {
        each.finding.path
        for each in uses
        if each.finding.rule == rules.CALL_REJECTED.id and not each.fix
    }
    withheld = {
        edit
        for each in uses
        if each.finding.rule == rules.USE_REMOVED.id and each.finding.path in stuck
        for edit in each.fix
    }
    return [each if withheld.isdisjoint(each.fix) else each._replace(fix=()) for each in uses]


def _anchor(node: cst.BaseExpression) -> cst.CSTNode:
    """In a chain of calls over several lines, each is on the line of its method's name."""
    return (
        node.func.attr
        if isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute)
        else node
    )
