"""What is made of a driver's sparse messages: speed, rest and the battery."""

import math
from dataclasses import replace

import numpy as np
import pytest

from quadrille.geometry import STILL, Pose2, Twist2
from quadrille.messages.body import Odometry
from quadrille.onboard.battery_gauge import BatteryGauge
from quadrille.onboard.check_result import Severity
from quadrille.onboard.motion_gauge import MotionGauge
from support.rig import Base, Rig

NAN = math.nan


@pytest.mark.parametrize("reported", [STILL, Twist2(0.0, 0.5), Twist2(0.5)])
def test_the_velocity_is_the_trunk_s_whatever_frame_the_twist_is_in(reported):
    gauge = MotionGauge()
    for time in np.arange(0, 1, 0.05):
        twist = gauge.twist(time, Odometry(Pose2(3.0, 0.5 * time, math.pi / 2), reported))
    assert twist == pytest.approx((0.5, 0.0, 0.0))


def test_a_standing_body_s_jitter_is_rest_and_a_turn_through_pi_is_no_spin():
    gauge, rng = MotionGauge(), np.random.default_rng(0)
    for time in np.arange(0, 3, 0.02):
        assert gauge.twist(time, Odometry(Pose2(*rng.normal(0, 0.002, 3)), STILL)) == STILL
    for time in np.arange(0, 1, 0.02):
        twist = gauge.twist(
            time, Odometry(Pose2(0, 0, math.remainder(2.3 + time, math.tau)), STILL)
        )
    assert twist.yaw_rate == pytest.approx(1.0)


class Deaf(Base):
    """It ignores a zero until it is `mended`, and never fills its twist."""

    mended = False

    def read(self, now):
        reading = super().read(now)
        return replace(reading, odometry=replace(reading.odometry, twist=STILL), battery=0.1)

    def obey(self, now, command):
        if self.mended or command.twist != STILL:
            super().obey(now, command)


def test_a_stop_is_not_confirmed_while_the_body_walks_on_or_is_silent(tmp_path):
    rig = Rig(tmp_path, Deaf())
    rig.arm().order("go to (9, 3)")
    rig.reach_speed(0.4)
    controller = rig.controller
    controller.stop(True)
    for _ in range(100):
        rig.step()
        assert controller.status().stopped
        assert not controller.status().confirms(True)
    assert controller.state().severity is Severity.ERROR
    rig.body.mended = True
    rig.until(lambda: controller.status().confirms(True))
    assert rig.body.sliding.twist.speed < 0.05
    assert controller.status().battery == 0.1
    assert ("battery", Severity.WARNING) in [(c.name, c.severity) for c in controller.checks(0)]
    rig.silent.add("body")
    rig.run(1)
    assert not controller.status().confirms(True)


@pytest.mark.parametrize(("silent", "cause"), [("sensor", "is stale"), ("reasoner", "is late")])
def test_a_late_reasoner_is_not_taken_for_a_stale_sensor(tmp_path, silent, cause):
    rig = Rig(tmp_path, Base()).arm()
    rig.silent.add(silent)
    rig.run(0.6)
    assert rig.controller.status().doing == f"paused: the {silent} {cause}"


@pytest.mark.parametrize(
    ("messages", "share"),
    [
        ([(0.0, 0.0, 0.0)], None),
        ([(NAN, NAN, NAN)], None),
        ([(-1.0, 2.0, math.inf)], None),
        ([(0.0, 2.0, 8.0)], 0.25),
        ([(0.4, 0.0, 0.0), (NAN, 0.0, 0.0)], 0.4),
        ([(1.02, 0.0, 0.0)], 1.0),
        ([(40.0, 0.0, 0.0), (1.0, 0.0, 0.0)], 0.01),
        ([(0.01, 0.0, 0.0), (0.0, 0.0, 0.0)], 0.0),
    ],
)
def test_a_charge_that_is_not_given_is_unknown_and_not_flat(messages, share):
    gauge = BatteryGauge()
    for message in messages:
        gauge.take(0.0, *message)
    assert gauge.share(1.0) == share
    assert gauge.share(3600.0) is None
