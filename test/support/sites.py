"""Small sites in which robots must share space."""

import math

from support.runs import box, order, robot


def wall_with_door(x=5.0, y=3.0, width=1.1, floor_width=6.0):
    low, high = y - width / 2, y + width / 2
    return [
        box("south_wall", x, low / 2, 0.2, low),
        box("north_wall", x, (high + floor_width) / 2, 0.2, floor_width - high),
    ]


def go(name, x, y, **more):
    return order(name, f"go to ({x}, {y})", **more)


def meeting_at_a_door(ada=None, bo=None):
    """Mirror images of each other, so that only the rules can choose."""
    return {
        "robots": [robot("ada", 1.5, 2, **(ada or {})), robot("bo", 8.5, 2, math.pi, **(bo or {}))],
        "orders": [go("ada", 8.5, 4), go("bo", 1.5, 4)],
        "obstacles": wall_with_door(),
    }


def aisle(bay=True):
    """12 m by 1 m along the south wall, with a bay half way."""
    racks = [box("west", 2.7, 1.6, 5.4, 1.2), box("east", 9.3, 1.6, 5.4, 1.2)]
    return {"floor": [12, 2.2], "obstacles": racks if bay else [box("rack", 6, 1.6, 12, 1.2)]}


def crossing_time(records, name, x):
    """When that robot first crossed the line at `x`."""
    track = records.tracks[name]
    return float(track.t[((track.x - x) * (track.x[0] - x) < 0).argmax()])


def verdicts(records, name):
    return [d for d in records.decisions if d["robot"] == name and d["ruleset"] == "priority"]
