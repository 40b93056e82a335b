"""When a file last changed, by a time that copying or restoring it doesn't put back.

That is `st_ctime`, except on Windows, where Python gives the time of creation under that name.
"""

from __future__ import annotations

import os
import sys
from importlib.util import source_from_cache

if sys.platform != "win32":

    def change_time(path: str, status: os.stat_result) -> int:
        return status.st_ctime_ns

else:
    import ctypes

    _READ_ATTRIBUTES = 0x80
    _SHARE_ALL = 0x7
    _OPEN_EXISTING = 3
    _FOLDERS_TOO = 0x02000000
    _BASIC_INFORMATION = 0
    _TICKS_BEFORE_1970 = 116_444_736_000_000_000  # of 100 ns each, since 1601

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateFileW.restype = ctypes.c_ssize_t

    class _BasicInformation(ctypes.Structure):
        _fields_ = (
            ("other_times", ctypes.c_int64 * 3),
            ("change_time", ctypes.c_int64),
            ("attributes", ctypes.c_uint32),
        )

    def change_time(path: str, status: os.stat_result) -> int:
        """The time of the last write, on a file system that keeps no better one."""
        opened = _kernel.CreateFileW(
            path, _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, _FOLDERS_TOO, None
        )
        if opened == -1:
            return status.st_mtime_ns
        handle = ctypes.c_void_p(opened)
        information = _BasicInformation()
        _kernel.GetFileInformationByHandleEx(
            handle, _BASIC_INFORMATION, ctypes.byref(information), ctypes.sizeof(information)
        )
        _kernel.CloseHandle(handle)
        if not information.change_time:
            return status.st_mtime_ns
        return (int(information.change_time) - _TICKS_BEFORE_1970) * 100


def is_stale(bytecode: str) -> bool:
    """Python accepts bytecode whose source kept its size and its second; we demand a newer one."""
    try:
        file = source_from_cache(bytecode)
    except ValueError:
        return False
    source = os.stat(file)
    compiled = os.stat(bytecode)
    changed = change_time(file, source)
    if "site-packages" not in file.split(os.sep):
        return compiled.st_mtime_ns <= max(changed, source.st_mtime_ns)
    if changed <= change_time(bytecode, compiled):
        return False
    # An unpacked image has its files in any order, so only a change after its folder's counts.
    folder = os.path.dirname(file)
    return changed > change_time(folder, os.stat(folder))
