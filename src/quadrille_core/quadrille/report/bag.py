"""run.mcap: a run as ROS 2 messages, written without ROS."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from quadrille.body.head import JOINTS
from quadrille.body.links import LinkTransform, LinkTree
from quadrille.body.model import RobotModel
from quadrille.body.tree import TRUNK
from quadrille.geometry import Array
from quadrille.messages.base import Decision
from quadrille.report import cdr
from quadrille.report.mcap_file import McapWriter, read_topics
from quadrille.report.snapshots import FleetSnapshot, with_quaternions

BAG = "run.mcap"
MAP = "map"
FLUSH_PERIOD = 1.0  # s of wall time
STALE = 1.0  # s after which a joint state no longer says where the legs are
GRAIN = 2.0**-20  # rad: angles are rounded to this, so that they compress

_NEVER = "{sec: 9223372036, nsec: 854775807}"
LATCHED = (  # reliable and transient local, in the form that rosbag2 reads from a bare file
    f"- {{history: 1, depth: 1, reliability: 1, durability: 1, deadline: {_NEVER}, "
    f"lifespan: {_NEVER}, liveliness: 1, liveliness_lease_duration: {_NEVER}, "
    "avoid_ros_namespace_conventions: false}"
)


class Bag:
    """Writes run.mcap. Frames are named as on the live /tf: ada's trunk is ada/base_link."""

    def __init__(
        self, folder: Path, models: Mapping[str, RobotModel], objects: Sequence[str]
    ) -> None:
        self._file, self._models = McapWriter(folder / BAG), models
        self._flush_due = 0.0
        self._tf = self._channel("/tf", cdr.TF)
        self._joints = [
            (self._channel(_joint_topic(name), cdr.JOINT_STATE), cdr.joint_state(model.joint_names))
            for name, model in models.items()
        ]
        self._heads = [self._channel(f"/{name}/head", cdr.JOINT_STATE) for name in models]
        self._head_state = cdr.joint_state(JOINTS)
        self._decisions = {
            name: self._channel(f"/{name}/reasoner/decisions", cdr.DECISION) for name in models
        }
        limbs = {
            name: (*model.links.moving(model.standing_pose), *model.head.moving(0.0, 0.0))
            for name, model in models.items()
        }
        self._transforms = cdr.transforms(
            [(MAP, f"{name}/{TRUNK}") for name in models]
            + [(MAP, f"objects/{name}") for name in objects]
            + _frames(limbs)
        )
        self._limbs = _numbers(link for links in limbs.values() for link in links)
        self._firsts = np.cumsum([0, *map(len, limbs.values())])  # each robot's first row of those
        self._turned = np.zeros((len(models), len(JOINTS)))  # as `_limbs` has the heads
        self._robots_of: dict[LinkTree, list[int]] = defaultdict(list)
        for number, model in enumerate(models.values()):
            self._robots_of[model.links].append(number)
        self._describe_robots()

    def add_shot(self, shot: FleetSnapshot) -> None:
        stamp, angles = round(shot.time * cdr.NANO), _rounded(shot.angles)
        heads = _rounded(shot.head_angles)
        self._pose_limbs(angles, heads)
        placed = with_quaternions(np.concatenate([shot.trunks, shot.objects]))
        numbers = np.concatenate([placed, self._limbs])
        numbers[:, 3:] = numbers[:, 3:].astype(np.float32)  # still unit to tf2's tolerance
        self._file.write(self._tf, stamp, self._transforms.fill(stamp, numbers))
        for (channel, template), own in zip(self._joints, angles, strict=True):
            self._file.write(channel, stamp, template.fill(stamp, own))
        for channel, head in zip(self._heads, heads, strict=True):
            self._file.write(channel, stamp, self._head_state.fill(stamp, head))
        if time.monotonic() >= self._flush_due:
            self._file.flush()
            self._flush_due = time.monotonic() + FLUSH_PERIOD

    def add_decision(self, now: float, robot: str, decision: Decision) -> None:
        self._file.write(self._decisions[robot], round(now * cdr.NANO), cdr.decision(decision))

    def close(self) -> None:
        self._file.close()

    def _pose_limbs(self, angles: Array, heads: Array) -> None:
        legs, models = np.arange(angles.shape[1]), list(self._models.values())
        for links, robots in self._robots_of.items():
            self._limbs[self._firsts[robots, None] + legs, 3:] = links.rotations(angles[robots])
        for robot in np.flatnonzero((heads != self._turned).any(axis=1)).tolist():
            rows = slice(self._firsts[robot] + len(legs), self._firsts[robot + 1])
            self._limbs[rows] = _numbers(models[robot].head.moving(*heads[robot].tolist()))
        self._turned = heads

    def _channel(self, topic: str, kind: str, qos: str = "") -> int:
        return self._file.channel(topic, kind, cdr.schema(kind), {"offered_qos_profiles": qos})

    def _describe_robots(self) -> None:
        fixed = {name: model.head.fixed for name, model in self._models.items()}
        static = self._channel("/tf_static", cdr.TF, LATCHED)
        descriptions = {
            self._channel(f"/{name}/robot_description", cdr.STRING, LATCHED): model.urdf
            for name, model in self._models.items()
        }
        numbers = _numbers(link for links in fixed.values() for link in links)
        self._file.write(static, 0, cdr.transforms(_frames(fixed)).fill(0, numbers))
        for channel, urdf in descriptions.items():
            self._file.write(channel, 0, cdr.string(urdf))


def recorded_angles(folder: Path, robot: str, now: float) -> Array | None:
    """The robot's twelve joints at that time, if run.mcap holds them."""
    return _recorded(folder, _joint_topic(robot), now, 12)


def recorded_head(folder: Path, robot: str, now: float) -> tuple[float, float]:
    """The pan and tilt of the robot's head at that time; straight ahead if they were not kept."""
    angles = _recorded(folder, f"/{robot}/head", now, len(JOINTS))
    return (0.0, 0.0) if angles is None else (float(angles[0]), float(angles[1]))


def _recorded(folder: Path, wanted: str, now: float, count: int) -> Array | None:
    if not (folder / BAG).is_file():
        return None
    start, end = (round(moment * cdr.NANO) for moment in (now - STALE, now))
    messages = read_topics(folder / BAG, start, end)
    found = [data for topic, _, data in messages if topic == wanted]
    return cdr.positions(found[-1], count) if found else None


def _joint_topic(robot: str) -> str:
    return f"/{robot}/joint_states"


def _frames(links: Mapping[str, Sequence[LinkTransform]]) -> list[tuple[str, str]]:
    return [
        (f"{name}/{link.parent}", f"{name}/{link.child}")
        for name, own in links.items()
        for link in own
    ]


def _numbers(links: Iterable[LinkTransform]) -> Array:
    return np.array([link.translation + link.rotation for link in links]).reshape(-1, 7)


def _rounded(numbers: Array) -> Array:
    return np.asarray(np.round(numbers / GRAIN) * GRAIN)
