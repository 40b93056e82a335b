"""Run as `python __main__.py JOB REQUEST`, where JOB is a module such as `probe.snapshot`."""

import gc
import importlib
import importlib.util
import os
import sys

# Not "apicompat": the package under inspection may be apicompat itself.
PACKAGE = "_probing_apicompat"


def start() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    if sys.path and os.path.realpath(sys.path[0]) == os.path.realpath(folder):
        del sys.path[0]
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit(175)  # `result.TOO_OLD`, which such a Python may not be able to import
    gc.disable()  # nearly all that a job allocates stays alive
    # The tool's folder becomes a package whose `__init__.py` is never run.
    init_file = os.path.join(os.path.dirname(folder), "__init__.py")
    spec = importlib.util.spec_from_file_location(PACKAGE, init_file)
    assert spec is not None
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    job, request = sys.argv[1:]
    del sys.argv[1:]
    importlib.import_module(PACKAGE + "." + job).main(request)


if __name__ == "__main__":
    start()
