"""Drives one DynamicMechanism in Gazebo with wanted twists, and keeps the truth."""

import numpy as np

from quadrille.body.model import load_model
from quadrille.geometry import Pose2, Twist2
from quadrille.limits import limits
from quadrille.motion.dynamic.mechanism import DynamicMechanism
from quadrille.motion.mechanism import Intent
from quadrille.world.scenario import RobotSpec

PERIOD = limits().rates.control
FRAME = limits().rates.frame
COLUMNS = "t x y z roll pitch yaw vx vy yaw_rate want_vx want_vy want_yaw_rate work odom_x odom_y"


class Trotter:
    def __init__(self, physics, at=(5.0, 5.0, 0.0), model="default", name="ada", seed=0):
        self.physics, self.model = physics, load_model(model)
        self.spec = RobotSpec(name, Pose2(*at), model)
        self.body = physics.add(self.spec, np.random.default_rng(seed))
        self.mechanism = DynamicMechanism(self.model, Pose2(*at))
        self.time, self.twist = 0.0, np.zeros(3)
        self.wishes = {}  # the Intent's other fields

    def control(self):
        odometry = self.mechanism.observe(self.time, self.body.sense())
        intent = Intent(Twist2(*self.twist.tolist()), **self.wishes)
        self.body.act(self.mechanism.act(intent, PERIOD), PERIOD)
        self.time += PERIOD
        return odometry

    def go(self, seconds, vx=0.0, vy=0.0, yaw_rate=0.0):
        """Changes twist once a frame, at the shared limits. Returns a record with COLUMNS."""
        rows, motion = [], limits().motion
        for _ in range(round(seconds / FRAME)):
            change = (vx, vy, yaw_rate) - self.twist
            change[:2] *= min(1, motion.acceleration * FRAME / (np.hypot(*change[:2]) + 1e-12))
            change[2] = np.clip(change[2], *np.array([-1, 1]) * motion.yaw_acceleration * FRAME)
            self.twist = self.twist + change
            for _ in range(round(FRAME / PERIOD)):
                truth = (self.time, *self.body.truth, *self.body.twist)
                believed = self.control().odom_from_trunk.position
                rows.append((*truth, *self.twist, self.body.report.work, *believed))
                self.physics.step(PERIOD)
        return np.rec.fromrecords(rows, names=COLUMNS.split())

    def cost_of_transport(self, record):
        distance = np.hypot(record.x[-1] - record.x[0], record.y[-1] - record.y[0])
        return (record.work[-1] - record.work[0]) / (self.model.mass * 9.81 * distance)


def velocity_error(record):
    """RMS, in the plane, at every control step."""
    return np.sqrt(np.mean((record.vx - record.want_vx) ** 2 + (record.vy - record.want_vy) ** 2))


def tilt(record):
    return np.hypot(record.roll, record.pitch).max()
