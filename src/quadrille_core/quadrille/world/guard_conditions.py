"""What the settings must satisfy together for the guard's guarantee in docs/traffic.md to hold."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from quadrille.messages.body import Level
from quadrille.world.config import Config
from quadrille.world.scenario import RobotSpec
from quadrille.world.schema import MAX_MAGNITUDE

GAP, DOCKING_GAP = "traffic.guard.gap", "traffic.guard.docking_gap"
REACTION, LOOKAHEAD = "traffic.guard.reaction", "traffic.guard.lookahead"
LATEST, BRAKING = "traffic.guard.latest_message", "traffic.tracking.braking"
ACCELERATION, CRUISE = "limits.motion.acceleration", "limits.motion.cruise_speed"
TOP_SPEED, QUIET = "locomotion.top_speed", "traffic.radio.quiet_period"
PHYSICS, CONTROL = "limits.rates.physics", "limits.rates.control"
FRAME, REASONER = "limits.rates.frame", "limits.rates.reasoner"
ROUNDING = 1e-9

# The first must be at least the sum of the others.
AT_LEAST = [
    (GAP, [DOCKING_GAP], "docking may only bring robots nearer"),
    (ACCELERATION, [BRAKING], "a robot could not brake as hard as its claim assumes"),
    (ACCELERATION, ["traffic.tracking.acceleration"], "a robot could not keep to its trajectory"),
    (REACTION, [REASONER, FRAME], "it takes that long to see a body and begin to brake"),
    ("traffic.people.reaction", [REASONER, FRAME], "it takes that long to see someone and brake"),
    (LOOKAHEAD, [REACTION], "a robot would use up its claim before it could react"),
    (LATEST, [REASONER, FRAME], "even a perfect radio's beacons are that old when acted on"),
    ("traffic.guard.silence", [QUIET, LATEST], "a peer whose beacons are on time would be lost"),
    (QUIET, ["traffic.radio.busy_period"], "a near peer would hear less often than a far one"),
    *(
        (
            f"traffic.guard.tolerance.{level}",
            ["traffic.tracking.rest_error"],
            "a robot could come to rest outside its claim",
        )
        for level in Level
    ),
]


class Clash(NamedTuple):
    """A broken condition: `key` must be what `demand` says, given the `others`."""

    key: str
    demand: str
    others: Sequence[str]
    reason: str


class _Figures(dict[str, float]):
    """Settings by dotted key. The guarantee needs each to be a positive number."""

    def __init__(self, config: Config) -> None:
        self._config = config

    def __missing__(self, key: str) -> float:
        location = tuple(key.split("."))
        value = self._config.entries(location[0]).get(location, "keys and values")
        if type(value) not in (int, float):
            message = f'expected a number, as in 1.5, with no unit, not "{value!s:.60}".'
            raise self._config.error(message, location)
        if not 0 < value <= MAX_MAGNITUDE:
            message = f'must be more than 0 and at most {MAX_MAGNITUDE:g}, not "{value!s:.60}".'
            raise self._config.error(message, location)
        return self.setdefault(key, value)


def check_guard_conditions(config: Config, robots: Sequence[RobotSpec] = ()) -> None:
    """Raises InputError for the first clash in which a changed setting has a part."""
    if not config.changed:
        return
    figures, bundled = _Figures(config), _Figures(Config())
    for clash in _clashes(figures, [robot.speed for robot in robots] or [None, None]):
        for key in (clash.key, *clash.others):
            if figures[key] != bundled[key]:
                given = ", ".join(f"{other} = {figures[other]:g}" for other in clash.others)
                raise config.error(
                    f"this would void the guard's guarantee. {clash.key} = {figures[clash.key]:g} "
                    f"must be {clash.demand}, given {given}: {clash.reason}.",
                    tuple(key.split(".")),
                )


def raised_gap(config: Config) -> float:
    """The gap [m] if the user has asked for a wider one, and otherwise 0."""
    if "traffic" not in config.changed:
        return 0.0
    gap = _Figures(config)[GAP]
    return gap if gap > _Figures(Config())[GAP] else 0.0


def _clashes(figures: _Figures, speeds: Sequence[float | None]) -> Iterator[Clash]:
    """`speeds` are the robots' own, where they have one."""

    def at_least(key: str, least: float, others: Sequence[str], reason: str) -> Iterator[Clash]:
        if figures[key] < least - ROUNDING:
            yield Clash(key, f"at least {least:.4g}", others, reason)

    def travel(speed: float, delays: Sequence[str]) -> float:
        return speed * (sum(figures[delay] for delay in delays) + speed / figures[BRAKING] / 2)

    for key, part in ((CONTROL, PHYSICS), (FRAME, CONTROL), (REASONER, FRAME)):
        if not math.isclose(times := figures[key] / figures[part], max(round(times), 1)):
            yield Clash(key, "a whole multiple", [part], "the loops would fall out of step")
    for key, parts, reason in AT_LEAST:
        yield from at_least(key, sum(figures[part] for part in parts), parts, reason)
    for key, slow in ((GAP, "creep_speed"), (DOCKING_GAP, "docking_speed")):
        others = [f"traffic.guard.{slow}", REACTION, BRAKING]
        least = travel(figures[others[0]], [REACTION])
        yield from at_least(key, least, others, "a robot at that speed could not stop within it")

    top = max(speed or figures[TOP_SPEED] for speed in speeds)
    pair = sorted(speed or min(figures[CRUISE], figures[TOP_SPEED]) for speed in speeds)[-2:]
    for key, delays, failure in (
        ("scanner.range", [REACTION], "see a body too late to stop"),
        ("hardware.ranging.range", [REACTION], "see a body too late to stop"),
        ("traffic.radio.neighbourhood", [LATEST, LOOKAHEAD], "claim ground beside an ignored peer"),
    ):
        reason = f"a robot at its top speed of {top:g} m/s would {failure}"
        yield from at_least(key, travel(top, delays), [TOP_SPEED, *delays, BRAKING], reason)
        least = figures[GAP] + sum(travel(speed, delays) for speed in pair)
        reason = f"robots that meet at {sum(pair):g} m/s would {failure}"
        yield from at_least(key, least, [CRUISE, GAP, *delays, BRAKING], reason)
