"""Marks for the tests that can't run on every system."""

import sys

import pytest

IS_WINDOWS = sys.platform == "win32"

posix_only = pytest.mark.skipif(IS_WINDOWS, reason="needs Linux or macOS")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
windows_only = pytest.mark.skipif(not IS_WINDOWS, reason="needs Windows")
