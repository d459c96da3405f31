"""The rviz configuration for one scenario: config/fleet.rviz, with its robots filled in."""

from __future__ import annotations

import copy
import math
import statistics
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString as Quoted

from quadrille.data import data_root
from quadrille.world.scenario import Scenario

MODEL_DISPLAY = "rviz_default_plugins/RobotModel"
NEAREST_VIEW = 6.0  # m
VIEW_PER_SPREAD = 3.0  # the camera's distance, over that of the farthest robot or place


def write_rviz(scenario: Scenario, path: Path, namespace: str = "") -> Path:
    """Writes an rviz configuration for a scenario, whose robots are under `namespace`.

    Each robot gets a copy of the model display. The view takes in all robots and places.
    """
    yaml = YAML()
    settings = yaml.load(data_root() / "config" / "fleet.rviz")
    manager = settings["Visualization Manager"]
    (model,) = (entry for entry in manager["Displays"] if entry["Class"] == MODEL_DISPLAY)
    manager["Displays"].remove(model)
    for robot in scenario.robots:
        display = copy.deepcopy(model)
        display["Name"] = display["TF Prefix"] = Quoted(robot.name)
        display["Description Topic"]["Value"] = (
            f"{namespace.rstrip('/')}/{robot.name}/robot_description"
        )
        manager["Displays"].append(display)
    points = [robot.at.position for robot in scenario.robots]
    points += [place.position for place in scenario.site.places.values()]
    x, y = map(statistics.fmean, zip(*points, strict=True))
    spread = max(math.dist(point, (x, y)) for point in points)
    view = manager["Views"]["Current"]
    view["Focal Point"].update({"X": x, "Y": y})  # Ubuntu's ruamel.yaml fails on keywords
    view["Distance"] = max(NEAREST_VIEW, VIEW_PER_SPREAD * spread)
    yaml.dump(settings, path)
    return path
