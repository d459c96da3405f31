"""What `doctor`, `arm` and `disarm` do. Each returns its exit status. Times here are wall time."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from contextlib import closing

from quadrille.cli.commanding import DISCOVERY, reporting_unreachable
from quadrille.cli.output import NOT_DONE, complain, say, show_table
from quadrille.errors import InputError, unknown_name
from quadrille.live.client import Client, HardwareClient, connect, find_fleets, only
from quadrille.live.registry import UnreachableError
from quadrille.onboard.check_result import Check, Severity

WORDS = {Severity.OK: "ok", Severity.WARNING: "warning", Severity.ERROR: "error"}


@reporting_unreachable
def doctor(robot: str | None, wait: float) -> int:
    with closing(_client(robot, wait)) as client:
        found = _examine(client, robot, wait)
    rows = [
        (name, check.name, WORDS[check.severity], check.finding)
        for name, checks in found.items()
        for check in checks
    ]
    styles = {"ok": "green", "warning": "yellow", "error": "red"}
    show_table(("Robot", "Check", "Result", "Finding"), rows, styles)
    for name, checks in found.items():
        for check in checks:
            if check.remedy:
                say(f"{name}, {check.name}: {check.remedy}")
    return 0 if _all_well(found) else NOT_DONE


@reporting_unreachable
def arm(robot: str | None, wait: float, *, armed: bool) -> int:
    with closing(_client(robot, wait)) as client:
        names = _examine(client, robot, wait if armed else 0.0)
        refusals = {name: client.arm(name, armed) for name in names}
    if done := [name for name, refusal in refusals.items() if not refusal]:
        say(f"{'Armed' if armed else 'Disarmed'}: {', '.join(done)}.")
    for name, refusal in refusals.items():
        if refusal:
            complain(f"{name} was not {'armed' if armed else 'disarmed'}: {refusal}")
    return 0 if len(done) == len(refusals) else NOT_DONE


def _client(robot: str | None, wait: float) -> HardwareClient:
    fleet = only(find_fleets(robot, None, min(wait, DISCOVERY)))
    if fleet.robots:
        raise InputError(f"{fleet} is simulated, so there is nothing to check or arm.")
    client: Client = connect(fleet)
    assert isinstance(client, HardwareClient)
    return client


def _examine(client: HardwareClient, robot: str | None, wait: float) -> dict[str, Sequence[Check]]:
    """Listens until all is well, or for `wait` seconds."""
    began = time.monotonic()
    while True:
        heard, elapsed = client.checks(), time.monotonic() - began
        found = {name: heard[name] for name in sorted(heard) if robot in (None, name)}
        complete = found and (robot or elapsed > DISCOVERY)
        if complete and (_all_well(found) or elapsed > wait):
            return found
        if not found and elapsed > max(wait, 2 * DISCOVERY):
            raise UnreachableError(
                unknown_name("robot", robot, heard)
                if robot and heard
                else "No real robot answers. Start `quadrille robot` on it, and give both "
                "machines the same ROS_DOMAIN_ID and a profile from `quadrille dds-profile`."
            )


def _all_well(found: Mapping[str, Sequence[Check]]) -> bool:
    return all(check.severity < Severity.ERROR for checks in found.values() for check in checks)
