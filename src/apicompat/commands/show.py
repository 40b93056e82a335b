"""`show`: goldens as Python-like stubs."""

from __future__ import annotations

from pathlib import Path

from apicompat.golden import codec, store
from apicompat.golden.folder import read_folder
from apicompat.golden.names import SUFFIX
from apicompat.model.api import Api, Attribute, Function, Golden
from apicompat.model.paths import within
from apicompat.project.checkout import load_checkout
from apicompat.project.settings import Flags
from apicompat.release.promises import todays_promises
from apicompat.report.stubs import stub_of, stub_of_member
from apicompat.resolve.view import View
from apicompat.system.errors import ApicompatError, suggestion
from apicompat.system.files import read_bytes, shown


def show(path: str | None, flags: Flags) -> str:
    """`path` is a golden file, a folder of them, or a dotted name in the project's."""
    if path and (Path(path).is_file() or path.endswith(SUFFIX)):
        return stub_of(_parse_file(Path(path)))
    if path and (folder := read_folder(Path(path))).files:
        return _stubs_below("", store.load(folder))
    checkout = load_checkout(flags)
    api = store.load(read_folder(checkout.goldens))
    promises = todays_promises(api, checkout)
    if path is None:
        return f"{_stubs_below('', api)}\n# {promises.share()}\n"
    stubs = _stubs_at(path, api)
    if promises.has([path]):
        return stubs
    return f"{stubs}\n# It is not exported or documented, so a break of it is a warning.\n"


def _stubs_at(path: str, api: Api) -> str:
    target = View(api).resolve(path)
    if target and isinstance(target.object, Attribute | Function):
        return stub_of_member(target.object)
    if stubs := _stubs_below(target.path if target else path, api):
        return stubs
    paths = [each.path for each in api.namespaces()]
    raise ApicompatError(f"the goldens have no {path!r}{suggestion(path, paths)}")


def _parse_file(file: Path) -> Golden:
    """As git's textconv it gets a copy, with no manifest beside it to tell the dialect."""
    data = read_bytes(file)
    is_tensorflow = b"<type " in data or b"<enum " in data
    return codec.parse(data, shown(file), "tensorflow" if is_tensorflow else "apicompat")


def _stubs_below(path: str, api: Api) -> str:
    goldens: list[Golden] = [*api.distributions.values(), *api.namespaces()]
    chosen = [each for each in goldens if not path or within(each.path, path)]
    return "\n".join(map(stub_of, sorted(chosen, key=lambda each: each.path)))
