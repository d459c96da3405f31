"""A body and its software with nothing else around them."""

import math

import numpy as np
import pinocchio

from quadrille.agent.locomotion import Locomotion
from quadrille.agent.message_bus import MessageBus
from quadrille.body.model import load_model
from quadrille.component import RobotContext
from quadrille.geometry import Pose2
from quadrille.messages.body import Level, Sense
from quadrille.messages.travel import SAMPLE_TIME, TrajectoryCommand
from quadrille.motion.levels import make_mechanism
from quadrille.motion.mechanism import Intent
from quadrille.motion.velocity_limiter import VelocityLimiter
from quadrille.stage.kinematic_body import KinematicBody
from quadrille.world.scenario import RobotSpec, Site

FRAME = 0.04
START = Pose2(3.0, 2.0, 0.0)
FIX_NOISE = (0.02, 0.02, np.radians(1))


def true_feet(model, body):
    """In the map frame."""
    rotation = pinocchio.rpy.rpyToMatrix(*body.truth[3:])
    return model.kinematics.feet(body.angles) @ rotation.T + body.truth[:3]


class Legs:
    """A mechanism on a posed body, steered by twists."""

    def __init__(self, level, model="default", obstacles=(), start=START):
        self.model = load_model(model)
        site = Site(floor=(50, 50), obstacles=tuple(obstacles))
        self.body = KinematicBody(
            RobotSpec("ada", start, model), level, site, np.random.default_rng(0)
        )
        self.mechanism = make_mechanism(level, self.model, start)
        self.limiter = VelocityLimiter(3.0)

    def frames(self, twist, seconds, gait="trot"):
        for _ in range(round(seconds / FRAME)):
            self.mechanism.observe(0.0, self.body.sense())
            intent = Intent(self.limiter.limit(twist, FRAME), gait)
            actuation = self.mechanism.act(intent, FRAME)
            self.body.act(actuation, FRAME)
            yield actuation

    def run(self, twist, seconds, gait="trot"):
        return list(self.frames(twist, seconds, gait))

    @property
    def feet(self):
        return true_feet(self.model, self.body)


class Walker:
    """Locomotion on a posed body, with a noisy fix every 13 frames."""

    def __init__(self, level, seed=0, speed=None, model="default", obstacles=(), rules=None):
        self.spec, self.rules = RobotSpec("ada", START, model, speed=speed, level=level), rules
        self.rng, self.site = np.random.default_rng(seed), Site((50, 50), None, tuple(obstacles))
        self.body = KinematicBody(self.spec, level or Level.KINEMATIC, self.site, self.rng)
        self.frame, self.said = 0, []
        self.boot(1)

    def boot(self, boot):
        self.locomotion = Locomotion(
            RobotContext(self.spec, self.site, rules_dir=self.rules, boot=boot)
        )
        self.board = MessageBus([self.locomotion])

    @property
    def pose(self):
        return Pose2(self.body.truth.x, self.body.truth.y, self.body.truth.yaw)

    @property
    def feet(self):
        return true_feet(self.locomotion.model, self.body)

    def tell(self, message):
        return self.board.deliver(self.frame * FRAME, message)

    def obey(self, command, patience=4.0):
        """The seconds until that command has been reached."""
        self.tell(command)
        for frames in range(1, round(patience / FRAME)):
            if command in self.run(FRAME)[0][1].reached:
                return frames * FRAME
        return math.inf

    def run(self, seconds, **sensed):
        """For each frame, the true pose and the Estimate of it."""
        log = []
        for _ in range(round(seconds / FRAME)):
            noisy = self.frame % 13 == 0
            fix = Pose2(*self.rng.normal(self.pose, FIX_NOISE).tolist()) if noisy else None
            sense = Sense(odometry=self.body.sense().odometry, fix=fix, **sensed)
            actuation, estimate, *rest = self.tell(sense)
            self.actuation, self.estimate = actuation, estimate
            self.said += rest
            log.append((self.pose, estimate))
            self.body.act(actuation, FRAME)
            self.frame += 1
        return log


def circuit(seconds, speed=0.6, radius=4.0):
    """A course round a circle from START, from rest to rest."""
    times = np.arange(0, seconds + SAMPLE_TIME / 2, SAMPLE_TIME)
    turn = np.cumsum(np.minimum(speed, 0.7 * np.minimum(times, times[::-1]))) * SAMPLE_TIME / radius
    poses = np.c_[START.x + radius * np.sin(turn), START.y + radius * (1 - np.cos(turn)), turn]
    return TrajectoryCommand(1, poses, seconds)


def straight(seconds, speed, course=1, start=START):
    """A course along x, from rest to rest."""
    times = np.arange(0, seconds + SAMPLE_TIME / 2, SAMPLE_TIME)
    run = np.cumsum(np.minimum(speed, 0.7 * np.minimum(times, times[::-1]))) * SAMPLE_TIME
    return TrajectoryCommand(course, np.c_[start.x + run, 0 * run + start.y, 0 * run], seconds)
