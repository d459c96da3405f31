"""How fast a real robot's software stops, and whether it trots in real time, against stand-ins."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.metadata import entry_points

from quadrille.bench.figure import Figure, UnavailableError
from quadrille.errors import InputError, require

SUMMARY = "Stops, lost links and a Go2's trot, in real time against stand-ins on loopback"


def measure(quick: bool) -> Iterator[Figure]:
    try:
        require("rclpy", "quadrille_ros")
        yield from entry_points(group="quadrille.benchmarks")["hardware"].load()(quick)
    except InputError as error:
        raise UnavailableError(str(error)) from None
