"""A strip of floor that is closed or slowed, and every way there is of making a robot cross it."""

import math
from dataclasses import dataclass, field

import numpy as np
import shapely
from PIL import Image

from quadrille.geometry import Twist2
from quadrille.messages.travel import Drive
from support.runs import box, order, rectangles, robot

FLOOR = (12.0, 6.0)
SLOW = 0.2  # the share of its speed that the speed mask allows


@dataclass
class Mover:
    """On an open floor, `who` walks through `area`: x and y from, and x and y to."""

    robots: list
    orders: list = field(default_factory=list)
    area: tuple = (4.0, 0.0, 5.0, 4.0)
    keys: dict = field(default_factory=dict)
    who: str = "ada"
    goes_round: bool = True
    driven: bool = False


ADA = robot("ada", 2, 2)
BLOCK = {"name": "block", "kind": "block", "size": [0.05] * 3, "mass": 0.1, "at": [3.3, 2]}
# An aisle too narrow for lanes, with two bays. The nearer one is the area.
BAYS = [box("a", 2.2, 3.5, 4.4, 5), box("b", 6.7, 3.5, 2.2, 5), box("c", 10.5, 3.5, 3, 5)]
BAY = {"area": (4.4, 1.1, 5.6, 6.0), "keys": {"obstacles": BAYS}}
MOVERS = {
    "route": Mover([ADA], [order("ada", "go to (7, 2)")]),
    "relative move": Mover([ADA], [order("ada", "forward 5 m")]),
    "side-step": Mover([robot("ada", 2.5, 2, math.pi / 2)], [order("ada", "step right 4 m")]),
    "script": Mover([ADA], [order("ada", "walk(20);")], goes_round=False),
    "group": Mover(
        [robot("ada", 1.5, 1.2), robot("bo", 1.5, 2.8)],
        [order("ada", "ada and bo, go to (8.5, 2) in a line")],
    ),
    "following": Mover([ADA, robot("bo", 8, 2)], [order("ada", "follow bo")]),
    "reaching": Mover(
        [robot("ada", 2.4, 2)],
        [order("ada", "pick up the block")],
        area=(2.85, 0.0, 5.0, 4.0),
        keys={"objects": [BLOCK]},
        goes_round=False,
    ),
    "making room": Mover(
        [robot("ada", 4, 0.5), robot("bo", 1, 0.5)], [order("bo", "go to (11, 0.5)")], **BAY
    ),
    "knot": Mover(
        [robot("ada", 3.6, 0.5), robot("bo", 2.3, 0.5), robot("cy", 1, 0.5)],
        [order("ada", "go to (1, 0.5)"), order("cy", "go to (3.6, 0.5)")],
        **BAY,
    ),
    "charging": Mover(
        [robot("ada", 2, 2, battery={"charge": 0.15, "charge_time": 10})],
        keys={"places": {"dock": [7, 2]}, "chargers": ["dock"]},
        orders=[order("ada", "wait 20 s")],
    ),
    "teleoperation": Mover([ADA], driven=True, goes_round=False),
}


def zone(area):
    x0, y0, x1, y1 = area
    return {"size": [x1 - x0, y1 - y0], "at": [(x0 + x1) / 2, (y0 + y1) / 2], "closed": True}


def mask(folder, area, value, **keys):
    """A map_server file in raw mode, with `value` in the area and 0 elsewhere."""
    x0, y0, x1, y1 = (round(edge / 0.05) for edge in area)
    cells = np.zeros((round(FLOOR[1] / 0.05), round(FLOOR[0] / 0.05)), np.uint8)
    cells[y0:y1, x0:x1] = value
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(cells[::-1]).save(folder / "mask.pgm")
    keys = {"image": "mask.pgm", "mode": "raw", "resolution": 0.05, "origin": [0, 0, 0], **keys}
    keys |= {"negate": 0, "occupied_thresh": 1.0, "free_thresh": 0.0}
    (folder / "mask.yaml").write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))
    return "mask.yaml"


def play(run, mover, until):
    """Steps on until that holds, with a joystick held forward if the mover is driven."""
    while not until():
        if mover.driven:
            run.send(mover.who, Drive(Twist2(0.5)))
        run.step()


def overlap(track, area):
    """The most that the footprint ever had inside the area, in square metres."""
    outlines = rectangles(track.x, track.y, track.yaw)
    return shapely.area(shapely.intersection(outlines, shapely.box(*area))).max()


def speeds_in(track, area):
    """Over each 0.4 s that the trunk's centre spent in the area."""
    inside = shapely.contains_xy(shapely.box(*area), track.x, track.y)
    speeds = np.hypot(track.x[10:] - track.x[:-10], track.y[10:] - track.y[:-10]) / 0.4
    return speeds[inside[10:] & inside[:-10]]


def strayed(track, since, until=math.inf):
    """How far a robot moved or turned between those times, in metres or radians."""
    rows = track[(track.t >= since) & (track.t <= until)]
    return max(np.ptp(rows.x), np.ptp(rows.y), np.ptp(np.unwrap(rows.yaw)))
