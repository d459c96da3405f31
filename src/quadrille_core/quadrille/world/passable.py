"""The one judgement of what ground a robot can cross. Routes, rules and every level share it."""

from __future__ import annotations

import math
from dataclasses import dataclass

from quadrille.body.model import RobotModel
from quadrille.messages.stairs import Flight
from quadrille.world.scenario import STEP_ACROSS_WIDTH, STEP_OVER_HEIGHT, Beyond
from quadrille.world.terrain import terrain_settings

ROUNDING = 1e-6  # m or rad by which ground that is just at a limit may exceed it
DOUBT = 0.012  # m


@dataclass(frozen=True)
class Mobility:
    """The limits of one robot's legs, in metres and radians.

    Each judgement gives None for ground that it can cross. `what` names that ground.
    """

    step: float
    gap: float
    rough: float
    tread: float
    width: float  # of a flight
    slope: float
    grip: float  # rad of slope for each unit of friction

    def judge_step(self, what: str, height: float) -> Beyond | None:
        if height <= self.step + ROUNDING:
            return None
        ground, limit = f"the edge of {what} is {height:.3g} m high", f"climbs {self.step:g} m"
        return Beyond(ground, limit, sheer=height > 2 * self.step)

    def judge_gap(self, what: str, width: float) -> Beyond | None:
        if width <= self.gap + ROUNDING:
            return None
        return Beyond(f"{what} is {width:.3g} m wide", f"steps across {self.gap:g} m")

    def judge_rough(self, what: str, height: float) -> Beyond | None:
        if height <= self.rough + ROUNDING:
            return None
        return Beyond(f"{what} has bumps of {height:.3g} m", f"crosses {self.rough:g} m")

    def judge_slope(self, what: str, slope: float, friction: float) -> Beyond | None:
        most = min(self.slope, self.grip * friction)
        if slope <= most + ROUNDING:
            return None
        grip = f" at a friction of {friction:g}" * (most < self.slope)
        limit = f"climbs {math.floor(math.degrees(most))}°{grip}"
        return Beyond(f"{what} rises at {math.degrees(slope):.0f}°", limit)

    def judge_flight(self, flight: Flight) -> Beyond | None:
        """One that was measured by depth has the benefit of the doubt."""
        doubt, digits = (ROUNDING, 3) if flight.name else (DOUBT, 2)
        rise, tread = round(flight.rise, digits), round(flight.tread, digits)
        if flight.rise > self.step + doubt:
            return Beyond(f"{flight.words} rise {rise:.3g} m a step", f"climbs {self.step:g} m")
        if flight.tread < self.tread - doubt:
            return Beyond(f"{flight.words} have treads of {tread:.3g} m", f"needs {self.tread:g} m")
        if flight.width < self.width:
            return Beyond(
                f"{flight.words} are {flight.width:.2g} m wide", f"needs {self.width:g} m"
            )
        return None


def mobility_of(model: RobotModel) -> Mobility:
    """From the length of its legs, to the nearest centimetre."""
    shares, leg = terrain_settings().passable, leg_length(model)
    return Mobility(
        min(round(shares.step * leg, 2), STEP_OVER_HEIGHT),
        min(round(shares.gap * leg, 2), STEP_ACROSS_WIDTH),
        round(shares.rough * leg, 2),
        shares.tread,
        round(model.footprint.width + 2 * shares.side, 2),
        shares.slope,
        shares.grip,
    )


def leg_length(model: RobotModel) -> float:
    """Of a thigh and a calf together."""
    return round(float(sum(model.legs[0].lengths[-2:])), 3)
