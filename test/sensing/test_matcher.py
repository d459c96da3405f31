import math
import random

import pytest

from quadrille.world.objects import BOARD, Kind, Thing
from support.depth import Studio

SHAPES = {
    "wrench": (Kind.TOOL, (0.14, 0.03, 0.03)),
    "block": (Kind.BLOCK, (0.05, 0.05, 0.05)),
    "ball": (Kind.BALL, (0.07, 0.07, 0.07)),
    "screw": (Kind.SCREW, (0.05, 0.012, 0.012)),
}
PLACES = ("floor", "box", "table", "tray", "stack", "corner")
X, Y = 3.0, 3.0


def layout(place, shape, seed, present=True):
    """A studio with the object, or with something of another size in its stead."""
    rng, (kind, size) = random.Random(seed), SHAPES[shape]
    yaw, things, peers, base, spread = rng.uniform(-3, 3), [], [], 0.0, 0.05
    if place == "corner":  # almost touching the box's far side
        things, base, spread = (
            [Thing("box", Kind.BOX, (0.4, 0.3, 0.1), 1, (X - 0.185 + size[1] / 2, Y, 0.05))],
            BOARD,
            0.0,
        )
    elif place == "box":
        things, base = [Thing("box", Kind.BOX, (0.4, 0.3, 0.1), 1, (X, Y, 0.05), yaw)], BOARD
    elif place == "table":
        things, base = [Thing("table", Kind.TABLE, (0.6, 0.4, 0.2), 1, (X, Y, 0.1), yaw)], 0.2
    elif place == "stack":
        things, base, spread = (
            [Thing("under", Kind.BLOCK, (0.2, 0.16, 0.08), 1, (X, Y, 0.04), yaw)],
            0.08,
            0.01,
        )
    elif place == "tray":
        model = Studio((1, 1, 0)).model
        peers, spread = [(X, Y, math.pi / 2)], 0.02
        base = model.standing_height + model.links.poses(model.standing_pose)["tray"][2, 3]
    centre = (X + rng.uniform(0, spread), Y + rng.uniform(-spread, spread), base + size[2] / 2)
    sought = Thing("sought", kind, size, 0.1, centre, rng.uniform(-3, 3) if spread else math.pi / 2)
    if present:
        things.append(sought)
    elif seed % 2:
        things.append(Thing("other", Kind.BLOCK, (0.1, 0.09, 0.1), 0.1, (X, Y, base + 0.05), yaw))
    near = (
        centre[0] + rng.uniform(-0.08, 0.08),
        centre[1] + rng.uniform(-0.08, 0.08),
        centre[2] + rng.uniform(-0.02, 0.02),
    )
    studio = Studio(
        (X - (0.58 if place == "box" else 0.8), Y, rng.uniform(-0.1, 0.1)),
        things=things,
        peers=peers,
        seed=seed,
    )
    return studio, sought, near


def errors(sighting, thing):
    """Of position and of yaw, up to the shape's symmetry."""
    x, y, yaw = sighting.map_from_object
    period = math.pi / (1 + (thing.size[0] == thing.size[1]))
    turn = 0.0 if thing.kind is Kind.BALL else abs(math.remainder(yaw - thing.yaw, period))
    return math.dist((x, y, sighting.z), thing.centre), turn


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("shape", ["wrench", "block", "ball"])
def test_it_finds_the_pose(place, shape):
    studio, thing, near = layout(place, shape, 0)
    sighting = studio.find(thing.kind, thing.size, near)
    assert sighting.map_from_object is not None, sighting.reason
    distance, turn = errors(sighting, thing)
    assert distance < 0.006 and turn < 0.12


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("seed", [0, 1])
def test_it_takes_nothing_else_for_the_object(place, seed):
    for shape in ("wrench", "block"):
        studio, thing, near = layout(place, shape, seed, present=False)
        assert studio.find(thing.kind, thing.size, near).map_from_object is None


def test_it_tells_an_empty_place_from_a_hidden_one():
    for height, hidden in ((0.05, False), (0.3, True)):
        box = Thing("box", Kind.BOX, (0.4, 0.4, height), 1, (X, Y, height / 2))
        sighting = Studio((X - 0.65, Y, 0), things=[box]).find("block", (0.05,) * 3, (X, Y, 0.035))
        assert sighting.map_from_object is None and sighting.hidden is hidden


def test_of_two_alike_it_takes_the_nearer_to_the_place_given():
    twins = [Thing("b", Kind.BLOCK, (0.05,) * 3, 1, (X, Y + y, 0.025)) for y in (-0.08, 0.08)]
    for twin in twins:
        sighting = Studio((X - 0.8, Y, 0), things=twins).find("block", twin.size, twin.centre)
        assert errors(sighting, twin)[0] < 0.006
