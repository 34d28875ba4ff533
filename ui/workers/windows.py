"""Windows ends the processes in a job object when its last handle closes, however that happens."""

import ctypes
import struct
import sys
from functools import cache

assert sys.platform == "win32"

_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
# JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set.
_LIMITS = struct.pack("16xI124x", _KILL_ON_CLOSE)


def end_with_this_process(handle: int) -> None:
    ctypes.windll.kernel32.AssignProcessToJobObject(_job(), ctypes.c_void_p(handle))


@cache
def _job() -> ctypes.c_void_p:
    kernel = ctypes.windll.kernel32
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, _LIMITS, len(_LIMITS))
    return job
