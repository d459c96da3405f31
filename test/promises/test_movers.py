"""Every kind of mover, crossed with every rule that must bind it."""

import pytest

from quadrille.messages.body import Level
from quadrille.messages.orders import Stop
from support.promises import FLOOR, MOVERS, SLOW, mask, overlap, play, speeds_in, strayed, zone
from support.runs import Records, open_run, write_scenario

LIMIT = 200.0
DRIVING = 14.0


class Trial:
    def __init__(self, folder, mover, **keys):
        self.mover, self._out = mover, folder / "out"
        keys |= {"floor": list(FLOOR), "time_limit": LIMIT, **mover.keys}
        self._scenario = write_scenario(folder, mover.robots, mover.orders, **keys)
        self.run = open_run(self._scenario, self._out, level=Level.KEYFRAME)

    def get_going(self):
        """Until the mover is under way."""
        run, body = self.run, self.run.stage.bodies[self.mover.who]
        start = body.truth
        play(run, self.mover, lambda: abs(body.truth.x - start.x) > 0.1 or run.time > 60)
        assert run.time < 60

    def finish(self):
        run, mover = self.run, self.mover
        play(run, mover, lambda: run.time > DRIVING if mover.driven else run.finished)

    def play(self):
        with self.run:
            self.finish()
        return self.records

    @property
    def records(self):
        return Records(self._scenario, self._out)


def a_stop(folder, mover):
    trial = Trial(folder, mover)
    with trial.run as run:
        trial.get_going()
        stopped = run.time
        run.announce(Stop(True))
        play(run, mover, lambda: run.time > stopped + 2)
        run.step_to(stopped + 3)
        run.announce(Stop(False))
        run.step_to(stopped + 15)
    assert "done" not in trial.records.statuses
    assert all(order["ended"] < stopped + 0.5 for order in trial.records.orders)
    assert max(strayed(trial.records.tracks[r["name"]], stopped + 1.2) for r in mover.robots) < 0.02


def a_pause(folder, mover):
    trial = Trial(folder, mover)
    with trial.run as run:
        trial.get_going()
        paused = run.time
        run.tell(mover.who, "everyone hold on")
        run.step_to(paused + 25)
        run.tell(mover.who, "everyone carry on")
        trial.finish()
    records = trial.records
    tracks = [records.tracks[robot["name"]] for robot in mover.robots]
    assert max(strayed(track, paused + 1.4, paused + 25) for track in tracks) < 0.06
    assert set(records.statuses) == {"done"}, records.orders


def _keeps_out(records, mover, words):
    assert max(overlap(records.tracks[robot["name"]], mover.area) for robot in mover.robots) < 0.003
    for order in records.orders:
        assert order["status"] == ("done" if mover.goes_round else "failed"), order
        assert mover.goes_round or words in order["reason"]


def a_closed_zone(folder, mover):
    records = Trial(folder, mover, zones={"strip": zone(mover.area)}).play()
    _keeps_out(records, mover, "the closed zone strip")


def a_keep_out_mask(folder, mover):
    records = Trial(folder, mover, keepout_mask=mask(folder, mover.area, 100)).play()
    _keeps_out(records, mover, "keep-out")


def a_speed_mask(folder, mover):
    """Over all the floor's width, so that there is no way round."""
    area = (mover.area[0], 0.0, mover.area[2], FLOOR[1])
    records = Trial(folder, mover, speed_mask=mask(folder, area, 100 * SLOW)).play()
    assert set(records.statuses) <= {"done"}, records.orders
    assert 0 < speeds_in(records.tracks[mover.who], area).max() < 0.6 * SLOW + 0.04


def no_rule(folder, mover):
    """So that the others cannot pass for want of a try."""
    records = Trial(folder, mover).play()
    assert max(overlap(records.tracks[robot["name"]], mover.area) for robot in mover.robots) > 0.05
    assert set(records.statuses) <= {"done"}, records.orders


@pytest.mark.parametrize(
    "rule", [no_rule, a_stop, a_pause, a_closed_zone, a_keep_out_mask, a_speed_mask]
)
@pytest.mark.parametrize("mover", MOVERS)
def test_a_rule_binds_a_mover(tmp_path, mover, rule):
    rule(tmp_path, MOVERS[mover])


def test_the_knot_among_the_movers_is_one(tmp_path):
    records = Trial(tmp_path, MOVERS["knot"]).play()
    assert any(decision["action"] == "follow it" for decision in records.decisions)
