import textwrap

import pytest

from apicompat.probe.inputs.fact_cache import FactCache
from apicompat.probe.inputs.files import definition_at
from apicompat.source.names import Source


class OnlyTheFolder:
    """What is known of a package when none of it has been imported."""

    def __init__(self, folder):
        self.folder = folder

    def file(self, module):
        return None

    def folders(self, module):
        return [str(self.folder)] if module == "pkg" else []

    def names(self, module):
        return ()

    def listed_names(self, module):
        return None


@pytest.fixture
def read(tmp_path):
    """Write the files of `pkg`, and give its `Source`."""

    def read(files):
        for name, text in files.items():
            file = tmp_path / "pkg" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(textwrap.dedent(text))
        return Source(
            "pkg", FactCache(str(tmp_path)).load, definition_at, OnlyTheFolder(tmp_path / "pkg")
        )

    return read
