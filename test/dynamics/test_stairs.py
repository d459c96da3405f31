"""Stairs, a steep ramp and a hard shove through the whole stack, judged by Gazebo's truth."""

import math

import numpy as np
import pinocchio
import pytest

from quadrille.bench import stairs
from quadrille.bench.physical import ROBOT, run_outing
from quadrille.body.model import load_model
from quadrille.geometry import Pose2
from quadrille.motion.ground import SiteGround
from quadrille.motion.ground_preview import going_along
from quadrille.stage.observer import Observer
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import Terrain

GO2 = load_model("go2")


class Shins(Observer):
    """Keeps each frame's feet (4, 3) and knees (4, 3)."""

    def __init__(self):
        self.rows, self._data = [], GO2.pinocchio.createData()
        self._knees = [GO2.pinocchio.getJointId(leg.joints[2]) for leg in GO2.legs]

    def on_frame(self, run):
        state, self.world = run.stage.bodies[ROBOT].report.state, run.scenario.world
        pose = GO2.configuration(state.joint_position)
        pose[:3], pose[3:7] = state.position, state.orientation
        pinocchio.forwardKinematics(GO2.pinocchio, self._data, pose)
        knees = [self._data.oMi[knee].translation.copy() for knee in self._knees]
        feet = GO2.kinematics.feet(state.joint_position) @ self._data.oMi[1].rotation.T
        self.rows.append((state.position + feet, knees))


@pytest.mark.gazebo
def test_it_climbs_stops_on_the_flight_goes_on_and_backs_down_with_its_shins_clear():
    course, shins = stairs.flight(0, steps=4, model="go2"), Shins()
    up, down = course.content["orders"]
    pause = [{"robot": ROBOT, "do": do, "time": time} for do, time in (("stop", 6), ("resume", 9))]
    orders = [up, *pause, {**up, "time": 9.2}, down]
    outing = run_outing({**course.content, "orders": orders}, 0, shins)
    time, x, _, z, roll, pitch = outing.rows.T[:6]
    stopped = (time > 8) & (time < 9)
    assert pitch[stopped].max() < -0.4 and np.ptp(x[stopped]) < 0.01
    assert z.max() > course.summit + 0.25 and math.dist(outing.rows[-1, 1:3], course.goal) < 0.1
    assert np.abs(roll).max() < 0.25

    ground, (feet, knees) = Terrain(shins.world), np.array(shins.rows).swapaxes(0, 1)
    for share in np.linspace(0.45, 1, 5):  # nearer the foot, a shin may graze the tread as it lands
        shin = feet + share * (knees - feet)
        assert (shin[..., 2] - ground.height(shin[..., :2])).min() > 0.02
    down = feet[feet[..., 2] - ground.height(feet[..., :2]) < GO2.legs[0].foot_radius + 0.002]
    along = Pose2(*stairs.FOOT, stairs.SKEW).inverse().apply(down[:, :2])[:, 0]
    assert np.abs(along[:, None] - stairs.TREAD * np.arange(4)).min() > 0.03


@pytest.mark.gazebo
@pytest.mark.parametrize(("course", "seed"), [(stairs.ramp, 3), (stairs.shove, 3)])
def test_it_crosses_a_steep_ramp_and_takes_a_hard_shove(course, seed):
    assert course(seed).passed(seed)


def test_a_steep_ramp_is_a_slope_and_not_rough_ground():
    ramp = Obstacle("ramp", Shape.RAMP, (2, 2, 2 * math.tan(stairs.SLOPE)), Pose2(2, 1))
    track = np.arange(0.5, 2.5, 0.06) + 1j
    going = going_along(SiteGround(Site(floor=(4, 2), obstacles=(ramp,))), [track.tolist()])
    assert going.terrain == "slope"
    assert going.slope == pytest.approx(math.tan(stairs.SLOPE))
