"""Schedules and runs Cybele scripts."""

from pathlib import Path

import numpy as np

from support.runs import robot, run_scenario, write_scenario

FIGURE_7 = """\
{
Jack.backwalk(2) : speed = 1;
[
Jack.nod(1);
Jack.walk(2) : speed= 1;
]
Jack.turnright();
Jack.turnleft();
Jack.sidewalkright(1);
Jack.sidewalkleft(1);
}
"""


def rehearse(text, **options):
    from quadrille.choreography.rehearsal import Rehearsal
    from quadrille.language.cybele.effects import Cast
    from quadrille.language.cybele.program import Program
    from quadrille.language.cybele.syntax import Source

    return Rehearsal(Program(Source(Path("test.cyb"), text)), Cast("robot"), **options)


def slots(text):
    """The motion, start and end of each entry of its timeline."""
    return [(c.motion.name, round(c.start, 6), round(c.end, 6)) for c in rehearse(text).cues]


def perform(folder, text, robots=None, joints=False, later=(), options=None, **keys):
    """Gives the script to the first robot. `joints` records run.mcap too."""
    from quadrille.report.records import full_records

    robots = robots or [robot("ada", 3, 3)]
    orders = [{"robot": robots[0]["name"], "script": "show.cyb"}, *later]
    scenario = write_scenario(folder, robots, orders, **keys)
    (folder / "show.cyb").write_text(text, encoding="utf-8")
    observers = full_records(folder / "out") if joints else ()
    return run_scenario(scenario, folder / "out", observers=observers, **(options or {}))


def begun(records, name=None):
    """The decisions by which motions began."""
    mine = (d for d in records.decisions if d["ruleset"] == "script")
    return [d for d in mine if name in (None, d["robot"])]


def onset(track, after, distance=0.02):
    """When the simulator's truth first shows the trunk that far from where it was at `after`."""
    later = track[track.t >= after - 1e-6]
    yaw = np.unwrap(later.yaw)
    poses = np.c_[later.x, later.y, later.z, 0.3 * later.pitch, 0.3 * later.roll, 0.3 * yaw]
    moved = np.linalg.norm(poses - poses[0], axis=1)
    row = int(np.argmax(moved > distance))
    assert row, "it never moved"
    return float(np.interp(distance, moved[row - 1 : row + 1], later.t[row - 1 : row + 1]))
