"""Runs a program in a network namespace of its own, which holds nothing but loopback.

gz-transport binds its discovery ports on every address, and has no setting against that. The stage
reaches Gazebo by a Unix socket, so a headless one needs no network at all. This needs no privilege,
only a kernel that lets users make namespaces. Where it does not, the program runs as it is.
"""

import ctypes
import fcntl
import os
import socket
import struct
import sys
from pathlib import Path

NEW_USERS, NEW_NETWORK = 0x10000000, 0x40000000  # CLONE_NEWUSER and CLONE_NEWNET
SET_FLAGS, UP = 0x8914, 1  # SIOCSIFFLAGS and IFF_UP


def confined(command: list[str]) -> list[str]:
    """The program keeps the process id of the command that this returns."""
    return [sys.executable, "-I", "-S", __file__, *command]


def _enter() -> None:
    user, group = os.getuid(), os.getgid()
    if ctypes.CDLL(None, use_errno=True).unshare(NEW_USERS | NEW_NETWORK):
        raise OSError(ctypes.get_errno(), "unshare")
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        fcntl.ioctl(handle, SET_FLAGS, struct.pack("16sH22x", b"lo", UP))


def _can_enter() -> bool:
    """Tried in a child: AppArmor may grant the namespace and then forbid setting it up."""
    if (child := os.fork()) == 0:
        try:
            _enter()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


if __name__ == "__main__":
    if _can_enter():
        _enter()
    os.execv(sys.argv[1], sys.argv[1:])
