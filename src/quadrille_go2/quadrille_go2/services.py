"""Requests to the Go2's own software. None is waited for, so none can delay a stop."""

from __future__ import annotations

import itertools
import json
import time

from quadrille_go2 import wire
from quadrille_go2.network import QUEUE, Network


class Service:
    """A client of one of the Go2's services, which does not wait for responses."""

    def __init__(self, network: Network, name: str) -> None:
        self._writer = network.writer(f"{name}/request", wire.Request, QUEUE)
        self._ids = itertools.count(time.monotonic_ns())

    def ask(self, api: int, *, reply: bool = True, **parameters: float) -> int:
        """Returns the id that its response will have."""
        identity = wire.RequestIdentity(next(self._ids), int(api))
        header = wire.RequestHeader(identity, policy=wire.RequestPolicy(noreply=not reply))
        self._writer.write(wire.Request(header, json.dumps(parameters)))
        return int(identity.id)
