"""Keeping credentials out of what is shown. A token may lie in a URL's login, path or query."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import unquote

_URL = re.compile(
    r"(?P<scheme>\bhttps?://|\bssh://)(?:(?P<login>\S*)@)?(?P<host>[^\s/?#`'\"),]*)"
    r"(?P<rest>[^\s`'\")]*?)(?=,?(?:[\s`'\")]|$))",
    re.IGNORECASE,
)
_SHORTEST_SECRET = 4  # hiding every `x` would leave nothing to read


def redacted(text: str, urls: Iterable[str] = ()) -> str:
    """With each URL cut down to its host, and the passwords of `urls` hidden wherever they are."""
    text = _URL.sub(r"\g<scheme>\g<host>", text)
    for url in urls:
        for secret in _secrets_in(url):
            text = text.replace(secret, "****")
    return text


def _secrets_in(url: str) -> list[str]:
    found = _URL.search(url)
    if found is None:
        return []
    username, _, password = (found["login"] or "").partition(":")
    secret = password or username
    words = [secret, unquote(secret), *re.split(r"[/?#@]", secret)]
    words += re.findall(r"=([^&]+)", found["rest"])
    words.append(found["rest"].rstrip("/").removesuffix("/simple"))
    return [word for word in words if len(word) >= _SHORTEST_SECRET]
