"""The names that a project's docs list, for where they say what its API is."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from apicompat.docs.listing.names import ListedName
from apicompat.docs.listing.reading import read_listing
from apicompat.model.paths import parent_of, within_any
from apicompat.project.checkout import Checkout
from apicompat.system.errors import ApicompatError


def listed_names(checkout: Checkout, packages: Sequence[str]) -> list[str]:
    """All that each entry may mean, as the probe's `Request` has it."""
    if checkout.listed is not None:
        return list(checkout.listed)
    if not checkout.settings.listing:
        raise ApicompatError('public = "listing" needs `listing`: the files or folders of the docs')
    names = names_of(read_listing(checkout.settings.listing, packages))
    return [name for name in names if within_any(name, packages)]


def names_of(listing: Iterable[ListedName]) -> list[str]:
    names: set[str] = set()
    pages: set[str] = set()
    for listed in listing:
        names.update(listed.candidates)
        if listed.has_all_members:
            names.update(f"{each}.*" for each in listed.candidates)
        elif listed.is_page and listed.is_required:
            pages.update(listed.candidates)
    # A page with no entry of its own gets them from the module's docstring, or from conf.py.
    names.update(f"{page}.*" for page in pages.difference(map(parent_of, names - pages)))
    return sorted(names)
