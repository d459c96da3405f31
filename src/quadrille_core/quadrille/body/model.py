"""All that is known of a kind of robot, read from its URDF."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pinocchio
from numpy.typing import NDArray
from pydantic import Field

from quadrille.body.head import Head
from quadrille.body.kinematics import LegKinematics
from quadrille.body.legs import Leg, measure_legs, stand
from quadrille.body.links import LinkTree
from quadrille.body.solids import Solid, read_solids
from quadrille.body.source import find_description, read_description, split_name
from quadrille.body.tree import TRUNK, attach_frame, normalise
from quadrille.data import Settings, load_settings
from quadrille.errors import InputError
from quadrille.geometry import Array, Footprint
from quadrille.spatial import to_parent

DEPTH_SENSOR = "depth_sensor"
TRAY = "tray"
STANCES_TRIED = 7
FOOTPRINT_STEP = 0.01  # m: its sides are rounded up to this


class BodySettings(Settings):
    """The typed view of config/body.yaml."""

    leg_extension: float = Field(gt=0, lt=1)
    knee_load: float = Field(gt=0)
    most_extension: float = Field(gt=0, lt=1)
    sensor_tilt: float = Field(ge=-1.57, le=1.57)


@dataclass(frozen=True, eq=False)
class RobotModel:
    """A kind of robot's geometry, kinematics and dynamics, read from its URDF.

    Arrays of twelve are in the order FL, FR, RL, RR, each from hip to knee. None is written.
    """

    name: str
    urdf: str  # its root is `base_link`, only the legs move, and it has a `depth_sensor` link
    pinocchio: pinocchio.Model  # with a free flyer
    q_index: NDArray[np.intp]  # where the twelve joints are in Pinocchio's configuration
    v_index: NDArray[np.intp]  # and in its velocity
    mass: float
    legs: tuple[Leg, ...]
    kinematics: LegKinematics
    links: LinkTree
    visuals: tuple[Solid, ...]
    collisions: tuple[Solid, ...]
    standing_feet: Array  # (4, 3): the centres of their balls, trunk frame
    standing_pose: Array  # (12,) rad
    standing_height: float  # of the trunk's frame over the ground
    footprint: Footprint

    @functools.cached_property
    def joint_names(self) -> tuple[str, ...]:
        return tuple(joint for leg in self.legs for joint in leg.joints)

    @functools.cached_property
    def head(self) -> Head:
        return Head(self.links, self.standing_pose, DEPTH_SENSOR)

    @functools.cached_property
    def lower_limits(self) -> Array:
        return np.array(self.pinocchio.lowerPositionLimit[self.q_index])

    @functools.cached_property
    def upper_limits(self) -> Array:
        return np.array(self.pinocchio.upperPositionLimit[self.q_index])

    @functools.cached_property
    def effort_limits(self) -> Array:
        return np.array(self.pinocchio.effortLimit[self.v_index])

    @functools.cached_property
    def velocity_limits(self) -> Array:
        return np.array(self.pinocchio.velocityLimit[self.v_index])

    @functools.cached_property
    def standing_centre(self) -> Array:
        """The centre of gravity (3,) in the trunk's frame."""
        return self.centre_of_gravity(self.standing_pose)

    def centre_of_gravity(self, angles: Array) -> Array:
        data = self.pinocchio.createData()
        return np.array(pinocchio.centerOfMass(self.pinocchio, data, self.configuration(angles)))

    def configuration(self, angles: Array) -> Array:
        """Pinocchio's `q`, with the trunk at the origin."""
        configuration: Array = pinocchio.neutral(self.pinocchio)
        configuration[self.q_index] = angles
        return configuration


@functools.cache
def load_model(name: str) -> RobotModel:
    """Reads a model: "default", an example-robot-data name such as "go2", or a file's path."""
    path = find_description(name)
    try:
        return _build(name, path)
    except InputError as error:
        raise InputError(error.message, error.path or path, error.line) from None
    except (ValueError, RuntimeError) as error:  # from urdfdom and the mesh loader
        raise InputError(f"not a valid URDF: {error}", path) from None


def _build(name: str, path: Path) -> RobotModel:
    settings = load_settings("body", BodySettings)
    robot = read_description(path, split_name(name)[1])
    robot.attrib.setdefault("name", path.stem)
    limbs = normalise(robot)
    collisions = read_solids(robot, "collision")
    legs = measure_legs(robot, limbs, collisions)
    kinematics, feet = _stance(robot, legs, settings)
    pose = kinematics.inverse(feet)
    joints = [joint for leg in legs for joint in leg.joints]
    outline = _outline(LinkTree(robot, joints), pose, legs, collisions)
    if robot.find(f"link[@name='{DEPTH_SENSOR}']") is None:
        nose = f"{outline[:, 0].max():.3f} 0 0"
        attach_frame(robot, DEPTH_SENSOR, nose, f"0 {settings.sensor_tilt} 0")
    urdf = ElementTree.tostring(robot, encoding="unicode")
    dynamics = pinocchio.buildModelFromXML(urdf, pinocchio.JointModelFreeFlyer())
    if (mass := float(pinocchio.computeTotalMass(dynamics))) <= 0:
        raise InputError("it has no mass. Give its links an <inertial> each.")
    motors = [dynamics.joints[dynamics.getJointId(joint)] for joint in joints]
    sides = 2 * np.abs(outline[:, :2]).max(axis=0)
    return RobotModel(
        name=name,
        urdf=urdf,
        pinocchio=dynamics,
        q_index=np.array([motor.idx_q for motor in motors]),
        v_index=np.array([motor.idx_v for motor in motors]),
        mass=mass,
        legs=legs,
        kinematics=kinematics,
        links=LinkTree(robot, joints),
        visuals=read_solids(robot, "visual"),
        collisions=collisions,
        standing_feet=feet,
        standing_pose=pose,
        standing_height=float(legs[0].foot_radius - feet[0, 2]),
        footprint=Footprint(
            *(round(math.ceil(side / FOOTPRINT_STEP) * FOOTPRINT_STEP, 6) for side in sides)
        ),
    )


def _stance(
    robot: ElementTree.Element, legs: Sequence[Leg], settings: BodySettings
) -> tuple[LegKinematics, Array]:
    """As `stand` gives it: at the usual extension, or the least that its knees can trot at."""
    dynamics = pinocchio.buildModelFromXML(
        ElementTree.tostring(robot, encoding="unicode"), pinocchio.JointModelFreeFlyer()
    )
    knees = [dynamics.joints[dynamics.getJointId(leg.joints[2])].idx_v for leg in legs]
    half_weight = pinocchio.computeTotalMass(dynamics) * np.linalg.norm(dynamics.gravity.linear) / 2
    tallest = max(settings.leg_extension, settings.most_extension)
    for extension in np.linspace(settings.leg_extension, tallest, STANCES_TRIED).tolist():
        kinematics, feet = stand(legs, extension)
        levers = np.abs(kinematics.jacobians(kinematics.inverse(feet))[:, 2, 2])
        if (half_weight * levers <= settings.knee_load * dynamics.effortLimit[knees]).all():
            break
    return kinematics, feet


def _outline(
    links: LinkTree, pose: Array, legs: Sequence[Leg], collisions: Sequence[Solid]
) -> Array:
    """Points (n, 3) around the standing robot: its collision shapes, joints and feet.

    Of a leg, only primitive shapes count: its joints and foot stand in for a mesh.
    """
    poses, trunk = links.poses(pose), links.rigid_with(TRUNK)
    points = [
        to_parent(poses[solid.link], solid.outline())
        for solid in collisions
        if solid.mesh is None or solid.link in trunk
    ]
    points.append(np.array([poses[joint.child][:3, 3] for joint in links.moving(pose)]))
    for leg in legs:
        centre = to_parent(poses[leg.foot], leg.foot_centre)
        points.append(centre + leg.foot_radius * np.concatenate([np.eye(3), -np.eye(3)]))
    return np.concatenate(points)
