"""What `optional` keeps, and what it must still catch."""

import tomllib

import pytest

TAKING = {
    "__init__": """
        try:
            from .aws import S3, upload as put
            from .plain import convert
            Bucket = S3
        except ImportError:
            pass
        try:
            from ._gcp import *
        except ImportError:
            pass
        try:
            from .aws import Queue
        except ImportError:
            Queue = None
        try:
            from ._gcp import checksum
        except ImportError:
            def checksum(data): ...
        try:
            from .aws import Topic
        except ImportError:
            class Topic:
                def __init__(self):
                    raise ImportError("install the extra")
        from ._compat import HAS_EXTRA
        if HAS_EXTRA:
            from ._azure import Blob
        def connect(store: "S3"): ...
    """,
    "listed": """
        __all__ = ["S3"]
        try:
            from . import S3, Storage
            __all__.append("Storage")
        except ImportError:
            pass
    """,
    "aws": """
        import extra
        class S3:
            class Options: ...
        class Queue: ...
        class Topic: ...
        def upload(): ...
    """,
    "plain": "def convert(): ...",
    "_gcp": "import extra\n__all__ = ['Storage']\nclass Storage: ...\ndef checksum(data): ...",
    "_azure": "import extra\nclass Blob: ...",
    "_compat": "from importlib.util import find_spec\nHAS_EXTRA = bool(find_spec('extra'))",
    "contrib/__init__": "import extra",
    "contrib/plot": "def plot(): ...",
}


@pytest.fixture
def without_extra(project):
    """A release whose goldens were written where the extra is installed."""
    project.configure('optional = ["pkg.aws", "pkg._gcp", "pkg._azure", "pkg.contrib"]')
    project.write({f"src/pkg/{name}.py": source for name, source in TAKING.items()})
    project.write({"extras/extra.py": ""})
    project.run("update", PYTHONPATH="extras")
    project.commit("v1.0.0")
    return project


def test_names_taken_from_a_skipped_module_are_kept(without_extra):
    before = without_extra.goldens()
    without_extra.run("check", "--against", "v1.0.0")
    assert not without_extra.run("update").stderr
    assert without_extra.goldens() == before


def broken_paths(project, *words):
    findings = project.report(*words)["findings"]
    return {each["path"] for each in findings if each["severity"] != "compatible"}


def test_deleting_an_import_or_a_file_is_still_caught(without_extra):
    without_extra.run("check")
    without_extra.module(TAKING["__init__"].replace(", upload as put", "").replace("(data)", "()"))
    (without_extra.root / "src/pkg/_azure.py").unlink()
    (without_extra.root / "src/pkg/contrib/plot.py").unlink()
    removed = {"pkg.checksum", "pkg.put", "pkg.Blob", "pkg.contrib.plot"}
    assert broken_paths(without_extra, "check") == removed
    without_extra.run("update")
    assert broken_paths(without_extra, "check", "--against", "v1.0.0") == removed


def test_a_broken_module_passes_only_if_it_never_had_a_golden(project):
    project.configure('optional = ["pkg.*"]')
    project.module("def f(): ...")
    project.module("def helper(): ...", "_core")
    project.module("from ._core import helper\ndef upload(): ...", "aws")
    project.module("from ._core import never", "stale")
    assert "pkg.stale is broken" in project.run("update").stderr
    project.commit("v1.0.0")
    project.module("def renamed(): ...", "_core")
    for command in ("check", "update"):
        message = project.error(command)
        assert "cannot import name 'helper'" in message and "`optional` doesn't cover" in message
    (project.root / "goldens/pkg.aws.pbtxt").unlink()
    assert "importing pkg.aws failed" in project.error("check", "--against", "v1.0.0")


def test_init_excludes_a_broken_module_and_lists_a_private_optional_one(project):
    project.module("""
        def f(): ...
        try:
            from ._aws import S3
        except ImportError:
            pass
    """)
    project.module("import missing_extra\nclass S3: ...", "_aws")
    project.module("from . import gone", "stale")
    project.module("def f(:", "typo")
    assert "pkg.typo: SyntaxError" in project.run("init").stdout
    assert tomllib.loads(project.read("pyproject.toml"))["tool"]["apicompat"] == {
        "packages": ["pkg"],
        "exclude": ["pkg.stale", "pkg.typo"],
        "optional": ["pkg._aws"],
    }
    assert not project.run("check").stderr


def test_a_name_for_another_platform_is_no_fault_of_the_package(project):
    project.configure('optional = ["pkg.*"]')
    project.module(
        """
        import sys

        if sys.platform == "sunos5":
            from ._sun import BOUND as BOUND
        """
    )
    project.module("from . import _sun_extension\nBOUND = 1", "_sun")
    project.run("update")
    assert "BOUND" in project.read("goldens/pkg.pbtxt")
    project.run("check")


CLOUD = """
    import abc, sdk
    class Uploader(abc.ABC):
        @abc.abstractmethod
        def _send(self): ...
    class Disk(Uploader):
        _send = print
    class Bucket(sdk.Session):
        def __init__(self, name): ...
        @sdk.same
        def close(self): ...
    @sdk.same
    def upload(name): ...
    @sdk.same
    def copy(name): ...
    @sdk.injecting
    def download(session, name): ...
"""
SDK = """
    class Session: ...
    def same(function): return function
    def injecting(function): return lambda name: function(None, name)
"""


def test_a_break_is_found_though_only_one_side_was_imported(project):
    project.configure('optional = ["pkg.cloud"]')
    project.write({"extras/sdk.py": SDK, "src/pkg/__init__.py": "", "src/pkg/cloud.py": CLOUD})
    imported, read = ["--goldens", "imported"], ["--goldens", "read"]
    project.run("update", *imported, PYTHONPATH="extras")
    project.run("update", *read)
    project.run("check", *imported)
    project.run("check", *read, PYTHONPATH="extras")
    filled = project.findings("check", "--no-skip", *read, PYTHONPATH="extras")
    assert filled == [("detail-changed", "pkg.cloud")]
    edited = CLOUD.replace("(self, name)", "(self, name, region)").replace("close", "_close")
    edited = edited.replace("upload(name)", "upload(name, size)").replace("copy", "_copy")
    project.module(edited, "cloud")
    broken = {"pkg.cloud.Bucket", "pkg.cloud.Bucket.close", "pkg.cloud.copy"}
    assert broken_paths(project, "check", *imported) == broken
    found = project.findings("check", *read, PYTHONPATH="extras")
    assert {path for _, path in found} == {*broken, "pkg.cloud.upload"}
