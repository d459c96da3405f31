"""Grippers: what each one holds, and where that puts it."""

from __future__ import annotations

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from quadrille.body.legs import LEG_NAMES
from quadrille.body.tray import trunk_boxes
from quadrille.geometry import Array, wrap
from quadrille.motion.dynamic.vectors import UP
from quadrille.spatial import angles_of, pose_at, to_child, to_parent
from quadrille.stage.objects.handler import Handler
from quadrille.stage.objects.object_world import ObjectWorld
from quadrille.stage.objects.settings import object_settings
from quadrille.world.objects import Kind, Thing
from quadrille.world.resting import TOUCH
from quadrille.world.walls import WALL, walls_near

HANGING = 0.015  # m above where it was taken, from which a thing is free to swivel
STALLED = 1e-4  # m


@dataclass(eq=False)
class Grip:
    """One gripper's hold on one object."""

    robot: str
    leg: int
    thing: str
    swivel_from_thing: Array
    knuckle: Array  # the foot's centre, in the thing's frame
    taken_at: float  # the thing's height then
    crank: complex = 0j  # the foot's last place about the axis of a screw


class Grips:
    """All the grippers' holds, which move the held objects with the feet."""

    def __init__(self, object_world: ObjectWorld) -> None:
        self._object_world = object_world
        self.held: dict[tuple[str, int], Grip] = {}
        self.driven: set[str] = set()  # screws that stand in a wall

    def on(self, name: str) -> list[Grip]:
        return [grip for grip in self.held.values() if grip.thing == name]

    def close(self, handler: Handler, leg: int) -> None:
        """Takes the nearest thing, if the gripper is at it and no other robot's gripper has it."""
        foot, limb = handler.feet[leg], handler.model.legs[leg]
        gaps = {
            thing.name: math.dist(thing.nearest(foot), foot) - limb.foot_radius
            for thing in self._object_world.things.values()
            if not thing.fixed and thing.name not in self.driven
            if not thing.limb or thing.carrier == handler.name
        }
        name = min(gaps, key=gaps.__getitem__, default="")
        if limb.gripper is None or not name or gaps[name] > object_settings().grip.range:
            return
        thing = self._object_world.things[name]
        self._object_world.on_trays.pop(name, None)
        self._object_world.moving.pop(name, None)
        upright = pose_at(thing.position, thing.at.yaw) if thing.loose else thing.pose
        self.held[handler.name, leg] = Grip(
            handler.name,
            leg,
            name,
            np.linalg.inv(handler.map_from_swivel(leg)) @ upright,
            to_child(upright, foot),
            float(thing.position[2]),
        )
        if thing.loose:
            self._object_world.things[name] = replace(
                thing, carrier=handler.name, limb=LEG_NAMES[leg], support="", inside=False
            )

    def open(self, robot: str, leg: int) -> None:
        grip = self.held.pop((robot, leg), None)
        if grip is None or self.on(grip.thing) or not self._object_world.things[grip.thing].loose:
            return
        self._object_world.let_fall(grip.thing)
        if (thing := self._object_world.things[grip.thing]).kind is Kind.SCREW:
            self._bite(thing)

    def carry(self, handlers: Mapping[str, Handler], period: float) -> None:
        """Moves all that is held. What cannot follow its gripper slips out of it."""
        for name in dict.fromkeys(grip.thing for grip in self.held.values()):
            grips, thing = self.on(name), self._object_world.things[name]
            handler = handlers[grips[0].robot]
            if thing.hinged:
                held = to_parent(thing.pose, grips[0].knuckle)
                thing = thing.swung_toward(held, handler.feet[grips[0].leg])
            else:
                thing = self._hung(thing, grips, handler, period)
                self._crank(thing, grips[0])
            self._object_world.put(thing)
            for grip in grips:
                lag = math.dist(to_parent(thing.pose, grip.knuckle), handler.feet[grip.leg])
                if lag > object_settings().grip.stretch:
                    self.open(grip.robot, grip.leg)

    def _hung(self, thing: Thing, grips: list[Grip], handler: Handler, period: float) -> Thing:
        settings, first = object_settings().grip, grips[0]
        poses = [handler.map_from_swivel(grip.leg) @ grip.swivel_from_thing for grip in grips]
        centre = np.mean([pose[:3, 3] for pose in poses], axis=0)
        if thing.mass > settings.lift * len(grips):
            centre[2] = first.taken_at
        trunk = [box.seen_from(handler.map_from_trunk) for box in trunk_boxes(handler.model)]
        thing = self._object_world.cleared(
            thing.placed(pose_at(centre, angles_of(poses[0])[2])), trunk
        )
        across = (thing.size[1] > thing.size[0]) * math.pi
        askew = wrap(2 * angles_of(first.swivel_from_thing)[2] + across) / 2
        if len(grips) == 1 and abs(askew) > STALLED and centre[2] > first.taken_at + HANGING:
            turn = -math.copysign(min(abs(askew), settings.swivel * period), askew)
            swivelled = first.swivel_from_thing @ pose_at((0, 0, 0), turn)
            turned = thing.placed(handler.map_from_swivel(first.leg) @ swivelled)
            if math.dist(self._object_world.cleared(turned, trunk).centre, turned.centre) < STALLED:
                first.swivel_from_thing, first.taken_at = swivelled, -math.inf
                first.knuckle = to_child(swivelled, np.zeros(3))
                return turned
        return thing

    def _bite(self, screw: Thing) -> None:
        """A screw that is pressed square to a wall stays there, with its own x pointing in."""
        settings, object_world = object_settings().screw, self._object_world
        reach = screw.size[0] / 2 + settings.bite
        walls = [(WALL, box) for box in walls_near(object_world.world, screw.position, reach)]
        walls += [
            (t.name, box) for t in object_world.things.values() if t.fixed for box in t.solids
        ]
        for name, box in walls:
            inward = box.nearest(screw.position) - screw.position
            distance = math.hypot(*inward)
            if 0 < distance < reach and abs(inward @ screw.pose[:3, 0]) > distance * math.cos(
                settings.square
            ):
                centre = screw.position + inward * (1 - (screw.size[0] / 2 - TOUCH) / distance)
                seated = screw.placed(pose_at(centre, math.atan2(inward[1], inward[0])))
                del object_world.moving[screw.name]
                self.driven.add(screw.name)
                object_world.put(replace(seated, support=name, inside=True))
                return

    def _crank(self, tool: Thing, grip: Grip) -> None:
        """A tool whose tip is on a screw drives it in as the foot circles clockwise."""
        settings = object_settings().screw
        tips = tool.position + np.outer((-0.5, 0.5), tool.size[0] * tool.pose[:3, 0])
        for screw in (self._object_world.things[name] for name in self.driven):
            axis = screw.pose[:3, 0]
            head = screw.position - axis * screw.size[0] / 2
            if tool.kind is Kind.TOOL and np.linalg.norm(tips - head, axis=1).min() < settings.seat:
                hub = tool.position - head
                arm = complex(hub @ np.cross(UP, axis), hub @ UP)
                turned = cmath.phase(arm * grip.crank.conjugate()) / math.tau
                grip.crank = arm
                moved = screw.shifted(axis * settings.pitch * turned)
                if self._stands_proud(moved, axis):
                    self._object_world.put(moved)

    def _stands_proud(self, screw: Thing, axis: Array) -> bool:
        """Whether its point is still in the wall, and its head still out."""
        head, point = screw.position + np.outer((-0.5, 0.5), axis * screw.size[0])
        support = self._object_world.things.get(screw.support)
        boxes = (
            support.solids if support else walls_near(self._object_world.world, head, screw.size[0])
        )
        return all(box.distance(head) > 0 for box in boxes) and any(
            box.nearest(head) @ axis <= point @ axis for box in boxes
        )
