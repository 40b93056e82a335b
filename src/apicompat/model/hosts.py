"""The Pythons and the platforms on which a test such as `sys.platform == 'win32'` holds."""

from __future__ import annotations

import ast
import functools
import operator
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

MINOR_VERSIONS = range(10, 100)  # code for a Python too old for the probe counts as dead

# By `sys.platform`: `os.name` and `platform.system()`.
_PLATFORMS = {
    "linux": ("posix", "Linux"),
    "darwin": ("posix", "Darwin"),
    "win32": ("nt", "Windows"),
    "cygwin": ("posix", "CYGWIN_NT-10.0"),
    "freebsd14": ("posix", "FreeBSD"),
    "openbsd7": ("posix", "OpenBSD"),
    "netbsd10": ("posix", "NetBSD"),
    "sunos5": ("posix", "SunOS"),
    "aix": ("posix", "AIX"),
    "android": ("posix", "Android"),
    "ios": ("posix", "iOS"),
    "emscripten": ("posix", "Emscripten"),
    "wasi": ("posix", "wasi"),
    "other": ("posix", "Other"),
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, container: item in container,
    ast.NotIn: lambda item, container: item not in container,
}
_STRING_METHODS = ("startswith", "endswith", "lower")
_FAULTS = (LookupError, TypeError, ValueError, AttributeError, SyntaxError, RecursionError)


class Hosts(NamedTuple):
    """Where a test holds."""

    dimension: Literal["python", "platform"]
    values: frozenset[object]  # minor versions, or values of `sys.platform`


@functools.cache
def hosts_of(test: str) -> Hosts | None:
    """None for a test of anything else, such as what is installed."""
    try:
        node = ast.parse(test, mode="eval").body
        if "sys.version_info" in test or "sys.hexversion" in test:
            return _pythons(node)
        return _platforms(node)
    except _FAULTS:
        return None


def holds_on(test: ast.expr, minor: int) -> bool | None:
    """On the latest patch release of a Python 3. None for a test of anything else."""
    try:
        return bool(_value(test, _python(minor, 99)))
    except _FAULTS:
        return None


def usual_test(hosts: Hosts) -> str | None:
    """One spelling for the commonest tests, so that rewording one changes no golden."""
    if hosts.dimension == "python":
        newer = (
            hosts.values if MINOR_VERSIONS[-1] in hosts.values else {*MINOR_VERSIONS} - hosts.values
        )
        first = MINOR_VERSIONS.stop - len(newer)
        if newer != {*range(first, MINOR_VERSIONS.stop)}:
            return None
        return f"sys.version_info {'>=' if newer == hosts.values else '<'} (3, {first})"
    for platform in ("linux", "darwin", "win32"):
        if hosts.values == {platform}:
            return f"sys.platform == {platform!r}"
        if hosts.values == _PLATFORMS.keys() - {platform}:
            return f"sys.platform != {platform!r}"
    return None


def _pythons(test: ast.expr) -> Hosts | None:
    minors = set()
    for minor in MINOR_VERSIONS:
        holds = _value(test, _python(minor, 0))
        if holds != _value(test, _python(minor, 99)):
            return None  # it tells patch releases apart
        if holds:
            minors.add(minor)
    return Hosts("python", frozenset(minors))


def _python(minor: int, micro: int) -> dict[str, object]:
    return {
        "sys.version_info": (3, minor, micro, "final", 0),
        "sys.version_info.major": 3,
        "sys.version_info.minor": minor,
        "sys.hexversion": 3 << 24 | minor << 16 | micro << 8 | 0xF0,
    }


def _platforms(test: ast.expr) -> Hosts | None:
    platforms = set()
    for platform, (os_name, system) in _PLATFORMS.items():
        names = {"sys.platform": platform, "os.name": os_name, "platform.system()": system}
        if _value(test, names):
            platforms.add(platform)
    if len(platforms) in (0, len(_PLATFORMS)):
        return None  # it is about a platform that the table lacks
    return Hosts("platform", frozenset(platforms))


def _value(node: ast.expr, names: Mapping[str, object]) -> Any:
    """The text may come from a golden, so nothing but these few forms is ever worked out."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return tuple(_value(each, names) for each in items)
        case ast.UnaryOp(ast.Not(), operand):
            return not _value(operand, names)
        case ast.Compare(left, [comparison], [right]):
            return _COMPARISONS[type(comparison)](_value(left, names), _value(right, names))
        case ast.Subscript(container, index):
            return _value(container, names)[_value(index, names)]
        case ast.Slice(lower, upper, None):
            return slice(lower and _value(lower, names), upper and _value(upper, names))
        case ast.Call(ast.Attribute(text, method), arguments) if method in _STRING_METHODS:
            given = [_value(each, names) for each in arguments]
            return getattr(str, method)(_value(text, names), *given)
    return names[_name(node)]


def _name(node: ast.expr) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(holder, name):
            return f"{_name(holder)}.{name}"
        case ast.Call(function, [], []):
            return f"{_name(function)}()"
    return ""
