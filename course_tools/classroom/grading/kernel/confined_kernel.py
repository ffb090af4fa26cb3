"""A program that gives up its rights for good, and then becomes a Jupyter kernel.

Its first argument is a JSON file with the paths that it may `read` and `write`, and the others are
the kernel's. With no others it only tries the sandbox out.
"""

import errno
import json
import os
import socket
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

_LARGEST_FILE = 2**30

# Landlock covers opening files, and nono the internet. These calls would get round both: a local
# socket, such as the desktop's or Docker's, can start a program outside the sandbox.
_REFUSED = ["connect", "truncate", "mknod", "mknodat", "keyctl", "add_key", "request_key"]
# These do nothing and report success, as ordinary code such as `shutil.copy` makes them.
_IGNORED = [
    "chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat",
    "utime", "utimes", "futimesat", "utimensat",
    "setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr",
    452, 463, 466,  # fchmodat2, setxattrat and removexattrat, which an older libseccomp lacks
    "setsid", "setpgid",  # Whatever stays in the kernel's process group is killed with it.
]  # fmt: skip


def confine(read: list[str], write: list[str]) -> None:
    """Holds for this thread and all that it starts, so it must come before any other thread."""
    import resource

    # We keep no audit log, and that module takes four fifths of the time that nono needs to load.
    sys.modules["nono_py.audit"] = ModuleType("audit")
    import nono_py as nono

    rights = nono.CapabilitySet()
    for paths, mode in ((read, nono.AccessMode.READ), (write, nono.AccessMode.READ_WRITE)):
        for path in paths:
            allow = rights.allow_path if Path(path).is_dir() else rights.allow_file
            allow(path, mode)
    rights.block_network()
    hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    if not 0 <= hard_limit < _LARGEST_FILE:
        resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_FILE, _LARGEST_FILE))
    if sys.platform == "linux":
        _limit_system_calls()
        nono.apply_seccomp(rights)  # `apply` would let UDP through.
    else:
        for path in write:  # To Seatbelt, the kernel's own sockets are part of the network.
            rights.platform_rule(f"(allow network* (subpath {json.dumps(path)}))")
        nono.apply(rights)


def _limit_system_calls() -> None:
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    refuse = seccomp.ERRNO(errno.EACCES)
    ignore = seccomp.ERRNO(0)
    for call in _REFUSED:
        rules.add_rule(refuse, call)
    for call_or_number in _IGNORED:
        rules.add_rule(ignore, call_or_number)
    # A datagram reaches a local socket without `connect`.
    is_datagram = seccomp.Arg(1, seccomp.MASKED_EQ, socket.SOCK_DGRAM, socket.SOCK_DGRAM)
    for call in ("socket", "socketpair"):
        rules.add_rule(refuse, call, is_datagram)
    # Before Linux 6.2, Landlock lets a file be emptied by one who opens it only to read.
    mask = os.O_ACCMODE | os.O_TRUNC
    for mode in (os.O_RDONLY, os.O_ACCMODE):
        for call, place_of_flags in (("open", 1), ("openat", 2)):
            empties = seccomp.Arg(place_of_flags, seccomp.MASKED_EQ, mask, mode | os.O_TRUNC)
            rules.add_rule(refuse, call, empties)
    for call in ("openat2", "io_uring_setup"):  # Their arguments lie where no filter can look.
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), call)
    rules.load()


def serve(arguments: list[str]) -> None:
    from ipykernel import iostream, kernelapp

    class WithoutTCP(iostream.IOPubThread):
        """ipykernel opens a port for what forked processes print, and ZeroMQ aborts if refused."""

        def __init__(self, socket: Any, pipe: bool, **options: Any) -> None:
            super().__init__(socket, pipe=False, **options)

    kernelapp.IOPubThread = WithoutTCP  # type: ignore[assignment, misc]
    app = kernelapp.IPKernelApp.instance()
    app.initialize(arguments)
    shell = app.kernel.shell
    shell.system = shell.system_raw  # `!ls` would ask for a terminal, and there is none.
    app.start()


if __name__ == "__main__":
    confine(**json.loads(Path(sys.argv[1]).read_bytes()))
    if sys.argv[2:]:
        serve(sys.argv[2:])
