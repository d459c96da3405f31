"""Measures a URDF's legs, tells which is which, and finds how they stand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from quadrille.body.kinematics import Chain, LegKinematics, LegSolver
from quadrille.body.links import LinkTree, axis_of
from quadrille.body.solids import Solid
from quadrille.body.tree import link_of, name_of, numbers
from quadrille.errors import InputError
from quadrille.geometry import Array
from quadrille.spatial import to_parent

LEG_NAMES = ("FL", "FR", "RL", "RR")
SHORTEST_LINK = 0.01  # m
LEAST_AXIS_ANGLE = 0.5  # sine of the angle between the hip's two axes
STANCE_TOLERANCE = 1e-4  # m
FOOT_SHARE = 0.1  # of the calf's length: the radius of a foot that has no shape of its own


@dataclass(frozen=True, eq=False)
class Leg:
    """One leg as measured from the URDF: its joints, its foot and its dimensions."""

    name: str  # FL, FR, RL or RR
    joints: tuple[str, ...]  # hip, thigh and calf
    foot: str  # its link
    foot_centre: Array  # of its ball, in that link's frame
    foot_radius: float
    gripper: str | None  # a link on the foot with "gripper" in its name
    chain: Chain
    lengths: tuple[float, float]  # of thigh and calf

    @property
    def hip(self) -> Array:
        """Where it joins the trunk."""
        return np.asarray(self.chain.pivots[0])

    @property
    def shoulder(self) -> Array:
        """The point of the thigh's axis that the foot stands under."""
        pivot, axis = self.chain.pivots[1], self.chain.axes[1]
        return np.asarray(pivot + axis * (axis @ (self.chain.foot - pivot)))


def measure_legs(
    robot: Element, limbs: Sequence[Sequence[Element]], collisions: Sequence[Solid]
) -> tuple[Leg, ...]:
    """Measures the four legs, and returns them in the order of LEG_NAMES."""
    links = LinkTree(robot, [name_of(joint) for limb in limbs for joint in limb])
    poses = links.poses(np.zeros(12))
    legs = [_measure(limb, links, poses, collisions) for limb in limbs]
    middle = np.mean([leg.shoulder for leg in legs], axis=0)
    corners = {
        "FR"[int(leg.shoulder[0] < middle[0])] + "LR"[int(leg.shoulder[1] < middle[1])]: leg
        for leg in legs
    }
    if missing := [name for name in LEG_NAMES if name not in corners]:
        raise InputError(
            f"not a quadruped: it has no leg at the {missing[0]} corner. "
            "The trunk's x axis must point forward and its z axis up."
        )
    return tuple(replace(corners[name], name=name) for name in LEG_NAMES)


def stand(legs: Sequence[Leg], extension: float) -> tuple[LegKinematics, Array]:
    """The legs' kinematics, and feet (4, 3) under the shoulders at that share of full reach.

    A knee bends to the side that its limits allow, or toward the middle if they allow both.
    """
    feet = np.array([leg.shoulder for leg in legs])
    feet[:, 2] = max(leg.shoulder[2] - extension * sum(leg.lengths) for leg in legs)
    chains = [leg.chain for leg in legs]
    misses = {}
    for knee in (1, -1):
        kinematics = LegKinematics(chains, [knee] * len(legs))
        misses[knee] = np.linalg.norm(kinematics.feet(kinematics.inverse(feet)) - feet, axis=1)
    knees = []
    for index, leg in enumerate(legs):
        inward = -1 if (leg.chain.axes[1][1] > 0) == leg.name.startswith("F") else 1
        possible = [knee for knee in (inward, -inward) if misses[knee][index] < STANCE_TOLERANCE]
        if not possible:
            raise InputError(
                f"leg {leg.name} cannot stand with its foot under its hip. "
                f"Check the axes and limits of {', '.join(leg.joints)}."
            )
        knees.append(possible[0])
    return LegKinematics(chains, knees), feet


def _measure(
    joints: Sequence[Element],
    links: LinkTree,
    poses: Mapping[str, Array],
    collisions: Sequence[Solid],
) -> Leg:
    names = tuple(map(name_of, joints))
    frames = [poses[link_of(joint, "child")] for joint in joints]
    pivots = np.array([frame[:3, 3] for frame in frames])
    axes = np.array([f[:3, :3] @ axis_of(joint) for f, joint in zip(frames, joints, strict=True)])
    if np.linalg.norm(np.cross(axes[0], axes[1])) < LEAST_AXIS_ANGLE:
        raise InputError(f"{names[0]} and {names[1]} turn the same way. A hip must roll and pitch.")
    shank = links.rigid_with(link_of(joints[-1], "child"))
    foot = max(
        shank, key=lambda link: _foot_likeness(link, poses[link][:3, 3] - pivots[2], collisions)
    )
    centre, radius = _ball([solid for solid in collisions if solid.link == foot], foot == shank[0])
    lower, upper = (
        np.array([numbers(joint.find("limit"), key, (0.0,))[0] for joint in joints])
        for key in ("lower", "upper")
    )
    chain = Chain(pivots, axes, to_parent(poses[foot], centre), lower, upper)
    lengths = LegSolver(chain, 1).lengths
    if lengths[1] < SHORTEST_LINK:
        raise InputError(f"the leg of {names[2]} has no foot. Fix a link to the end of its calf.")
    if lengths[0] < SHORTEST_LINK:
        raise InputError(f"the leg of {names[2]} has no thigh: that joint is at {names[1]}.")
    gripper = next((link for link in shank if "gripper" in link.lower()), None)
    return Leg("", names, foot, centre, radius or FOOT_SHARE * lengths[1], gripper, chain, lengths)


def _foot_likeness(link: str, from_knee: Array, collisions: Sequence[Solid]) -> tuple[float, ...]:
    """Greatest for the link farthest from the knee, among those that can touch the ground."""
    distance = float(np.linalg.norm(from_knee))
    touches = distance > SHORTEST_LINK and any(solid.link == link for solid in collisions)
    return (touches, "gripper" not in link.lower(), distance)


def _ball(solids: Sequence[Solid], is_calf: bool) -> tuple[Array, float]:
    """The centre and radius of a foot, from its link's collision shapes. No shape gives zeros."""
    if balls := [solid for solid in solids if solid.kind == "sphere"]:
        ball = max(balls, key=lambda solid: float(np.linalg.norm(solid.link_from_solid[:3, 3])))
        return ball.link_from_solid[:3, 3], float(ball.size[0]) / 2
    if is_calf or not solids:
        return np.zeros(3), 0.0
    points = np.concatenate([solid.outline() for solid in solids])
    return np.zeros(3), float(np.median(np.ptp(points, axis=0))) / 2
