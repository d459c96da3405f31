"""What `stand-in` does. The stand-ins are in the packages of the bodies that they stand in for."""

from __future__ import annotations

import tempfile
from contextlib import suppress
from pathlib import Path

from quadrille.body.adapter import BodyOptions
from quadrille.cli.output import say
from quadrille.errors import InputError
from quadrille.onboard.robot_context import choose_body, read_robot
from quadrille.registry import registry


def play_hardware(
    path: Path, name: str, body: str | None, domain: int, stamped: bool, folder: Path | None
) -> None:
    scenario, robot = read_robot(path, name)
    body = choose_body(robot, body, path)
    if (stand_in := registry().bodies[body].stand_in) is None:
        raise InputError(f"the body {body} has no stand-in.")
    with tempfile.TemporaryDirectory() as spare, suppress(KeyboardInterrupt):
        say(f"Standing in for {name} ({body}), on loopback.")
        stand_in(scenario, robot, BodyOptions("lo", domain, stamped), folder or Path(spare))
