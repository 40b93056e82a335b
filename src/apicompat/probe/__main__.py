"""Run as `python __main__.py JOB REQUEST`, where JOB is `snapshot` or `read`."""

import importlib
import importlib.util
import os
import sys

# Not "apicompat": the package under inspection may be apicompat itself.
PACKAGE = "_apicompat_probe"


def start() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    if sys.path and os.path.realpath(sys.path[0]) == os.path.realpath(folder):
        del sys.path[0]
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("apicompat needs Python 3.10 or later in the project's environment; see --python")
    spec = importlib.util.spec_from_file_location(PACKAGE, os.path.join(folder, "__init__.py"))
    assert spec is not None
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    job, request = sys.argv[1:]
    del sys.argv[1:]
    importlib.import_module(PACKAGE + "." + job).main(request)


if __name__ == "__main__":
    start()
