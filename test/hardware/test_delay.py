"""Measuring the round trip to the motors, and trotting across it."""

import numpy as np
import pytest

from quadrille.body.model import load_model
from quadrille.geometry import Pose2
from quadrille.messages.body import Imu, JointCommand, Joints
from quadrille.motion.dynamic.estimator import Estimator
from quadrille.motion.dynamic.settings import dynamics_settings
from quadrille.motion.dynamic.whole_body import WholeBody
from quadrille.onboard import checks
from quadrille.onboard.delay_meter import DelayMeter
from quadrille.onboard.step_pacer import StepPacer

PERIOD = 0.008


def measured(steps, gain):
    """By motors whose torque follows the command of that many steps ago, with that gain."""
    meter, rng, zero = DelayMeter(), np.random.default_rng(0), np.zeros(12)
    torques = rng.normal(0, 0.5, (200, 12)).cumsum(axis=0)
    for step, torque in enumerate(torques):
        effort = gain * rng.normal(torques[max(step - steps, 0)], 0.2)
        meter.hear(step * PERIOD, Joints(zero, zero, effort))
        meter.send(step * PERIOD, JointCommand(zero, zero, torque, zero, zero))
    return meter.delay


@pytest.mark.parametrize(("steps", "severity"), [(1, "OK"), (5, "OK"), (12, "WARNING")])
def test_the_delay_is_measured_from_torques_that_are_a_tenth_off(steps, severity):
    delay = measured(steps, gain=0.9)
    assert (steps - 1) * PERIOD < delay <= steps * PERIOD
    assert checks.delay(delay).severity.name == severity


def test_late_steps_are_made_up_in_order_unless_the_gap_was_long():
    pacer, nows = StepPacer(PERIOD), np.random.default_rng(0).uniform(0.006, 0.03, 200).cumsum()
    times = [time for now in nows for time in pacer.due(now)]
    assert len(times) - 1 == pytest.approx((nows[-1] - nows[0]) / PERIOD, abs=1)
    assert set(nows) <= set(times) and (np.diff(times) > 0).all()
    assert pacer.due(nows[-1] + 0.06) == [nows[-1] + 0.06]


def test_motors_that_report_no_torque_give_no_delay():
    assert measured(3, gain=0.0) is None


@pytest.mark.parametrize(
    ("felt", "misled"), [((False, True, True, True), False), ((), True), ((False,) * 4, True)]
)
def test_a_foot_that_feels_no_ground_does_not_mislead_the_estimator(felt, misled):
    model, settings, speeds = load_model("go2"), dynamics_settings(), np.zeros(12)
    speeds[1] = 0.8  # the left front foot swings, where the gait has it down
    imu = Imu(np.array([0.0, 0, 0, 1]), np.zeros(3), np.array([0, 0, 9.81]))
    body, estimator = WholeBody(model, settings.servo), Estimator(Pose2(0, 0), settings.estimator)
    body.update(imu, 0.0, Joints(model.standing_pose.copy(), speeds, np.zeros(12)))
    for _ in range(50):
        estimator.update(imu, body.limbs, np.ones(4, bool), PERIOD, felt)
    assert bool(abs(estimator.velocity[0]) > 0.01) is misled


def test_the_trot_holds_with_20_ms_each_way_and_rotors_half_as_heavy():
    pytest.importorskip("cyclonedds")
    pytest.importorskip("mujoco")
    from quadrille_go2.standin.trials import TrotTrial

    trial = TrotTrial(delay=0.02, rotors=0.5)
    assert trial.run() < 0.1
    assert trial.tilt < 0.1
    assert trial.drive.delay == pytest.approx(0.04, abs=PERIOD)
