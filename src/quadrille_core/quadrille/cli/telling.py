"""What `tell` does: a halt, `--plan`, or an order for one robot, everyone or anyone."""

from __future__ import annotations

import time
from contextlib import closing

from quadrille.cli import commanding
from quadrille.cli.output import NOT_DONE, say
from quadrille.errors import InputError
from quadrille.language.address import is_halt, read_address
from quadrille.live.client import Client, connect, find_fleets, only
from quadrille.live.registry import Fleet, UnreachableError
from quadrille.messages.orders import ANYONE, EVERYONE, OrderStatus, Status


@commanding.reporting_unreachable
def tell(pid: int | None, robot: str, text: str, *, plan: bool = False) -> int:
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError("the order is not valid UTF-8.")
    group = robot.casefold() if robot.casefold() in (ANYONE, EVERYONE) else None
    to, rest = read_address(text, (robot,))
    if commanding.names_script(text):
        if plan:
            raise InputError("--plan takes an order. `quadrille timeline` shows a script's plan.")
        if group is not None:
            raise InputError(f"a script goes to a robot by name, not to {group}.")
    elif is_halt(rest) and not plan:  # by the stop's own channel, which no planner can hold up
        whole = group is not None or to not in ((), (robot,))
        return commanding.latch(pid, None if whole else robot, latched=True)
    if group is None and not plan:
        return commanding.tell(pid, robot, text)
    fleet = only(find_fleets(None if group else robot, pid, commanding.FLEET_PATIENCE))
    with closing(connect(fleet)) as client:
        robots = _answering(fleet, client) if group else [robot]
        if plan:
            return _show_plans(client, robots, text, group)
        if group == EVERYONE:
            return _tell_each(fleet, client, list(fleet.robots) or robots, text)
    return commanding.tell(pid, robots[0], f"{ANYONE}, {text}")


def _answering(fleet: Fleet, client: Client) -> list[str]:
    began = time.monotonic()
    while True:
        heard, waited = client.statuses(), time.monotonic() - began
        complete = set(fleet.robots) <= heard.keys() and bool(fleet.robots)
        if complete or (heard and waited > commanding.DISCOVERY):
            return sorted(heard)
        if waited > commanding.CONFIRMATION:
            raise UnreachableError(f"No robot answers on {fleet}.")


def _show_plans(client: Client, robots: list[str], text: str, group: str | None) -> int:
    able = []
    for robot in robots:
        try:
            steps = client.plan(robot, text)
        except InputError as refusal:
            say(f"{robot}: refused: {refusal}")
            continue
        able.append(robot)
        say(f"{robot}:")
        for number, step in enumerate(steps, 1):
            say(f"{number:3}. {step}")
    return 0 if able == robots or (able and group == ANYONE) else NOT_DONE


def _tell_each(fleet: Fleet, client: Client, robots: list[str], text: str) -> int:
    interruption = commanding.Interruption()
    tickets = {robot: client.order(robot, text) for robot in robots}
    ends: list[OrderStatus] = []
    while tickets:
        interruption.heed(tickets.values())
        for robot, ticket in list(tickets.items()):
            if (report := ticket.report()) is not None and report.status.ended:
                del tickets[robot]
                ends.append(report)
                say(": ".join(filter(None, (robot, report.status, report.reason))))
        if tickets and fleet.ended:
            raise UnreachableError(f"{fleet} ended before the order did.")
    return 0 if all(report.status is Status.DONE for report in ends) else NOT_DONE
