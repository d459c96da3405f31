"""Real robots' processes and their stand-ins, in real time.

The machine may be busy, so a robot may pause and carry on. Nothing here judges time.
"""

import functools
import socket
import time
from contextlib import ExitStack, contextmanager, suppress

import numpy as np

from support.fleets import PATIENCE, Background


def track(folder, name):
    """Where a stand-in has truly been: a record array of t, x, y, z, roll, pitch and yaw."""
    header, *rows = (folder / f"{name}.csv").read_text().split("\n")[:-1]
    return np.rec.fromrecords([tuple(map(float, row.split(","))) for row in rows], names=header)


def place(folder, name):
    last = (folder / f"{name}.csv").read_text().rsplit("\n", 2)[-2]
    return tuple(map(float, last.split(",")[1:3]))


def connect(domain):
    from quadrille.live.registry import Fleet
    from quadrille_ros.client import RosClient

    return RosClient(Fleet("ros", str(domain), pid=0))


def until(client, condition, what):
    look = client.checks if client else lambda: time.sleep(0.2)
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}: {look()}"
        look()
    return result


def arm(client, *names):
    for name in names:
        until(client, lambda name=name: not client.arm(name, True), f"{name} to be armed")
    for name in names:
        until(client, lambda name=name: is_ready(client, name), f"{name} to be ready")


def is_ready(client, name):
    return name in client.heard and client.heard[name].ready


def outcome(client, ticket):
    return until(client, lambda: (r := ticket.report()) and r.status.ended and r, "the order")


@contextmanager
def running(*commands, env):
    with ExitStack() as jobs:
        yield [jobs.enter_context(Background(*command, env=env)) for command in commands]


@functools.cache
def _own_block():
    """A number that no other test process has, with the socket whose name holds it."""
    lock = socket.socket(socket.AF_UNIX)
    for block in range(20):
        with suppress(OSError):
            lock.bind(f"\0quadrille-test-vendor-domains-{block}")
            return block, lock
    raise RuntimeError("twenty test processes have vendor domains already")


def vendor_domain(index=0):
    """Above the fleets' domains. A process can open each only once, so each module has an index."""
    return 110 + _own_block()[0] * 5 + index
