"""Two robots that meet at a door, and a way to ask a run's records."""

from quadrille.explain.questions import answer
from quadrille.report.archive import Archive
from support.runs import box, order, robot, write_scenario

LOW_FIRST = """CONTROL first match

RULE the humble go first
  IF my.priority < peer.priority
  THEN ask for the right of way
"""
MARKUP = "<img src=x onerror=alert(1)></script>"
FORMULA = "=HYPERLINK(1)"


def door_scenario(folder, orders=None, **keys):
    """ada is in a rush, and each has room to step aside."""
    robots = [robot("ada", 1.8, 2, priority="rush"), robot("bo", 6.2, 2, 3.14)]
    crossing = [order("ada", "go to dock"), order("bo", "go to bench")]
    keys = {
        "floor": [8, 4],
        "places": {"dock": [7, 2], "bench": [1, 2]},
        "obstacles": [box("north", 4, 3.275, 0.2, 1.45), box("south", 4, 0.725, 0.2, 1.45)],
        **keys,
    }
    robots = [{**entry, "level": "kinematic"} for entry in robots]
    return write_scenario(folder, robots, crossing if orders is None else orders, **keys)


def ask(folder, name, question):
    return answer(Archive(folder, name), question).text
