"""Starting a worker on Windows."""

import ctypes
import socket
import struct
import sys
from collections.abc import Callable
from functools import cache
from multiprocessing import Pipe
from multiprocessing.process import BaseProcess

assert sys.platform == "win32"

_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
# JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set.
_LIMITS = struct.pack("16xI124x", _KILL_ON_CLOSE)


def start_sharing(start: Callable[[object], BaseProcess], theirs: socket.socket) -> BaseProcess:
    """Starts a child, and sends it the socket down a pipe.

    A socket among its arguments would come from a thread of multiprocessing's, which reports an
    unexpected error if Cancel kills the child just then.
    """
    reader, writer = Pipe(duplex=False)
    with reader, writer:
        child = start(reader)
        ctypes.windll.kernel32.AssignProcessToJobObject(_job(), ctypes.c_void_p(child.sentinel))
        assert child.pid is not None
        writer.send_bytes(theirs.share(child.pid))
    return child


@cache
def _job() -> ctypes.c_void_p:
    """Windows ends its processes when its last handle closes, however that happens."""
    kernel = ctypes.windll.kernel32
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, _LIMITS, len(_LIMITS))
    return job
