"""What was guarded at the baseline stays guarded, whatever the settings say today."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

from apicompat.git import history
from apicompat.git.repository import work_tree_top
from apicompat.golden.folder import MANIFEST
from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.model.paths import matcher, outermost, parent_of
from apicompat.project.checkout import Checkout
from apicompat.project.past import PastProject, committed_goldens
from apicompat.project.settings import Settings
from apicompat.release.baseline import Baseline
from apicompat.resolve.view import paths_in
from apicompat.rules.comparison import start_of
from apicompat.rules.presence import NAME_ADDED
from apicompat.sides.kinds import GitRef
from apicompat.system.errors import ApicompatError

_SCOPE = "exclude include optional unstable unstable_decorators public promised dependents".split()


def settings_at(baseline: Baseline, checkout: Checkout, folder: Path | None = None) -> Checkout:
    """Today's checkout with the baseline's scope, or itself if nothing was guarded before today.

    `folder` is that of another project in the baseline, whose scope is wanted.
    """
    past = _first_guarded(baseline, checkout)
    if folder and baseline.revision:
        past = PastProject(baseline.revision, checkout, folder)
    if past is None:
        _refuse_unseen_history(baseline, checkout)
        return checkout
    scope = {name: getattr(past.settings, name) for name in _SCOPE}
    if scope["public"] == "listing" and not _has_listing(baseline, past):
        scope["public"] = "modules"  # today's may lack a name that has just been removed
    today = checkout.settings
    if "exclude" in today.from_flags and (goldens := committed_goldens(past.revision, checkout)):
        recorded = list(goldens.recorded_paths())
        scope["exclude"] += tuple(
            each for each in today.exclude if not _paths_under([each], recorded)
        )
    # Git has no record of flags. These say what the goldens mean, so they must have held.
    for name in today.from_flags & {"optional", "include", "public"}:
        scope[name] = getattr(today, name)
    return checkout.with_settings(**scope)


def _has_listing(baseline: Baseline, past: PastProject) -> bool:
    """Whether the baseline is read with its own docs."""
    is_own = isinstance(baseline.side, GitRef) and past.revision == baseline.revision
    return is_own and bool(past.settings.listing)


def packages_at(baseline: Baseline, checkout: Checkout) -> Sequence[str]:
    """Those that were guarded, if any were."""
    past = _first_guarded(baseline, checkout)
    if past is None:
        return ()
    if folder := committed_goldens(past.revision, checkout):
        return folder.packages()
    return past.settings.packages


def _first_guarded(baseline: Baseline, checkout: Checkout) -> PastProject | None:
    """The baseline's own commit, or if that came before apicompat, the one that brought it in."""
    if baseline.revision is None:
        return None
    past = PastProject(baseline.revision, checkout)
    if past.written_settings or committed_goldens(baseline.revision, checkout):
        return past
    first = history.first_commit_with(baseline.revision, checkout.project, MANIFEST)
    return PastProject(first, checkout) if first else None


def _refuse_unseen_history(baseline: Baseline, checkout: Checkout) -> None:
    """Today's settings may be newer than the release, and only the missing tags could tell."""
    if baseline.revision or not (checkout.settings.exclude or checkout.settings.unstable):
        return
    top = work_tree_top(checkout.root)
    if top and (advice := history.shallow_clone_advice(top)):
        raise ApicompatError(
            f"can't tell what was excluded or unstable in {baseline.name}; {advice}"
        )


def for_comparing(then: Settings, checkout: Checkout, old: Api) -> Checkout:
    """With the settings under which the code shows all that the baseline guarded."""
    today, guarded = checkout.settings, _guarded_paths(old, then)
    added = _added(then.exclude, today.exclude)
    refused = [glob for glob in added if _paths_under([glob], guarded)]
    if "exclude" not in today.from_flags:  # which may have been given all along
        refused += [glob for glob in _added(refused, added) if _may_be_a_member(glob, old)]
    widened = checkout.with_settings(
        exclude=(*then.exclude, *_added(refused, added)),
        include=(*today.include, *_added(today.include, then.include)),
        optional=(*today.optional, *_added(today.optional, [*then.optional, *refused])),
        unstable=then.unstable,
        public=start_of(old),
    )
    if start_of(old) == "listing":
        return dataclasses.replace(widened, listed=_listed_since(checkout, old))
    return widened


def _listed_since(today: Checkout, old: Api) -> tuple[str, ...]:
    """Taking a name out of the docs doesn't excuse breaking it."""
    from apicompat.sides.listings import listed_names

    names = {*old.modules}
    for path, module in old.modules.items():
        names.update(f"{path}.{name}" for name in module.members)
        if module.has_all:  # which only a module that is listed as a whole records
            names.add(f"{path}.*")
    if today.settings.public == "listing":
        names.update(listed_names(today, outermost(old.modules)))
    return tuple(sorted(names))


def _may_be_a_member(glob: str, old: Api) -> bool:
    """A member that a class didn't list can break it too: an override, or an abstract method."""
    path = glob.removesuffix(".*")
    return parent_of(path) in old.classes or path in old.classes or bool(set(path) & set("*?["))


def without_excluded_additions(findings: list[Finding], today: Settings) -> list[Finding]:
    """What is new and excluded is no news, unless it does harm."""
    is_excluded = matcher(today.exclude)
    return [each for each in findings if each.rule != NAME_ADDED.id or not is_excluded(each.path)]


def records_the_same(one: Checkout, other: Checkout) -> bool:
    def scope_of(checkout: Checkout) -> object:
        settings = checkout.settings
        return settings.public, checkout.listed, set(settings.exclude), set(settings.include)

    return scope_of(one) == scope_of(other)


def newly_optional(then: Settings, now: Settings, old: Api, skipped: Sequence[str]) -> list[str]:
    """The skipped modules that had to import at the baseline."""
    was_optional = matcher(then.optional)
    unexcused = _paths_under(_added(then.optional, now.optional), skipped)
    return [path for path in unexcused if path in old.modules and not was_optional(path)]


def what_left(
    then: Settings, today: Settings, old: Api, code: Api, compared: Api
) -> Iterator[tuple[str, str]]:
    """The outermost paths that today's settings guard less, each with the key that does it.

    `code` is as today's settings have it, and `compared` as the baseline's do.
    """
    guarded = _guarded_paths(old, then)
    for key in ("exclude", "unstable", "optional"):
        was_covered = matcher(getattr(then, key))
        for path in _paths_under(_added(getattr(then, key), getattr(today, key)), guarded):
            if not was_covered(path):
                yield path, key
    if start_of(old) != today.public or today.public == "listing":
        outside = _names_in(old) & _names_in(compared) - _names_in(code)
        yield from ((path, "public") for path in outermost(outside))
    if dropped := _added(today.include, then.include):
        recorded = set(paths_in(code))
        for path in _paths_under(dropped, [each for each in guarded if each not in recorded]):
            yield path, "include"


def _added(before: Sequence[str], after: Sequence[str]) -> list[str]:
    return [glob for glob in after if glob not in before]


def _paths_under(globs: Sequence[str], paths: Sequence[str]) -> list[str]:
    return outermost(list(filter(matcher(globs), paths))) if globs else []


def _guarded_paths(old: Api, then: Settings) -> list[str]:
    """`update` keeps the goldens of what is excluded, so those don't count."""
    was_excluded = matcher(then.exclude)
    return [path for path in paths_in(old) if not was_excluded(path)]


def _names_in(api: Api) -> set[str]:
    return set(paths_in(Api(api.modules)))
