"""How a robot stands: its support legs, polygon of stability, centre of gravity and reach."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import numpy as np
import pinocchio
import shapely

from quadrille.body.model import RobotModel
from quadrille.explain.settings import explain_settings
from quadrille.geometry import Array
from quadrille.spatial import to_parent
from quadrille.world.terrain import Terrain

REACH_SAMPLES = 13  # along each joint's range
LEG_WORDS = ("left front", "right front", "left rear", "right rear")


@dataclass(frozen=True, eq=False)
class Stance:
    """How a robot stands, in the map frame. A polygon is (n, 3); a line has 2 rows, a point 1."""

    feet: Array  # (4, 3): the ground under each foot
    support: tuple[bool, ...]
    polygon: Array  # of stability
    predicted: Array  # once the swinging legs are lowered
    centre: Array  # (3,) of gravity

    @property
    def margin(self) -> float:
        """How far [m] the centre of gravity is inside the polygon. Negative is outside."""
        hull, centre = shapely.MultiPoint(self.polygon[:, :2]).convex_hull, self.centre[:2]
        if not isinstance(hull, shapely.Polygon):
            return -float(hull.distance(shapely.Point(centre))) if len(self.polygon) else -np.inf
        distance = float(hull.exterior.distance(shapely.Point(centre)))
        return distance if shapely.contains_xy(hull, *centre) else -distance


def stance_of(model: RobotModel, map_from_trunk: Array, angles: Array, ground: Terrain) -> Stance:
    settings = explain_settings()
    feet = to_parent(map_from_trunk, model.kinematics.feet(angles))
    under = np.c_[feet[:, :2], ground.height(feet[:, :2])]
    clearance = feet[:, 2] - under[:, 2] - [leg.foot_radius for leg in model.legs]
    support = clearance <= min(max(clearance.min(), 0.0) + settings.contact, settings.airborne)
    dynamics = model.pinocchio
    centre = pinocchio.centerOfMass(dynamics, dynamics.createData(), model.configuration(angles))
    centre = to_parent(map_from_trunk, np.asarray(centre))
    return Stance(under, tuple(support.tolist()), _hull(under[support]), _hull(under), centre)


def reachable_areas(model: RobotModel, map_from_trunk: Array, stance: Stance) -> list[Array]:
    """For each leg, the hull of where its foot could be set down without moving the trunk."""
    feet = to_parent(map_from_trunk, _workspace(model))
    areas = []
    for index, leg in enumerate(model.legs):
        floor, crossings = stance.feet[index, 2], []
        for axis in range(3):  # where the foot passes the ground as one joint turns
            line = np.moveaxis(feet[..., index, :], axis, 0)
            before, after = line[:-1].reshape(-1, 3), line[1:].reshape(-1, 3)
            low, high = (side[:, 2] - floor - leg.foot_radius for side in (before, after))
            hit = low * high < 0
            share = (low[hit] / (low[hit] - high[hit]))[:, None]
            crossings.append(before[hit] + share * (after[hit] - before[hit]))
        points = np.concatenate(crossings)
        points[:, 2] = floor
        areas.append(_hull(points))
    return areas


@functools.cache
def _workspace(model: RobotModel) -> Array:
    """(n, n, n, 4, 3): the feet over a grid of the joints' ranges."""
    shares = np.stack(np.meshgrid(*[np.linspace(0, 1, REACH_SAMPLES)] * 3, indexing="ij"), -1)
    span = model.upper_limits - model.lower_limits
    return model.kinematics.feet(model.lower_limits + np.tile(shares, 4) * span)


def _hull(points: Array) -> Array:
    if len(points) < 3:
        return points
    corners = shapely.get_coordinates(shapely.multipoints(points).convex_hull, include_z=True)
    return np.asarray(corners[:-1] if len(corners) > 3 else corners)
