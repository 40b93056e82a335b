"""What a project pastes in to run apicompat from pre-commit and from CI."""

from __future__ import annotations

import importlib.metadata
import json
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from apicompat.git import history
from apicompat.project.tables import lookup

_SNIPPETS = """
To check every commit, add this to .pre-commit-config.yaml:

  repos:
    - repo: {url}
      rev: {revision}
      hooks:
        - id: apicompat-check

To check in GitHub Actions, add this after the step that installs your project:

    - run: pipx install "git+{url}@{revision}"
    - run: apicompat check --format github
      env:
        APICOMPAT_FALLBACK_PYTHON: python

Add `--against latest-tag` there (and `fetch-depth: 0` to the checkout), so that a break since your
last release fails even after `apicompat update`. That release needs no goldens.
"""


def integration_snippets() -> str:
    url, revision = _own_repository()
    return _SNIPPETS.format(url=url, revision=revision)


def _own_repository() -> tuple[str, str]:
    """The URL and commit that this copy was installed from, if the installer recorded them."""
    text = importlib.metadata.distribution("apicompat").read_text("direct_url.json")
    recorded = json.loads(text or "{}")
    if commit := lookup(recorded, "vcs_info", "commit_id"):
        return recorded["url"], commit
    checkout = Path(url2pathname(urlsplit(recorded.get("url", "")).path))
    if "dir_info" in recorded and (checkout / ".git").exists():
        if head := history.commit_of(checkout, "HEAD"):
            return recorded["url"], head
    return "<apicompat's git URL>", "<a tag or commit>"
