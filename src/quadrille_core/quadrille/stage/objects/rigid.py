"""Objects as rigid bodies in Gazebo, while a dynamic robot is near them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np

from quadrille.body.tree import TRUNK
from quadrille.geometry import Array
from quadrille.limits import limits
from quadrille.spatial import join_pose, split_pose
from quadrille.stage.gazebo.object_sdf import object_sdf
from quadrille.stage.gazebo.robot_sdf import link_name
from quadrille.stage.gazebo.wire import State, Wire
from quadrille.stage.objects.grips import Grips
from quadrille.stage.objects.handler import Handler
from quadrille.stage.objects.object_world import ObjectWorld, tray_below
from quadrille.stage.objects.settings import object_settings
from quadrille.world.cuboids import Cuboid
from quadrille.world.objects import Kind, Thing
from quadrille.world.resting import TOUCH

if TYPE_CHECKING:
    from quadrille.stage.gazebo.body import GazeboBody

Anchor = tuple[int, str]  # a robot's body, and its link


@dataclass
class _Lent:
    number: int
    anchor: Anchor | None = None  # what it is welded to, or is about to be
    welded: bool = False


class RigidBodies:
    """The objects that are lent to Gazebo.

    A loose thing moves by physics alone, but for a weld to the gripper or tray that has it. The
    gripper's swivel is modelled by making the weld afresh, level, as the calf turns.
    """

    def __init__(self, object_world: ObjectWorld, grips: Grips) -> None:
        self._object_world, self._grips = object_world, grips
        self._lent: dict[str, _Lent] = {}
        self._wire: Wire | None = None
        self._names = (f"object {number}" for number in itertools.count())
        self._settings = object_settings().physics

    def governs(self, name: str, handlers: Mapping[str, Handler]) -> bool:
        """Whether Gazebo lets it fall: not onto the tray of a robot that has no body there."""
        below = tray_below(self._object_world.things[name], handlers.values())
        return name in self._lent and (below is None or below.dynamic)

    def read(self, handlers: Mapping[str, Handler]) -> None:
        """Takes the poses of the things that are free."""
        object_world = self._object_world
        for name, lent in self._lent.items():
            if self._wire is None or lent.anchor or not object_world.things[name].loose:
                continue
            state = self._wire.reports[lent.number].state
            thing = object_world.things[name].placed(_pose(state))
            resting = math.hypot(*state.velocity) < self._settings.rest_speed
            object_world.things[name] = thing = object_world.supported(thing)
            if resting:
                object_world.moving.pop(name, None)
            else:
                object_world.moving[name] = np.zeros(3)
                self._slow_rolling(thing, lent, state.velocity)
            below = tray_below(thing, handlers.values())
            if below and thing.bounds.bottom < below.tray.top + TOUCH:
                object_world.load(thing, below)

    def write(self, wire: Wire, handlers: Mapping[str, Handler]) -> None:
        self._wire = wire
        for name, thing in self._object_world.things.items():
            moved = name in self._object_world.moved
            wanted = self._belongs(thing, handlers)
            if name in self._lent and (not wanted or (moved and not thing.loose)):
                self._take_back(wire, name)
            elif wanted and name not in self._lent:
                description = object_sdf(next(self._names), thing, self._settings.friction)
                self._lent[name] = _Lent(
                    wire.add(description, _state(thing.pose))
                    if thing.loose
                    else wire.add_static(description)
                )
            elif wanted and thing.loose:
                self._attach(wire, thing, handlers, moved)
        self._object_world.moved.clear()

    def weld(self) -> None:
        """Makes the welds that are due.

        Called at each control step, since a weld must follow a release by a step.
        """
        for lent in self._lent.values():
            if self._wire is not None and lent.anchor and not lent.welded:
                self._wire.grasp(lent.number, *lent.anchor)
                lent.welded = True

    def _belongs(self, thing: Thing, handlers: Mapping[str, Handler]) -> bool:
        if thing.name in self._grips.driven or (thing.hinged and self._grips.on(thing.name)):
            return False
        if thing.carrier:
            return handlers[thing.carrier].dynamic
        below = (
            tray_below(thing, handlers.values())
            if thing.name in self._object_world.moving
            else None
        )
        if below is not None and not below.dynamic:
            return False
        base = self._object_world.things.get(thing.support, thing)
        reach = self._settings.reach + self._settings.slack * (thing.name in self._lent)
        trunks = (h.map_from_trunk[:3, 3] for h in handlers.values() if h.dynamic)
        # What rests on something comes after it and goes before it.
        if base is not thing and base.name not in self._lent:
            return False
        return any(base.bounds.distance(trunk) < reach for trunk in trunks)

    def _attach(
        self, wire: Wire, thing: Thing, handlers: Mapping[str, Handler], moved: bool
    ) -> None:
        lent, anchor, velocity = self._lent[thing.name], None, np.zeros(3)
        if thing.carrier:
            anchor, velocity = self._anchor(thing, handlers[thing.carrier])
        actual = Cuboid(_pose(wire.reports[lent.number].state), thing.size)
        stray = np.abs(actual.corners - Cuboid(thing.pose, thing.size).corners).max()
        astray = moved and stray > (self._settings.reseat if anchor else TOUCH)
        if anchor != lent.anchor or astray:
            if lent.welded:
                wire.release(lent.number)
            lent.anchor, lent.welded = anchor, False
            if astray:
                wire.set_state(lent.number, _state(thing.pose, velocity))

    def _anchor(self, thing: Thing, handler: Handler) -> tuple[Anchor, Array]:
        """What carries a thing, and how fast that is moving."""
        body = cast("GazeboBody", handler.body)
        state = body.report.state
        if not (grips := self._grips.on(thing.name)):
            return (body.number, TRUNK), state.velocity
        leg, model = grips[0].leg, handler.model
        rates = state.joint_velocity.reshape(4, 3)[leg]
        swing = model.kinematics.jacobians(state.joint_position)[leg] @ rates
        calf = link_name(model, model.pinocchio.getJointId(model.legs[leg].joints[-1]))
        return (body.number, calf), state.velocity + handler.map_from_trunk[:3, :3] @ swing

    def _take_back(self, wire: Wire, name: str) -> None:
        lent = self._lent[name]
        if lent.welded:
            wire.release(lent.number)
            lent.anchor, lent.welded = None, False
        else:
            wire.remove(self._lent.pop(name).number)

    def _slow_rolling(self, thing: Thing, lent: _Lent, velocity: Array) -> None:
        """Gazebo has no rolling resistance."""
        if thing.kind is Kind.BALL and self._wire is not None:
            rates, force = limits().rates, thing.mass * object_settings().push.rolling
            against = -velocity * (1, 1, 0) / math.hypot(*velocity)
            self._wire.push(lent.number, force * against, round(rates.frame / rates.physics))


def _pose(state: State) -> Array:
    return join_pose(state.position, state.orientation)


def _state(pose: Array, velocity: Array | None = None) -> State:
    (position, rotation), none = split_pose(pose), np.zeros(0)
    moving = np.zeros(3) if velocity is None else velocity
    return State(np.array(position), np.array(rotation), moving, np.zeros(3), none, none)
