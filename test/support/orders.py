"""A furnished site, and plans made on it with no robot running."""

import functools
import tempfile
from pathlib import Path

from support.runs import box, robot, write_scenario


def thing(name, kind, size, **more):
    return {"name": name, "kind": kind, "size": size, **more}


CUBE = [0.05, 0.05, 0.05]
PLACES = {"dock": [2, 2], "A": [3, 1], "B": [5, 1], "C": [4, 2.5], "Bay_2": [9, 1, 1.0]}
OBJECTS = [
    thing("toolbox", "box", [0.4, 0.3, 0.1], at=[3, 4.5]),
    thing("bench", "table", [0.6, 0.4, 0.2], at=[8.5, 4.5]),
    thing("chest", "box", [0.3, 0.3, 0.1], at=[1, 5]),
    thing("lid", "lid", [0.3, 0.3, 0.01], atop="chest"),
    thing("chair", "chair", [0.4, 0.4, 0.5], at=[7, 3]),
    thing("door", "door", [0.8, 0.04, 0.8], at=[5, 5.2]),
    thing("wrench", "tool", [0.14, 0.03, 0.03], mass=0.2, inside="toolbox"),
    thing("screwdriver", "tool", [0.14, 0.02, 0.02], mass=0.1, atop="bench"),
    thing("screw", "screw", [0.04, 0.01, 0.01], mass=0.01, at=[8, 5.4]),
    thing("key", "tool", [0.06, 0.02, 0.02], mass=0.02, inside="chest"),
    thing("red_block", "block", CUBE, mass=0.1, at=[2, 3]),
    thing("blue_block", "block", CUBE, mass=0.1, at=[4, 3.4]),
    thing("green_block", "block", CUBE, mass=0.1, atop="blue_block"),
    thing("ball", "ball", [0.1, 0.1, 0.1], mass=0.1, at=[6, 2]),
    thing("beam", "beam", [1.6, 0.15, 0.15], mass=20, at=[7.5, 2]),
]


@functools.cache
def workshop():
    from quadrille.world.loading import load_scenario

    robots = [robot("ada", 1, 1), robot("bo", 6, 0.8), robot("cy", 9.3, 3, model="go2")]
    keys = {"places": PLACES, "objects": OBJECTS, "obstacles": [box("pillar", 5, 3.5, 0.6, 0.4)]}
    keys["zones"] = {"aisle_3": {"size": [1, 1], "at": [9, 5.3]}}
    with tempfile.TemporaryDirectory() as folder:
        return load_scenario(write_scenario(Path(folder), robots, **keys))


def forecast(name="ada", **fields):
    from quadrille.tasks.planning_state import PlanningState
    from quadrille.tasks.routine import Knowledge

    robots = {spec.name: spec for spec in workshop().robots}
    return PlanningState.of(Knowledge(robots[name], workshop().site, tuple(robots), **fields))


def steps_of(text, scene=None):
    from quadrille.tasks.decomposition import decompose
    from quadrille.tasks.steps import leaves

    return leaves(decompose(text, scene or forecast()))


def plan_of(text, scene=None):
    """In words, joined by " | "."""
    from quadrille.tasks.decomposition import decompose, in_words

    return " | ".join(line.strip() for line in in_words(decompose(text, scene or forecast())))
