"""Feeling the ground: the feet's forces, and what the reflexes gain a blind robot."""

import numpy as np
import pytest

from quadrille.bench.contact import ICE, SITE, STEP_DOWN, STEP_UP, cross
from quadrille.stage.gazebo.physics import Physics
from support.trotting import Trotter

pytestmark = pytest.mark.gazebo


@pytest.fixture(scope="module")
def physics():
    with Physics(SITE, 0) as physics:
        yield physics


def test_a_blind_robot_takes_a_step_up_that_stops_a_numb_one(physics):
    assert cross(physics, STEP_UP, 0)[0]
    assert not cross(physics, STEP_UP, 0, feeling=False)[0]


@pytest.mark.parametrize("course", [STEP_DOWN, ICE], ids=["step down", "ice"])
def test_it_rolls_less_than_a_numb_one(physics, course):
    (passed, roll), (_, numb_roll) = (cross(physics, course, 0, feels) for feels in (True, False))
    assert passed
    assert roll < 0.8 * numb_roll


def test_the_feet_feel_the_robots_weight_and_the_friction_of_ice_but_not_of_the_floor(physics):
    ada = Trotter(physics, at=(2.0, 12.0, 0.0))
    contacts = ada.mechanism._state.contacts
    ada.go(0.4)
    assert contacts.forces.sum(axis=0) == pytest.approx([0, 0, 9.81], abs=0.6)
    assert np.all(contacts.touching)
    ada.go(1.6, vx=1.5)
    assert contacts.friction > 0.9
    ada.go(1.0, vx=1.5)
    ada.body.push((0, 8, 0))
    ada.go(0.6, vx=1.5)
    assert 0.08 <= contacts.friction < 0.3  # it has begun to rise again since the last slip
    physics.remove(ada.body)
