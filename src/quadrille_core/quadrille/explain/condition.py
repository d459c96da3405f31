"""Answers questions of how a robot is: its battery, its way, and the zones that it may enter."""

from __future__ import annotations

from collections.abc import Mapping

from quadrille.explain.inquiry import Answer, Inquiry, find_name, seconds
from quadrille.explain.progress import doing
from quadrille.language.wording import listed
from quadrille.messages.base import FactValue
from quadrille.messages.orders import Status

# The facts of an Outlook that these answers read.
BATTERY = "battery"  # 0 to 1; absent while no battery is known of
CHARGED = "charged"  # s at which the charge last rose
WALKED = "walked"  # m since its software started
BLOCKER = "blocker"  # what the guard stops it for
BARRED = "barred"  # true while it waits for a route to open
ZONE = "zone."  # before a zone's name: OPEN, CLOSED or AVOIDED
OPEN, CLOSED, AVOIDED = "open", "closed", "avoided"


def battery(inquiry: Inquiry) -> Answer:
    """The charge that is left."""
    facts, when = _facts(inquiry)
    if BATTERY not in facts:
        return Answer.unknown("I have no reading of a battery.")
    return Answer.of(f"{when}My battery is at {float(facts[BATTERY]):.0%}.")


def last_charge(inquiry: Inquiry) -> Answer:
    """When the charge last rose."""
    facts, _ = _facts(inquiry)
    if CHARGED not in facts:
        return inquiry.nothing("of charging since my software started")
    return Answer.of(f"My charge last rose at {seconds(float(facts[CHARGED]))}.")


def walked(inquiry: Inquiry) -> Answer:
    """The distance covered, by the robot's own estimate."""
    facts, when = _facts(inquiry)
    if WALKED not in facts:
        return inquiry.nothing("of how far I have walked")
    return Answer.of(f"{when}I have walked {facts[WALKED]} m since my software started.")


def stuck(inquiry: Inquiry) -> Answer:
    """Whether the robot cannot go on, and why."""
    state = inquiry.memory.states.at(inquiry.time)
    if state is None:
        return inquiry.nothing("of what I was doing")
    if _facts(inquiry)[0].get("fallen"):
        return Answer.of("Yes. I have fallen.")
    if state.stopped:
        return Answer.of("No, but my stop is latched, and I stay until I am released.")
    if obstacle := _obstacle(inquiry):
        return Answer.of(f"For now, yes. {obstacle}")
    if failure := _last_failure(inquiry):
        return Answer.of(f"I have given up. {failure}")
    return Answer.of(f"No. {doing(inquiry).text}")


def blocker(inquiry: Inquiry) -> Answer:
    """Who or what is in the robot's way."""
    if inquiry.memory.states.at(inquiry.time) is None:
        return inquiry.nothing("of what I was doing")
    found = _obstacle(inquiry) or _giving_way(inquiry) or _last_failure(inquiry)
    return Answer.of(found or "Nothing is holding me up.")


def zone_state(inquiry: Inquiry, words: str) -> Answer:
    """Whether a zone is open, as far as this robot has heard."""
    states = _zones(inquiry)
    if (name := find_name(words, states)) is None:
        return Answer.unknown(f'I have no record of a zone called "{words}".')
    if states[name] == AVOIDED:
        return Answer.of(f"{name} is open, but I have been told to keep out of it.")
    return Answer.of(f"{name} is {states[name]}.")


def closed_zones(inquiry: Inquiry) -> Answer:
    """Every zone, with whether it is open."""
    if not (states := _zones(inquiry)):
        return inquiry.nothing("of any zone")
    return Answer.of(*(zone_state(inquiry, name).text for name in states))


def _zones(inquiry: Inquiry) -> dict[str, FactValue]:
    facts, _ = _facts(inquiry)
    return {key.removeprefix(ZONE): state for key, state in facts.items() if key.startswith(ZONE)}


def _facts(inquiry: Inquiry) -> tuple[Mapping[str, FactValue], str]:
    """The newest by the time asked about, and words for their age if they were only recorded."""
    outlooks, view = inquiry.memory.outlooks.until(inquiry.time), inquiry.witness.view(inquiry.time)
    if outlooks and (view is None or view.facts is outlooks[-1][1].facts):
        return outlooks[-1][1].facts, f"As of {seconds(outlooks[-1][0])}: "
    return (view.facts if view else {}), ""


def _obstacle(inquiry: Inquiry) -> str:
    facts, _ = _facts(inquiry)
    waits = inquiry.decisions(lambda d: d.action == "wait" and "why" in d.facts)
    if facts.get(BARRED) and waits:
        return f"I am waiting, since {waits[-1].facts['why']}."
    return f"I am held up by {facts[BLOCKER]}." if BLOCKER in facts else ""


def _giving_way(inquiry: Inquiry) -> str:
    outlook = inquiry.memory.outlooks.at(inquiry.time)
    return (
        f"I am giving way to {listed(outlook.yields_to)}." if outlook and outlook.yields_to else ""
    )


def _last_failure(inquiry: Inquiry) -> str:
    """If that is the last thing that became of an order which it took."""
    reports = inquiry.memory.orders.until(inquiry.time)
    taken = [entry for entry in reports if entry[1].status is not Status.REFUSED]
    if not taken or taken[-1][1].status is not Status.FAILED:
        return ""
    time, order = taken[-1]
    return f'"{order.text}" failed at {seconds(time)}: {order.reason.rstrip(".")}.'


def rule_fact(ruleset: str, rule: str) -> str:
    """The name of the fact that a rule about people or obstacles is in force."""
    return f"{ruleset}.{rule}"
