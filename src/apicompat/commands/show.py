"""`show`: goldens, or the API of any side, as Python-like stubs."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from apicompat.golden import codec, store
from apicompat.golden.folder import read_folder
from apicompat.golden.names import SUFFIX
from apicompat.model.api import Api, Attribute, Function, Golden
from apicompat.model.paths import within
from apicompat.project.checkout import load_checkout
from apicompat.project.settings import Flags
from apicompat.release.promises import todays_promises
from apicompat.report.stubs import stub_of, stub_of_member
from apicompat.resolve.view import View, paths_in
from apicompat.system.errors import ApicompatError, suggestion
from apicompat.system.files import read_bytes, shown
from apicompat.system.progress import Progress


class Shown(NamedTuple):
    stubs: list[tuple[str, str]]  # each after its path
    remark: str = ""

    def __str__(self) -> str:
        remark = [f"# {self.remark}\n"] if self.remark else []
        return "\n".join([*(stub for _, stub in self.stubs), *remark])


def show(path: str | None, at: str | None, flags: Flags, progress: Progress) -> Shown:
    """`path` is a golden file, a folder of them, or a dotted name in the API."""
    if at is not None:
        return Shown(_parts_at(path or "", _api_at(at, flags, progress), f"{at} has"))
    if path and (Path(path).is_file() or path.endswith(SUFFIX)):
        golden = _parse_file(Path(path))
        return Shown([(golden.path, stub_of(golden))])
    if path and (folder := read_folder(Path(path))).files:
        return Shown(_parts_at("", store.load(folder)))
    checkout = load_checkout(flags)
    api = store.load(read_folder(checkout.goldens))
    promises = todays_promises(api, checkout)
    parts = _parts_at(path or "", api)
    if path is None:
        return Shown(parts, promises.share())
    if promises.has([path]):
        return Shown(parts)
    return Shown(parts, "It is not exported or documented, so a break of it is a warning.")


def _api_at(text: str, flags: Flags, progress: Progress) -> Api:
    from apicompat.release.baseline import choose_side
    from apicompat.sides.kinds import Wanted
    from apicompat.sides.loading import load_side

    checkout = load_checkout(flags).with_settings(packages=flags.packages)
    wanted = Wanted(lambda packages: flags.packages or packages)
    api = load_side(choose_side(text, checkout, progress), wanted, checkout, progress).api
    for path, reason in api.skipped.items():
        progress.note(f"skipped {path}: {reason}")
    return api


def _parts_at(path: str, api: Api, holder: str = "the goldens have") -> list[tuple[str, str]]:
    target = View(api).resolve(path)
    if target and isinstance(target.object, Attribute | Function):
        return [(target.path, stub_of_member(target.object))]
    top = target.path if target else path
    goldens: list[Golden] = [*api.distributions.values(), *api.namespaces()]
    chosen = [each for each in goldens if not top or within(each.path, top)]
    if chosen or not path:
        return [(each.path, stub_of(each)) for each in sorted(chosen, key=lambda each: each.path)]
    raise ApicompatError(f"{holder} no {path!r}{suggestion(path, paths_in(api))}")


def _parse_file(file: Path) -> Golden:
    """As git's textconv it gets a copy, with no manifest beside it to tell the dialect."""
    data = read_bytes(file)
    is_tensorflow = b"<type " in data or b"<enum " in data
    return codec.parse(data, shown(file), "tensorflow" if is_tensorflow else "apicompat")
