"""What the 3D view of the report and of the console is told, as JSON."""

from __future__ import annotations

import base64
from typing import Any

import numpy as np

from quadrille.body.model import load_model
from quadrille.messages.console import Outlook
from quadrille.report.masks import mask_meshes
from quadrille.report.meshes import Mesh, robot_colour, robot_meshes, site_meshes
from quadrille.report.people import moving_meshes
from quadrille.world.scenario import Scenario


def scenery(scenario: Scenario, seed: int) -> dict[str, Any]:
    """All that never changes."""
    world = scenario.world
    models = {robot.name: load_model(robot.model) for robot in scenario.robots}
    kinds = list(dict.fromkeys(models.values()))
    floor, fixed = site_meshes(world, seed)
    corners = floor.triangles.reshape(-1, 3)[:, :2]
    masks = mask_meshes(world)
    heights = {person.name: person.height for person in scenario.people}
    return {
        "title": scenario.path.stem,
        "bounds": [*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()],
        "floor": _mesh(Mesh.joined([floor, *masks.values()])),
        "masks": [{"name": n, "colour": mesh.colours[0, :3].tolist()} for n, mesh in masks.items()],
        "fixed": _mesh(fixed),
        "places": [{"name": name, "at": place.position} for name, place in world.places.items()],
        "zones": [
            {"name": n, "at": z.at, "size": z.size, "speed": z.speed}
            for n, z in world.zones.items()
        ],
        "objects": [
            {"name": name, "mesh": _mesh(mesh), "personHeight": heights.get(name)}
            for name, mesh in moving_meshes(scenario).items()
        ],
        "models": [
            {
                "meshes": [_mesh(mesh) for mesh in robot_meshes(model)],
                "pivots": [pivot for leg in model.legs for pivot in leg.chain.pivots.tolist()],
                "axes": [axis for leg in model.legs for axis in leg.chain.axes.tolist()],
                "head": {"pivot": model.head.pivot.tolist(), "axis": model.head.tilt_axis.tolist()},
                "radius": model.footprint.radius,
                "height": model.standing_height,
            }
            for model in kinds
        ],
        "robots": [
            {"name": name, "model": kinds.index(model), "colour": robot_colour(index)}
            for index, (name, model) in enumerate(models.items())
        ],
    }


def outlook_json(time: float, outlook: Outlook) -> dict[str, Any]:
    return {
        "t": round(time, 2),
        "route": outlook.route.round(2).tolist(),
        "disc": outlook.disc,
        "conflicts": outlook.conflicts,
        "yields": outlook.yields_to,
    }


def _mesh(mesh: Mesh) -> dict[str, str]:
    points, colours = mesh.triangles.astype("<f4"), (mesh.colours * 255).round().astype(np.uint8)
    return {
        "points": base64.b64encode(points.tobytes()).decode(),
        "colours": base64.b64encode(colours.tobytes()).decode(),
    }
