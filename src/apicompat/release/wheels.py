"""What fails to import from a wheel, in an environment with nothing but what that requires."""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.api import Api
from apicompat.model.distribution import DEVELOPMENT_EXTRAS
from apicompat.model.findings import Finding, Subject
from apicompat.model.paths import matcher
from apicompat.probe.result import Skip
from apicompat.project.config import Config
from apicompat.project.pyproject import normalized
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
    extras = [
        extra
        for distribution in wheel.api.distributions.values()
        for extra in distribution.extras
        if extra.name not in DEVELOPMENT_EXTRAS
    ]
    of_extras = {name for extra in extras for name in extra.dependencies}
    for path, skip in wheel.skips.items():
        if path not in old.modules or path in old.skipped or is_excluded(path):
            continue
        if skip.is_broken:
            yield unimportable(path, skip)
        elif is_optional(path) or old.modules[path].unverified:
            continue
        elif not extras:
            yield unimportable(path, skip)
        elif normalized(skip.missing_module.partition(".")[0]) not in of_extras:
            message = f"it doesn't import from the wheel without an extra: {skip.reason}"
            yield MODULE_UNIMPORTABLE.finding(path, message, Subject("import", new=skip.reason))
