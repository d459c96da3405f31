import pytest

from quadrille.geometry import Pose2
from quadrille.stage.gazebo.physics import Physics
from quadrille.world.scenario import Obstacle, Shape, Site
from support.trotting import PERIOD

RAMP = Obstacle("ramp", Shape.RAMP, (3, 3, 0.8), Pose2(25, 3))


@pytest.fixture(scope="module")
def shared_arena():
    with Physics(Site(floor=(30.0, 20.0), obstacles=(RAMP,)), 0) as physics:
        yield physics


@pytest.fixture
def arena(shared_arena):
    yield shared_arena
    for body in list(shared_arena.bodies):
        shared_arena.remove(body)
    shared_arena.step(PERIOD)
