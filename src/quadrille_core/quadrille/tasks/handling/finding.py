"""Looking for a thing with the pattern matcher."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from quadrille.geometry import Array
from quadrille.messages.sensing import Find, Look, Looked, Sighting
from quadrille.motion.processes.lean import Lean
from quadrille.perception.optics import optics_of
from quadrille.tasks.handling import limbs
from quadrille.tasks.handling.context import HandlingError, ManipulationContext, Script
from quadrille.world.cuboids import point3
from quadrille.world.objects import Thing
from quadrille.world.resting import highest_below

PATIENCE = 5.0  # s for the matcher to answer
STUB = 0.04  # m around a hole within which a screw is looked for
LEAST_RETURNS = 3
CRANE = (0.25, 0.12)  # shares of the standing height by which it leans toward a thing, and rises


class HiddenError(HandlingError):
    """The place could not be seen from this stance."""


def look_for(context: ManipulationContext, name: str, conclusive: bool = True) -> Script[Thing]:
    """Finds its pose. A thing that is plainly not there is from then on believed missing."""
    thing = context.thing(name)
    if name in context.bearings.seen or not thing.loose or thing.carrier:
        return thing
    sighting = yield from _find(context, thing)
    if sighting.map_from_object is None and conclusive and not context.raised:
        x, y = context.here.inverse().apply(thing.position[:2])
        toward, rise = (share * context.model.standing_height for share in CRANE)
        way = np.array([x - context.model.footprint.length / 2, y])
        forward, left = (toward * way / np.linalg.norm(way)).tolist()
        yield from limbs.lean(context, Lean(forward, left, rise / 2))
        sighting = yield from _find(context, thing)
        yield from limbs.lean(context, None)
    if sighting.map_from_object is not None:
        return context.thing(name)
    where = f" {'in' if thing.inside else 'on'} {thing.support}" if thing.support else " there"
    if sighting.hidden or not conclusive:
        raise HiddenError(
            f"cannot see whether {name} is{where}: {sighting.reason or 'it is hidden'}"
        )
    context.beliefs.learn(replace(thing, missing=True))
    raise HandlingError(f"{name} is not{where}", final=True)


def glance_at(context: ManipulationContext, name: str) -> Script[bool]:
    """Looks again at something that it has moved. False if the place is seen to be empty."""
    sighting = yield from _find(context, context.thing(name))
    return sighting.map_from_object is not None or sighting.hidden


def _find(context: ManipulationContext, thing: Thing) -> Script[Sighting]:
    """Looks near where it is expected, so as not to take its like for it, then more widely."""
    yield from context.take_bearings()
    search, sighting = context.settings.stance.search, None
    holder = context.scene.things.get(thing.support)
    wide = max(2 * search, math.hypot(*holder.size[:2]) / 2 if holder and thing.rough else 0.0)
    for radius in (search / 2, wide):
        request = next(context.ids)
        yield Find(request, thing.kind.value, thing.size, point3(thing.position), radius)
        sighting = yield from context.reply(Sighting, request, PATIENCE)
        if sighting is None:
            raise HandlingError("its depth sensor does not answer")
        if _believe(context, thing, sighting):
            return sighting
    assert sighting is not None
    return replace(sighting, map_from_object=None)


def _believe(context: ManipulationContext, thing: Thing, sighting: Sighting) -> bool:
    if sighting.map_from_object is None or sighting.map_from_trunk is None:
        return False
    anchor = context.bearings.hold(sighting.map_from_trunk)
    at = anchor.compose(sighting.map_from_trunk.inverse().compose(sighting.map_from_object))
    seen = replace(thing, centre=(*at.position, sighting.z), yaw=at.yaw, tilt=(0.0, 0.0))
    if context.beliefs.mistaken_for(seen) is not None:
        return False
    others = [other for other in context.scene.others(thing.name) if other.support != thing.name]
    below = highest_below(seen, others)
    level = below[1].top if below else context.ground(at)
    if abs(seen.bounds.bottom - level) < context.settings.goals.contact:
        seen = replace(seen, centre=(*at.position, level + thing.size[2] / 2))
    context.beliefs.learn(context.beliefs.at_rest(seen))
    context.bearings.see(thing.name)
    return True


def measure_stub(
    context: ManipulationContext, hole: Array, inward: Array, length: float
) -> Script[float | None]:
    """How far something of that length stands out of a wall there. None if it cannot be seen."""
    request = next(context.ids)
    yield Look(request, point3(hole))
    looked = yield from context.reply(Looked, request, PATIENCE)
    if looked is None or looked.failure or (depth := context.beliefs.depth) is None:
        return None
    optics, (x, y, z, roll, pitch, yaw) = optics_of(context.model), context.estimate.body().offset
    sensor = context.map_from_stance @ optics.pose((x, y, z, roll, pitch, yaw), depth.gaze)
    points = optics.points(depth, sensor) - hole
    out = -points @ inward
    aside = np.linalg.norm(points + np.outer(out, inward), axis=1)
    near = np.abs(out) < 2 * length
    wall, stub = out[near & (aside > STUB) & (aside < 2 * STUB)], out[near & (aside < STUB)]
    if min(len(wall), len(stub)) < LEAST_RETURNS:
        return None
    return float(np.sort(stub)[-LEAST_RETURNS] - np.median(wall))
