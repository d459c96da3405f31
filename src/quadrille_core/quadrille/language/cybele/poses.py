"""A pose as a row of channels, which is what motions interpolate and blend.

Every channel is zero for a robot that stands still. A leg has four: the share by which it has left
its foothold, then that share of each joint's turn from its standing angle.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from quadrille.body.legs import LEG_NAMES
from quadrille.body.model import RobotModel
from quadrille.errors import unknown_name
from quadrille.geometry import Array
from quadrille.language.cybele.settings import cybele_settings
from quadrille.language.cybele.values import ScriptError, Value, as_list, number

Mask = NDArray[np.bool_]

TRUNK, PATH, HEAD, LIGHT, LEGS = slice(0, 6), slice(6, 9), slice(9, 11), 11, slice(12, 28)
CHANNELS = 28
LARGEST = 1000.0  # m or rad, of any setting

JOINTS, FOOT = ("hip", "thigh", "calf"), ("x", "y", "z")
FIELDS = {
    "trunk": ("x", "y", "z", "roll", "pitch", "yaw"),
    "path": ("x", "y", "yaw"),
    "head": ("pan", "tilt"),
    "light": ("level",),
    **dict.fromkeys(LEG_NAMES, JOINTS),
}
NAMES = tuple(f"{part}.{field}" for part in list(FIELDS)[:4] for field in FIELDS[part])
PARTS = ("trunk", *LEG_NAMES, "head", "light", "voice")
BODY = frozenset(("trunk", *LEG_NAMES))


@dataclass(frozen=True, eq=False)
class Pose:
    """A key pose: a row of channels, and which of them it sets."""

    values: Array
    mask: Mask  # the channels that it sets


def leg_channels(leg: int) -> slice:
    return slice(LEGS.start + 4 * leg, LEGS.start + 4 * leg + 4)


def mask_of(*channels: slice | int) -> Mask:
    mask = np.zeros(CHANNELS, bool)
    for channel in channels:
        mask[channel] = True
    return mask


def scope_of(mask: Mask) -> frozenset[str]:
    """The parts that those channels move. Travel takes all four legs."""
    moved = {"trunk": mask[TRUNK].any(), "head": mask[HEAD].any(), "light": mask[LIGHT]}
    for leg, name in enumerate(LEG_NAMES):
        moved[name] = mask[leg_channels(leg)].any() or mask[PATH].any()
    return frozenset(part for part in moved if moved[part])


def named_scope(value: Value) -> frozenset[str]:
    groups = {"legs": LEG_NAMES, "body": BODY, **{part: (part,) for part in PARTS}}
    for name in as_list(value):
        if name not in groups:
            raise ScriptError(unknown_name("part", str(name), groups))
    return frozenset(part for name in as_list(value) for part in groups[str(name)])


def settings_of(part: str, field: str | None, value: Value) -> Iterable[tuple[str, float]]:
    """The named values that `trunk.z = 0.1` sets, or a whole part's `FL = [0, 0.9, -1.6]`."""
    if part not in FIELDS:
        raise ScriptError(unknown_name("part", part, FIELDS))
    known = FIELDS[part] + (FOOT if part in LEG_NAMES else ())
    if field is not None and field not in known:
        raise ScriptError(unknown_name("setting", field, known))
    fields, values = FIELDS[part] if field is None else (field,), as_list(value)
    if len(values) != len(fields):
        raise ScriptError(f"{part} takes {len(fields)} here: {', '.join(fields)}.")
    least, most = (0.0, 1.0) if part == "light" else (-LARGEST, LARGEST)
    for name, item in zip(fields, values, strict=True):
        yield f"{part}.{name}", number(item, f"{part}.{name}", least, most)


def make_pose(settings: Mapping[str, float], model: RobotModel) -> Pose:
    values, mask = np.zeros(CHANNELS), mask_of()
    for channel, name in enumerate(NAMES):
        values[channel], mask[channel] = settings.get(name, 0.0), name in settings
    for leg in range(4):
        angles = _leg_angles(settings, leg, values[TRUNK], model)
        if angles is not None:
            values[leg_channels(leg)] = (1.0, *(angles - model.standing_pose.reshape(4, 3)[leg]))
            mask[leg_channels(leg)] = True
    return Pose(values, mask)


def _leg_angles(
    settings: Mapping[str, float], leg: int, trunk: Array, model: RobotModel
) -> Array | None:
    name = LEG_NAMES[leg]
    foot, joints = (
        np.array([settings.get(f"{name}.{field}", math.nan) for field in fields])
        for fields in (FOOT, JOINTS)
    )
    if np.isnan(foot).all():
        standing = model.standing_pose.reshape(4, 3)[leg]
        return None if np.isnan(joints).all() else np.where(np.isnan(joints), standing, joints)
    if not np.isnan(joints).all():
        raise ScriptError(f"give {name} either joint angles or a place for its foot, not both.")
    feet = in_trunk_frame(model.standing_feet + np.nan_to_num(foot), trunk[None])[0]
    angles = model.kinematics.inverse(feet)
    miss = float(np.linalg.norm(model.kinematics.feet(angles)[leg] - feet[leg]))
    if miss > cybele_settings().checks.reach:
        raise ScriptError(f"joint limits keep the {name} foot {miss:.3f} m from that place.")
    return np.asarray(angles.reshape(4, 3)[leg])


def rotations(trunks: Array) -> Array:
    """The rotation matrices (n, 3, 3) of rows of x, y, z, roll, pitch and yaw."""
    return np.asarray(Rotation.from_euler("xyz", trunks[:, 3:]).as_matrix())


def in_trunk_frame(feet: Array, trunks: Array) -> Array:
    """The feet of the standing trunk's frame, as each displaced trunk sees them: (n, 4, 3)."""
    return np.asarray((feet - trunks[:, None, :3]) @ rotations(trunks))


def joint_angles(rows: Array, model: RobotModel) -> Array:
    """The joint angles (n, 12) of rows of channels, without the steps of a gait."""
    feet = in_trunk_frame(model.standing_feet, rows[:, TRUNK])
    planted = np.array([model.kinematics.inverse(four) for four in feet]).reshape(-1, 4, 3)
    legs = rows[:, LEGS].reshape(-1, 4, 4)
    share, standing = legs[..., :1], model.standing_pose.reshape(4, 3)
    return np.asarray((1 - share) * planted + share * standing + legs[..., 1:]).reshape(-1, 12)
