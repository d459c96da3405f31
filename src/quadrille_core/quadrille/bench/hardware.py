"""How fast a real robot's software stops, and whether it trots in real time, against stand-ins."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module

from quadrille.bench.figure import Figure, UnavailableError
from quadrille.errors import InputError
from quadrille.onboard.launch_plan import require

SUMMARY = "Stops, lost links and a Go2's trot, in real time against stand-ins on loopback"


def measure(quick: bool) -> Iterator[Figure]:
    try:
        require("rclpy", "quadrille_ros")
        trials = import_module("quadrille_ros.hardware.trials")
        yield from trials.stops(repeats=2 if quick else 5)
        require("cyclonedds", "quadrille_go2", "mujoco")
        yield from trials.trot()
    except InputError as error:
        raise UnavailableError(str(error)) from None
