"""The MPC and its solver, against ProxQP and against Newton's laws."""

import numpy as np
import pytest

from quadrille.body.model import load_model
from quadrille.geometry import Pose2
from quadrille.motion.dynamic import force_qp
from quadrille.motion.dynamic.cadence import Cadence
from quadrille.motion.dynamic.force_qp import Pyramid, solve_by_proxqp, solve_forces
from quadrille.motion.dynamic.mpc import MpcHorizon, Weights, plan_forces
from quadrille.motion.dynamic.proprioception import Proprioception
from quadrille.motion.dynamic.reflexes import Reflexes
from quadrille.motion.dynamic.schedule import Step, cut_horizon
from quadrille.motion.dynamic.settings import dynamics_settings
from quadrille.motion.gait import GaitClock, load_gait

SETTINGS = dynamics_settings().mpc
LEVEL = Pyramid.about(np.array([0.0, 0.0, 1.0]), 0.6, 0.0, 15.0)
FEET = np.array([(0.15, 0.1, -0.3), (0.15, -0.1, -0.3), (-0.25, 0.1, -0.3), (-0.25, -0.1, -0.3)])


def plan(deviation):
    horizon = MpcHorizon(
        times=np.linspace(0, 0.32, 9),
        contact=np.ones((8, 4), dtype=bool),
        levers=np.tile(FEET, (8, 1, 1)),
        reference=np.zeros((8, 6)),
        load=np.tile([0, 0, -9.81, 0, 0, 0], (8, 1)),
        response=np.diag([1.0, 1, 1, 200, 50, 50]),
    )
    pose, velocity = np.array([SETTINGS.pose_weights, SETTINGS.velocity_weights])
    weights = Weights(pose, velocity, SETTINGS.force_weight)
    return plan_forces(horizon, np.array([np.zeros(6), deviation]), weights, LEVEL)


@pytest.mark.parametrize("seed", range(10))
def test_the_active_set_agrees_with_proxqp_and_keeps_inside_the_cone(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    root, normal = rng.normal(size=(40, 18)), np.array([0.36, 0.48, 0.8])
    problem = (root.T @ root, 200 * rng.normal(size=18), Pyramid.about(normal, 0.6, 0.5, 4.0))
    monkeypatch.setattr(force_qp, "solve_by_proxqp", None)
    forces = solve_forces(*problem)
    assert forces == pytest.approx(solve_by_proxqp(*problem), abs=0.02)
    pressing = forces @ normal
    sliding = np.linalg.norm(forces - pressing[:, None] * normal, axis=1)
    assert (sliding <= 0.6 * pressing + 0.01).all()


def test_a_body_at_rest_gets_its_weight_and_no_moment():
    forces = plan([0.0] * 6).forces[0]
    assert forces.sum(axis=0) == pytest.approx((0, 0, 9.81), abs=0.1)
    assert np.cross(FEET, forces).sum(axis=0) == pytest.approx(0, abs=0.01)


def test_a_sliding_body_is_braked_no_harder_than_friction_allows():
    forces = plan([0, 3.0, 0, 0, 0, 0]).forces[0]
    assert forces[:, 1].sum() < -1
    assert LEVEL.excess(forces).max() < 0.01


def test_a_failed_solve_shares_the_weight():
    result = plan([np.nan] * 6)
    assert not result.solved
    assert result.forces[0] == pytest.approx(np.tile([0, 0, 9.81 / 4], (4, 1)))


@pytest.mark.parametrize("name", ["trot", "walk"])
def test_the_schedule_foretells_the_clock(name):
    gait, period = load_gait(name, 0.4), 0.008
    clock = GaitClock(gait)
    model, settings = load_model("default"), dynamics_settings()
    state = Proprioception(model, Pose2(0, 0), None)
    reflexes = Reflexes(state.body, state.contacts, settings.reflexes)
    cadence = Cadence(model, clock, settings.stepping, reflexes)
    for _ in range(17):
        timings = cadence.advance(period, True, gait, 0.0, 0.0)
    steps = np.array([Step(*timing[:3]) for timing in timings])
    times, contact = cut_horizon(steps, period, SETTINGS.horizon, SETTINGS.longest_interval)
    for foretold in contact.repeat(np.diff(np.round(times / period)).astype(int), axis=0):
        assert foretold.tolist() == clock.contacts(-period / 2)
        clock.advance(period, stepping=True)
