"""Writes a robot's SDF from its model: thirteen rigid links, with primitive collision shapes."""

from __future__ import annotations

from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pinocchio

from quadrille.body.legs import Leg
from quadrille.body.model import RobotModel
from quadrille.body.solids import Solid
from quadrille.body.tree import TRUNK
from quadrille.geometry import Array
from quadrille.spatial import split_pose
from quadrille.stage.gazebo.sdf import collision, document, material, spaced
from quadrille.stage.gazebo.settings import gazebo_settings

ROOT_JOINT = 1  # Pinocchio's free flyer
SHIN_SHARE = 0.8  # of the way from knee to foot, so that only the foot's ball meets level ground


def robot_sdf(name: str, robot: RobotModel, visible: bool) -> str:
    """A link that turns is named after its joint, with "_link" added."""
    model, data = robot.pinocchio, robot.pinocchio.createData()
    pinocchio.forwardKinematics(model, data, pinocchio.neutral(model))
    parts: list[list[str]] = [[] for _ in model.joints]
    for number, (joint, shape, friction) in enumerate(_collisions(robot)):
        parts[joint].append(collision(f"collision_{number}", shape, friction))
    for number, solid in enumerate(robot.visuals if visible else ()):
        joint, pose = _placement(robot, solid.link, solid.link_from_solid)
        looks = _visual_shape(solid, pose)
        parts[joint].append(f'<visual name="visual_{number}">{looks}</visual>')
    links = [
        f"<link name={quoteattr(link_name(robot, joint))}>{_pose(data.oMi[joint].homogeneous)}"
        f"{_inertial(model.inertias[joint])}{''.join(parts[joint])}</link>"
        for joint in range(ROOT_JOINT, model.njoints)
    ]
    axes = np.concatenate([leg.chain.axes for leg in robot.legs])
    joints = [_joint(robot, index, axis) for index, axis in enumerate(axes)]
    return document(f"<model name={quoteattr(name)}>{''.join(links + joints)}</model>")


def link_name(robot: RobotModel, joint: int) -> str:
    """Gazebo's name for all that is fixed to one of Pinocchio's joints."""
    return TRUNK if joint == ROOT_JOINT else f"{robot.pinocchio.names[joint]}_link"


def _placement(robot: RobotModel, link: str, link_from_part: Array) -> tuple[int, Array]:
    """The joint that carries a link of the URDF, and `joint_from_part`."""
    frame = robot.pinocchio.frames[robot.pinocchio.getFrameId(link, pinocchio.BODY)]
    return frame.parentJoint, frame.placement.homogeneous @ link_from_part


def _collisions(robot: RobotModel) -> Iterator[tuple[int, str, float]]:
    settings = gazebo_settings()
    knees = set()
    for leg in robot.legs:
        knee, ball, shin = _shank(robot, leg)
        knees.add(knee)
        yield knee, ball, settings.foot_friction
        yield knee, shin, settings.shell_friction
    for solid in robot.collisions:
        joint, pose = _placement(robot, solid.link, solid.link_from_solid)
        if joint not in knees:
            yield joint, _collision_shape(solid, pose), settings.shell_friction


def _shank(robot: RobotModel, leg: Leg) -> tuple[int, str, str]:
    """The knee's joint, a ball for the foot and a rod for the shin, whatever the URDF draws."""
    knee, ball = _placement(robot, leg.foot, pinocchio.SE3(np.eye(3), leg.foot_centre).homogeneous)
    shin = SHIN_SHARE * ball[:3, 3]
    along = pinocchio.Quaternion.FromTwoVectors(np.array([0.0, 0.0, 1.0]), shin).matrix()
    size = np.array([leg.foot_radius * SHIN_SHARE] * 2 + [np.linalg.norm(shin)])
    return (
        knee,
        _primitive("sphere", np.full(3, 2 * leg.foot_radius), ball),
        _primitive("box", size, pinocchio.SE3(along, shin / 2).homogeneous),
    )


def _collision_shape(solid: Solid, pose: Array) -> str:
    """A mesh costs five times what a primitive does, so its bounding box stands in for it."""
    if solid.mesh is None:
        return _primitive(solid.kind, solid.size, pose)
    link_from_solid = solid.link_from_solid
    points = (solid.outline() - link_from_solid[:3, 3]) @ link_from_solid[:3, :3]
    middle = pinocchio.SE3(np.eye(3), (points.min(axis=0) + points.max(axis=0)) / 2)
    return _primitive("box", np.ptp(points, axis=0), pose @ middle.homogeneous)


def _visual_shape(solid: Solid, pose: Array) -> str:
    if solid.mesh is None:
        return _primitive(solid.kind, solid.size, pose) + material(solid.colour)
    mesh = f"<uri>{escape(str(solid.mesh))}</uri><scale>{spaced(solid.size)}</scale>"
    return f"{_pose(pose)}<geometry><mesh>{mesh}</mesh></geometry>"


def _primitive(kind: str, size: Array, pose: Array) -> str:
    radius = f"<radius>{size[0] / 2}</radius>"
    sizes = {
        "box": f"<size>{spaced(size)}</size>",
        "sphere": radius,
        "cylinder": f"{radius}<length>{size[2]}</length>",
    }
    kind = kind if kind in sizes else "cylinder"
    return f"{_pose(pose)}<geometry><{kind}>{sizes[kind]}</{kind}></geometry>"


def _pose(pose: Array) -> str:
    position, rotation = split_pose(pose)
    return f'<pose rotation_format="quat_xyzw">{spaced(position + rotation)}</pose>'


def _inertial(inertia: pinocchio.Inertia) -> str:
    moments = "".join(
        f"<i{axes}>{inertia.inertia['xyz'.index(axes[0]), 'xyz'.index(axes[1])]}</i{axes}>"
        for axes in ("xx", "xy", "xz", "yy", "yz", "zz")
    )
    return (
        f"<inertial><pose>{spaced(inertia.lever)} 0 0 0</pose><mass>{inertia.mass}</mass>"
        f"<inertia>{moments}</inertia></inertial>"
    )


def _joint(robot: RobotModel, index: int, axis: Array) -> str:
    model, name = robot.pinocchio, robot.joint_names[index]
    joint = model.getJointId(name)
    return (
        f'<joint name={quoteattr(name)} type="revolute">'
        f"<parent>{escape(link_name(robot, model.parents[joint]))}</parent>"
        f"<child>{escape(link_name(robot, joint))}</child>"
        f'<axis><xyz expressed_in="__model__">{spaced(axis)}</xyz><limit>'
        f"<lower>{robot.lower_limits[index]}</lower><upper>{robot.upper_limits[index]}</upper>"
        f"<effort>{robot.effort_limits[index]}</effort>"
        f"<velocity>{robot.velocity_limits[index]}</velocity></limit>"
        f"<dynamics><damping>{model.damping[robot.v_index[index]]}</damping></dynamics>"
        "</axis></joint>"
    )
