"""A shift with a battery that drains twice as fast as the robot has been told."""

import math

import pytest

from quadrille.errors import InputError
from quadrille.messages.orders import Stop
from quadrille.stage.inputs import read_scenario
from support.runs import Records, open_run, order, robot, write_scenario

SITE = {"places": {"dock": [1, 1], "shelf": [8, 4], "bench": [6.5, 4]}, "chargers": ["dock"]}


def test_it_reaches_the_charger_above_its_reserve_and_finishes_thirty_jobs(tmp_path):
    ada = robot(
        "ada", 6, 3, level="keyframe", battery={"range": 140, "drain": 2, "charge_time": 20}
    )
    jobs = [order("ada", f"go to the {place}") for place in ("shelf", "bench") * 15]
    scenario, charges = write_scenario(tmp_path, [ada], jobs, time_limit=900, **SITE), []
    with open_run(scenario, tmp_path / "out") as run:
        while not run.finished:
            run.step()
            charges.append(run.stage.batteries.charges["ada"])
    records = Records(scenario, tmp_path / "out")
    records.assert_success({"ada": SITE["places"]["bench"]})
    assert 0.15 <= min(charges) < 0.3
    assert charges[-1] > min(charges)
    assert any(line["rule"] == "the battery is charged" for line in records.decisions)


def test_a_release_alone_does_not_send_it_to_the_charger(tmp_path):
    ada = robot("ada", 6, 3, level="keyframe", battery={"charge": 0.1})
    with open_run(write_scenario(tmp_path, [ada], **SITE), stay_up=True) as run:
        places = []
        for latched in (None, True, False):
            if latched is not None:
                run.send("ada", Stop(latched))
            for _ in range(100):
                run.step()
            places.append(run.stage.poses()["ada"].position)
    assert math.dist(places[0], (6, 3)) > 0.3
    assert math.dist(places[1], places[2]) < 0.02


def test_a_charger_must_be_a_place(tmp_path):
    scenario = write_scenario(tmp_path, [robot("ada", 6, 3)], **SITE | {"chargers": ["dokc"]})
    with pytest.raises(InputError, match='Did you mean "dock"'):
        read_scenario(scenario)
