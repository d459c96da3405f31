"""The dynamic mechanism on noisy sensors, judged by Gazebo's truth."""

import numpy as np
import pytest

from quadrille.geometry import Pose2
from support.trotting import PERIOD, Trotter, tilt, velocity_error

pytestmark = pytest.mark.gazebo


@pytest.mark.parametrize("model", ["default", "go2"])
def test_a_trot_is_exact_and_thrifty_and_survives_shoves(arena, model):
    ada = Trotter(arena, at=(2, 10, 0), model=model)
    ada.go(1.6, vx=1.0)
    steady = ada.go(3.2, vx=1.0)
    assert velocity_error(steady) <= 0.05
    assert 0.1 < ada.cost_of_transport(steady) <= 0.30
    for impulse in (12, -12):
        ada.body.push((0, impulse, 0))
        shoved = ada.go(1.48, vx=1.0)
        assert np.abs(shoved.vy).max() > 0.3
        assert tilt(shoved) < 0.4
    assert velocity_error(ada.go(0.8, vx=1.0)) < 0.08


def test_it_keeps_to_the_wanted_path_in_every_direction_and_then_stands(arena):
    ada = Trotter(arena, at=(10, 10, 2.5))
    twists = [(0.8, 0, 0), (0.6, 0, 1.5), (0, 0.4, 0), (-0.4, 0, -1), (0, 0, 1.5), (0, 0, 0)]
    for twist in twists:
        record = ada.go(1.6, *twist)
        pose = Pose2(record.x[0], record.y[0], record.yaw[0])
        for row in record:
            assert np.hypot(row.x - pose.x, row.y - pose.y) < 0.05
            wanted = np.array([row.want_vx, row.want_vy, row.want_yaw_rate])
            pose = pose.compose(Pose2(*PERIOD * wanted))
    assert np.hypot(record.x - record.odom_x, record.y - record.odom_y)[-1] < 0.08
    still = ada.go(1.0)
    assert not ada.mechanism.clock.running
    assert max(np.ptp(still.x), np.ptp(still.y), np.ptp(still.z)) < 0.01
    assert ada.mechanism.failed_solves == 0


@pytest.mark.parametrize("model", ["go1", "a1", "anymal_c"])
def test_other_robots_trot_on_gains_scaled_from_their_models(arena, model):
    ada = Trotter(arena, model=model)
    ada.go(1.0, vx=0.6)
    record = ada.go(1.2, vx=0.6)
    assert velocity_error(record) < 0.08
    assert tilt(record) < 0.15


@pytest.mark.parametrize("seconds", [1.2, 1.28, 1.36, 1.52])
def test_a_halted_robot_brakes_upright_from_any_phase(arena, seconds):
    ada = Trotter(arena, at=(5, 5, 1))
    ada.go(seconds, vx=1.0)
    start = ada.body.truth
    for _ in range(round(2.0 / PERIOD)):
        ada.body.brake(PERIOD)
        arena.step(PERIOD)
    end = ada.body.truth
    assert np.hypot(end.x - start.x, end.y - start.y) < 0.58
    assert ada.body.twist.speed < 0.03
    assert end.z == pytest.approx(ada.model.standing_height, abs=0.02)


def test_it_climbs_a_slope_that_it_cannot_see(arena):
    ada = Trotter(arena, at=(22.8, 3, 0))
    record = ada.go(4.8, vx=0.6)
    assert record.z[-1] > 0.7
    assert record.pitch[-1] == pytest.approx(-np.arctan(0.8 / 3), abs=0.1)
