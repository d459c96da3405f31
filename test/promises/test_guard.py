"""The guard's argument, tried directly: whatever the radio does, held claims stay apart."""

import itertools
import math
import random

import numpy as np
import pytest
import shapely

from quadrille.agent.traffic.neighbours import Neighbours
from quadrille.agent.traffic.peer_table import OwnState
from quadrille.geometry import Footprint, Pose2
from quadrille.messages.traffic import Activity, Beacon, Echo
from quadrille.navigation.guard import Guard
from quadrille.navigation.trajectory import Trajectory
from support.runs import FOOTPRINT, rectangles

GAP, TOLERANCE = 0.15, 0.04
NOW = 0.0  # no time passes, so no peer is ever given up for lost, and a delay has no bound


def line(start, end):
    """With a turn on the spot first."""
    heading = math.atan2(end[1] - start[1], end[0] - start[0])
    turn = np.linspace(start, (*start[:2], heading), 12)
    return np.vstack([turn, np.linspace(turn[-1], (*end, heading), 40)[1:]])


class Claimant:
    def __init__(self, name, start, end):
        self.me = OwnState(name, 1, Footprint(*FOOTPRINT), TOLERANCE, 2.0, start[:2], end)
        self.neighbours, self.poses = Neighbours(self.me), line(start, end)
        self.guard = Guard(self.me.footprint, Trajectory(self.poses), 0)
        self.row = self.sequence = 0

    def beacon(self):
        me, self.sequence = self.me, self.sequence + 1
        claim, held = self.guard.announce(self.sequence, self.row)
        heard = self.neighbours.peers.values()
        return Beacon(
            *(me.name, 1, self.sequence, Pose2(*self.poses[self.row]), me.footprint, TOLERANCE),
            *(me.speed, Activity.WORKING, me.goal, claim, held, np.zeros((1, 3)), False),
            echoes=tuple(Echo(peer.name, 1, peer.beacon.sequence) for peer in heard),
        )

    def ask(self, rows):
        target = min(self.row + rows, len(self.poses) - 1)
        self.guard.extend(target, self.neighbours.rivals(NOW, 10.0))

    def walk(self, rows):
        self.row = min(self.row + rows, self.guard.held)
        self.me.position = tuple(self.poses[self.row, :2])
        self.neighbours.review(NOW)

    def turn_off(self, row, end):
        self.poses = np.vstack([self.poses[:row], line(self.poses[row], end)])
        self.guard.splice(Trajectory(self.poses), row)

    def held(self):
        return shapely.GeometryCollection(
            list(rectangles(*self.poses[self.row : self.guard.held + 1].T))
        )


def least_gap_and_walk(seed):
    chance = random.Random(seed)
    loss, repeats = chance.uniform(0, 0.6), chance.uniform(0, 0.4)
    count = chance.randint(2, 4)
    places = [
        1.6 * np.exp(1j * math.tau * (i + chance.uniform(0, 0.3)) / count) for i in range(count)
    ]
    robots = [
        Claimant(f"r{i}", (at.real, at.imag, chance.uniform(-3, 3)), (-at.real, -at.imag))
        for i, at in enumerate(places)
    ]
    for speaker, listener in itertools.permutations(robots, 2):
        listener.neighbours.hear(NOW, speaker.beacon())
    air, least, walked = [], math.inf, 0
    for _ in range(700):
        robot, action, before = chance.choice(robots), chance.random(), None
        if action < 0.25:
            beacon = robot.beacon()
            air += [(to, beacon) for to in robots if to is not robot and chance.random() > loss]
        elif action < 0.65 and air:
            index = chance.randrange(len(air))  # any of those on the air, however old
            to, beacon = air[index] if chance.random() < repeats else air.pop(index)
            to.neighbours.hear(NOW, beacon)
        elif action < 0.9:
            before = robot.guard.held
            robot.ask(chance.randint(1, 45))
        elif action < 0.98:
            walked -= robot.row
            robot.walk(chance.randint(1, 8))
            walked += robot.row
        else:
            end = (chance.uniform(-2, 2), chance.uniform(-2, 2))
            robot.turn_off(chance.randint(robot.row, max(robot.guard.wanted, robot.row)), end)
        if before is not None and robot.guard.held > before:
            others = (other.held() for other in robots if other is not robot)
            least = min(least, *(shapely.distance(robot.held(), other) for other in others))
    return least, walked


@pytest.mark.parametrize("seeds", [range(first, first + 50) for first in (0, 50, 100)], ids=str)
def test_held_claims_never_overlap_under_any_loss_delay_and_reordering(seeds):
    gaps, walks = zip(*map(least_gap_and_walk, seeds), strict=True)
    assert GAP + 2 * TOLERANCE - 1e-6 <= min(gaps) < 0.3
    assert np.median(walks) > 30


def test_they_would_overlap_without_the_echoes(monkeypatch):
    monkeypatch.setattr(Neighbours, "acknowledged", lambda *_: 10**9)
    assert min(least_gap_and_walk(seed)[0] for seed in range(20)) == 0
