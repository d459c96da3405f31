"""What a robot gains by feeling the ground: blind, with and without its joints' torques."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from quadrille.bench.figure import Figure
from quadrille.bench.physical import ROBOT, require_gazebo
from quadrille.body.model import load_model
from quadrille.geometry import Pose2, Twist2
from quadrille.limits import limits
from quadrille.motion.dynamic.mechanism import DynamicMechanism
from quadrille.motion.mechanism import Intent
from quadrille.stage.gazebo.physics import Physics
from quadrille.world.scenario import Obstacle, RobotSpec, Shape, Site

SUMMARY = "A blind Go2 up and down a step and on ice, feeling the ground and not"

SEEDS, PASS_SHARE, MODEL = 10, 0.9, "go2"
STRIDE = 0.3  # m over which the seeds' starts are spread, so that they meet an edge at any phase
SITE = Site(
    floor=(24.0, 16.0),
    obstacles=(
        Obstacle("low", Shape.PLATFORM, (4.0, 3.0, 0.12), Pose2(6.0, 2.0)),
        Obstacle("high", Shape.PLATFORM, (4.0, 3.0, 0.2), Pose2(6.0, 6.0)),
        Obstacle("ice", Shape.PLATFORM, (18.0, 7.0, 0.002), Pose2(13.0, 12.0), friction=0.1),
    ),
)


class Course(NamedTuple):
    """A trot along +x, which passes if the robot gets beyond `finish` and never falls."""

    what: str
    start: Pose2
    speed: float
    seconds: float
    finish: float
    shove: float = 0.0  # N s from the side, two thirds of the way through


STEP_UP = Course("a step of 12 cm up", Pose2(3.3, 2.0), 0.6, 3.8, 4.5)
STEP_DOWN = Course("a step of 20 cm down", Pose2(7.3, 6.0), 0.6, 3.8, 8.5)
ICE = Course("a shove of 12 N s at friction 0.1", Pose2(3.3, 11.0), 1.5, 4.8, 7.0, 12.0)


def cross(physics: Physics, course: Course, seed: int, feeling: bool = True) -> tuple[bool, float]:
    """Whether it passed, and its greatest roll. The mechanism alone runs, with no depth sensor."""
    start = course.start._replace(x=course.start.x - STRIDE * seed / SEEDS)
    body = physics.add(RobotSpec(ROBOT, start, MODEL), np.random.default_rng(seed))
    mechanism, period = DynamicMechanism(load_model(MODEL), start), limits().rates.control
    steps, roll = round(course.seconds / period), 0.0
    for step in range(steps):
        sense = body.sense()
        if not feeling and sense.joints is not None:
            sense = replace(sense, joints=replace(sense.joints, effort=np.zeros(12)))
        mechanism.observe(step * period, sense)
        if mechanism.fallen:
            break
        speed = min(step * period * limits().motion.acceleration, course.speed)
        body.act(mechanism.act(Intent(Twist2(speed, 0.0, 0.0)), period), period)
        if step == 2 * steps // 3 + 5 * seed:
            body.push((0.0, course.shove, 0.0))
        physics.step(period)
        roll = max(roll, abs(body.truth.roll))
    passed = body.truth.x > course.finish and not mechanism.fallen
    physics.remove(body)
    physics.step(period)
    return passed, roll


def measure(quick: bool) -> Iterator[Figure]:
    require_gazebo()
    seeds = range(0, SEEDS, SEEDS // 2 if quick else 1)
    with Physics(SITE, 0) as physics:
        for course in (STEP_UP, STEP_DOWN, ICE):
            for feeling in (True, False):
                runs = [cross(physics, course, seed, feeling) for seed in seeds]
                passes, rolls = zip(*runs, strict=True)
                yield Figure(
                    f"{course.what}, {'feeling' if feeling else 'numb'}: runs passed",
                    sum(passes),
                    f"of {len(seeds)}",
                    at_least=PASS_SHARE * len(seeds) if feeling else None,
                    note=f"greatest roll, at the median: {np.median(rolls):.2f} rad",
                )
