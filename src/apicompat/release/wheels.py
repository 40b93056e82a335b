"""What fails to import from a wheel, in an environment with nothing but what that requires."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from apicompat.model.api import Api
from apicompat.model.distribution import DEVELOPMENT_EXTRAS
from apicompat.model.findings import WARNING, Finding, Subject
from apicompat.model.paths import matcher
from apicompat.probe.result import Skip
from apicompat.project.config import Config
from apicompat.project.environment import Environment
from apicompat.project.interpreter import find_python
from apicompat.project.metadata_files import normalized
from apicompat.resolve.answers import Answer
from apicompat.rules.presence import MODULE_UNIMPORTABLE, WHEEL_UNIMPORTABLE
from apicompat.sides.loading import Side


def unimportable(path: str, skip: Skip) -> Finding:
    message = f"it doesn't import from the wheel: {skip.reason}"
    return WHEEL_UNIMPORTABLE.finding(path, message, Subject("import"), f"import {path}")


def with_failed_imports(
    findings: list[Finding], old: Api, wheel: Side, config: Config
) -> list[Finding]:
    failures = {each.path: each for each in _failed_imports(old, wheel, config)}
    others = [
        each
        for each in findings
        if each.rule != MODULE_UNIMPORTABLE.id or each.path not in failures
    ]
    return [*failures.values(), *others]


def _failed_imports(old: Api, wheel: Side, config: Config) -> Iterator[Finding]:
    is_optional, is_excluded = matcher(config.optional), matcher(config.exclude)
    for path, skip in wheel.skips.items():
        if path not in old.modules or path in old.skipped or is_excluded(path) or skip.is_script:
            continue
        if skip.is_broken or path in old.hints.unexported:  # the old side has imported it here
            yield unimportable(path, skip)
        elif not is_optional(path) and not old.modules[path].unverified:
            answer = needs_an_extra(skip, wheel.api, config)
            if answer is None:
                message = f"it doesn't import from the wheel without an extra: {skip.reason}"
                finding = MODULE_UNIMPORTABLE.finding(
                    path, message, Subject("import", new=skip.reason)
                )
                yield dataclasses.replace(finding, severity=WARNING)
            elif not answer:
                yield unimportable(path, skip)


def needs_an_extra(skip: Skip, api: Api, config: Config) -> Answer:
    """Whether one of the distribution's extras has what the module lacks."""
    extras = [extra for each in api.distributions.values() for extra in each.extras]
    for_users = [extra for extra in extras if extra.name not in DEVELOPMENT_EXTRAS]
    offered = {name for extra in for_users for name in extra.dependencies}
    missing = skip.missing_module.partition(".")[0]
    if normalized(missing) in offered or not for_users:
        return bool(for_users)
    environment = Environment(find_python(config))
    owners = {
        name for name, each in environment.records().items() if missing in each.import_names()
    }
    return not owners.isdisjoint(environment.needed_by(offered)) if owners else None
