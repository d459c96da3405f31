"""Orders to anyone, to everyone and to other robots, and the halt."""

import pytest

from support.runs import open_run, order, robot, run_scenario, write_scenario

FLEET = [robot("ada", 1, 1), robot("bo", 6, 1), robot("cy", 1, 5)]


def run(tmp_path, orders, robots=FLEET, seed=0, **keys):
    scenario = write_scenario(tmp_path, robots, orders, **keys)
    return run_scenario(scenario, tmp_path / "out", seed=seed)


def moved(records):
    return [r["name"] for r in FLEET if records.miss(r["name"], r["at"][:2]) > 0.2]


def test_anyone_is_the_nearest_robot(tmp_path):
    records = run(tmp_path, [order("anyone", "go to (7, 1)")])
    assert [(o["robot"], o["status"]) for o in records.orders] == [("bo", "done")]
    assert moved(records) == ["bo"]
    [award] = [found for found in records.decisions if found["ruleset"] == "tender"]
    assert award["facts"]["bo.bid"] < award["facts"]["ada.bid"] < award["facts"]["cy.bid"]


@pytest.mark.parametrize("seed", range(4))
def test_exactly_one_robot_takes_it_whatever_is_lost(tmp_path, seed):
    faults = [{"loss": 0.6, "delay": 0.5}]
    records = run(tmp_path, [order("anyone", "wait 1 s")], seed=seed, faults=faults)
    assert records.statuses == ["done"]
    waited = [found["robot"] for found in records.decisions if found["rule"] == "step_done"]
    assert waited == [records.orders[0]["robot"]]


def test_two_orders_to_anyone_go_to_two_robots(tmp_path):
    records = run(tmp_path, [order("anyone", "wait 4 s"), order("anyone", "wait 4 s")])
    assert len({entry["robot"] for entry in records.orders}) == 2
    assert records.statuses == ["done", "done"]


def test_an_order_that_nobody_can_take_is_refused_with_their_reasons(tmp_path):
    records = run(tmp_path, [order("anyone", "fetch the wrench")])
    assert records.statuses == ["refused"]
    assert "no robot can take it: there is no wrench" in records.orders[0]["reason"]


@pytest.mark.parametrize(
    ("name", "text", "movers"),
    [
        ("everyone", "walk forward 50 cm", ["ada", "bo", "cy"]),
        ("ada", "Everybody, walk forward 50 cm", ["ada", "bo", "cy"]),
        ("ada", "bo and cy, walk forward 50 cm", ["bo", "cy"]),
    ],
)
def test_an_order_reaches_those_that_it_is_for(tmp_path, name, text, movers):
    records = run(tmp_path, [order(name, text)])
    assert set(records.statuses) == {"done"}
    assert moved(records) == movers


@pytest.mark.parametrize(
    ("text", "halted"),
    [
        ("stop", ["ada"]),
        ("Stop!", ["ada"]),
        ("STOP, there's someone in the way", ["ada"]),
        ("everyone halt", ["ada", "bo"]),
        ("Don't stop at the door", []),
    ],
)
def test_a_halt_passes_the_queue_and_latches(tmp_path, text, halted):
    """Field report 9."""
    orders = [order("ada", "go to (5, 1)"), order("bo", "go to (5, 4)")]
    scenario = write_scenario(tmp_path, [robot("ada", 1, 1), robot("bo", 1, 4)], orders)
    with open_run(scenario) as live:
        live.step_to(2.5)
        queued = live.tell("ada", "go to (1, 1)")
        told = live.tell("ada", text)
        speeds = []
        for time in (2.5, 2.7, 3.7):
            live.step_to(time)
            start = {name: body.truth[0] for name, body in live.stage.bodies.items()}
            live.step()
            speeds.append({n: (b.truth[0] - start[n]) / 0.04 for n, b in live.stage.bodies.items()})
        assert [name for name in start if speeds[1][name] < speeds[0][name] - 0.05] == halted
        assert [name for name in start if speeds[2][name] < 0.01] == halted
        assert [name for name in start if live.operator.robots[name].stopped] == halted
        statuses = [live.operator.orders["ada", id_].status for id_ in (told, queued)]
        assert statuses == (["done", "cancelled"] if halted else ["refused", "queued"])


def test_a_scenario_halts_and_resumes_at_the_times_given(tmp_path):
    orders = [order("ada", "go to (9, 1)"), order("ada", "stop", time=2)]
    orders += [order("ada", "resume", time=4), order("ada", "back up 30 cm")]
    records = run(tmp_path, orders, FLEET[:1])
    assert records.statuses == ["cancelled", "done", "done", "done"]
    assert records.position("ada", 4)[0] < 2.5
