"""People for the random traffic cases, and the check that no robot closed on one.

A simulated person never gives way or turns back, so one who walks into a dead end shuts in any
robot that is there, whatever it does. So they all end in a lobby, which is open to the robots too.
"""

from __future__ import annotations

import random
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import shapely

from quadrille.api import Outcome, outline
from quadrille.bench.central import Cell, Graph, distances
from quadrille.geometry import Point
from quadrille.world.people import RADIUS

SPACE = 0.25  # m
CLOSING = 0.1  # m/s
HALTED = 0.2  # m from a dead robot, within which a person has stopped for it
LOBBY = 3  # cells along each side


def lobby(cells: Sequence[Cell], size: Cell) -> tuple[list[Cell], list[Cell]]:
    """The cells of a room east of a map and of the passage to it, and its two far corners."""
    (x, y), west = max(cells), size[0] + 1
    south = min(max(y - 1, 0), size[1] - LOBBY)
    room = [(west + dx, south + dy) for dx in range(LOBBY) for dy in range(LOBBY)]
    return [*((column, y) for column in range(x + 1, west)), *room], [room[-1], room[-LOBBY]]


def walks(
    rng: random.Random, graph: Graph, free: Collection[Cell], ends: Sequence[Cell], errands: bool
) -> Iterator[list[Cell]]:
    """For each end, the shortest way from a free cell; with `errands`, by way of a second."""
    for end in ends:
        way, errand = [rng.choice(sorted(free))], rng.choice(sorted(free))
        for stop in (errand, end) if errands else (end,):
            to_go = distances(graph, stop)
            while way[-1] != stop:
                way.append(min(graph[way[-1]], key=to_go.__getitem__))
        yield way


def resting_places(trial: Outcome, dead: Collection[str]) -> Iterator[Point]:
    """Where each person stays for good: at the end of their path, or against a dead robot.

    One whom a live robot holds up is not counted there, since the robot could have kept clear.
    """
    bodies = [outline(trial.tracks[name][-1:], trial.footprint(name))[0] for name in dead]
    for person in trial.scenario.people:
        x, y, _ = trial.people[person.name][-1].tolist()
        halted = any(body.distance(shapely.Point(x, y)) < RADIUS + HALTED for body in bodies)
        yield (x, y) if halted else person.points[-1]


def closed_on_someone(trial: Outcome) -> bool:
    """Whether a robot moved toward a person who was within their personal space of it."""
    for robot, own in trial.tracks.items():
        velocity = np.diff(own[:, :2] @ (1, 1j)) / np.diff(trial.times)
        for theirs in trial.people.values():
            toward = ((theirs - own)[:-1, :2]) @ (1, 1j)
            closing = np.flatnonzero((velocity * toward.conj()).real > CLOSING * np.abs(toward))
            footprints = outline(own[closing], trial.footprint(robot))
            gaps = shapely.distance(footprints, shapely.points(theirs[closing, :2])) - RADIUS
            if (gaps < SPACE).any():
                return True
    return False
