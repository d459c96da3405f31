"""Checks that the ground where a robot starts is such that it can stand."""

from __future__ import annotations

import math

from quadrille.geometry import Pose2
from quadrille.world.flights import flights_of
from quadrille.world.scenario import Shape, Site
from quadrille.world.terrain import terrain_settings

STEEPEST_START = math.radians(25)
GRIP_SHARE = 0.7  # of the ground's friction, that standing on a slope may use up


def bad_footing(world: Site, at: Pose2) -> str | None:
    """Words such as "on the ramp "chute", whose 40° is too steep", if that is so."""
    for flight in flights_of(world):
        if flight.distance(at.x, at.y) < 0:
            return f"on {flight.words}, where no robot stands"
    for ramp in (obstacle for obstacle in world.obstacles if obstacle.shape is Shape.RAMP):
        (along, across, _), (length, width, height) = ramp.at.inverse().compose(at), ramp.size
        friction = terrain_settings().friction if ramp.friction is None else ramp.friction
        slope = math.atan2(height, length)
        most = min(STEEPEST_START, math.atan(GRIP_SHARE * friction))
        if abs(along) < length / 2 and abs(across) < width / 2 and slope > most:
            return (
                f'on the ramp "{ramp.name}", which at {math.degrees(slope):.0f}° is too steep to '
                f"stand on (the most is {math.degrees(most):.0f}°)"
            )
    return None
