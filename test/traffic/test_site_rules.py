"""Patrols, closed zones, Nav2's masks and the visibility graph."""

import math

import numpy as np
import pytest
from PIL import Image

from quadrille.messages.body import Level
from quadrille.messages.traffic import ZoneState
from support.runs import Records, box, open_run, order, robot, run_scenario, write_scenario
from support.sites import go


def run(tmp_path, robots, orders, **keys):
    scenario = write_scenario(tmp_path, robots, orders, **keys)
    return run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME)


def length(track):
    return np.hypot(np.diff(track.x), np.diff(track.y)).sum()


def mask(tmp_path, shade, **keys):
    """10 m by 6 m, white but for x from 4 to 6 and y below 4."""
    pixels = np.full((60, 100), 255, np.uint8)
    pixels[20:, 40:60] = shade
    Image.fromarray(pixels).save(tmp_path / "mask.png")
    keys = {"image": "mask.png", "resolution": 0.1, "origin": [0, 0, 0], "negate": 0, **keys}
    (tmp_path / "mask.yaml").write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))
    return "mask.yaml"


def test_a_keep_out_mask_is_gone_round(tmp_path):
    keepout = mask(tmp_path, 0, occupied_thresh=0.65, free_thresh=0.25)
    orders = [go("ada", 9, 1), go("ada", 5, 1)]
    records = run(tmp_path, [robot("ada", 1, 1)], orders, keepout_mask=keepout)
    track = records.tracks["ada"]
    assert track.y[abs(track.x - 5) < 1].min() > 4.16
    assert records.statuses == ["done", "failed"]
    assert "keep-out" in records.orders[1]["reason"]


def test_a_speed_mask_slows_a_robot(tmp_path):
    slow = mask(tmp_path, 127, mode="scale", occupied_thresh=1.0, free_thresh=0.0)
    records = run(tmp_path, [robot("ada", 1, 1)], [go("ada", 9, 1)], speed_mask=slow)
    records.assert_success()
    track = records.tracks["ada"]
    speed = np.diff(track.x) / np.diff(track.t)
    assert speed[abs(track.x[1:] - 5) < 0.9].mean() == pytest.approx(0.3, abs=0.02)
    assert np.median(speed[abs(track.x[1:] - 2.5) < 0.5]) == pytest.approx(0.6, abs=0.04)


def test_an_aisle_is_closed_with_a_robot_in_it_and_reopened(tmp_path):
    scenario = write_scenario(
        tmp_path,
        [robot("ada", 6.5, 3), robot("bo", 1, 3)],
        [go("bo", 11, 3), go("ada", 11, 5.2, time=15), go("bo", 1, 3, time=32)],
        floor=[12, 6],
        time_limit=90,
        obstacles=[box("north", 6, 4.0, 4, 0.6), box("south", 6, 2.0, 4, 0.6)],
        zones={"aisle3": {"size": [4, 1.4], "at": [6, 3]}},
    )
    with open_run(scenario, tmp_path / "out", level=Level.KEYFRAME) as playing:
        playing.step_to(0.1)
        playing.send("ada", ZoneState("aisle3", closed=True))  # bo hears of it by radio
        playing.step_to(30)
        playing.send("bo", ZoneState("aisle3", closed=False))
        playing.step_to_end()
    records = Records(scenario, tmp_path / "out")
    records.assert_success()
    bo = records.tracks["bo"]
    inside = (abs(bo.x - 6) < 2) & (abs(bo.y - 3) < 0.7)
    assert not inside[bo.t < 30].any()
    assert inside[bo.t > 32].any()
    assert abs(records.position("ada", 10)[0] - 6) > 2.35
    whys = {(d["robot"], d["facts"].get("why")) for d in records.decisions}
    assert {
        ("ada", "it leaves a closed zone"),
        ("bo", "the way is barred by the closed zone aisle3"),
    } <= whys


def test_the_visibility_graph_hugs_the_grown_obstacles(tmp_path):
    robots = [robot("ada", 1, 3, planner="visibility")]
    records = run(tmp_path, robots, [go("ada", 9, 3)], obstacles=[box("crate", 5, 3, 2, 2)])
    records.assert_success({"ada": (9, 3)})
    grown, to_corner = 0.465, math.hypot(3, 1)
    arc = grown * (math.atan2(1, 3) + math.asin(grown / to_corner))
    shortest = 2 * (math.sqrt(to_corner**2 - grown**2) + arc) + 2
    assert length(records.tracks["ada"]) == pytest.approx(shortest, abs=0.08)


def test_two_patrols_trade_places_while_a_third_robot_fetches_from_one_end(tmp_path):
    laps, a = 200, (1.0, 1.0)
    records = run(
        tmp_path,
        [robot("r1", *a), robot("r2", 2.6, 1.0, math.pi), robot("r3", 4, 3.4)],
        [
            order("r1", f"patrol B and A {laps} times"),
            order("r2", f"patrol A and B {laps} times"),
            order("r3", "get the block", time=100),
            go("r3", 4, 3.4),
        ],
        floor=[5, 4.2],
        places={"A": list(a), "B": [2.6, 1.0]},
        objects=[
            {"name": "block", "kind": "block", "size": [0.04] * 3, "mass": 0.1, "at": [0.35, 0.6]}
        ],
        time_limit=6000,
    )
    assert set(records.statuses) == {"done"}, records.orders
    records.assert_safe()
    block = records.tracks["block"]
    lifted = block.t[(block.z > block.z[0] + 0.01).argmax()]
    assert math.dist(records.position("r3", lifted), a) < 0.8
    for name, entry in zip(("r1", "r2"), records.orders, strict=False):
        track = records.tracks[name]
        at_a = np.hypot(track.x - a[0], track.y - a[1]) < 0.15
        assert not at_a[abs(track.t - lifted) < 3].any()
        assert (at_a[1:] & ~at_a[:-1]).sum() >= laps
        moving = np.hypot(np.diff(track.x), np.diff(track.y)) > 0.004
        assert np.diff(track.t[1:][moving & (track.t[1:] <= entry["ended"])]).max() < 60
