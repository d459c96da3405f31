"""What the verbs for a foot do to it, from the simulated body's joints and pose."""

import numpy as np
from scipy.spatial.transform import Rotation

from quadrille.body.model import load_model
from support.orders import thing
from support.runs import open_run, order, robot, write_scenario

TABLE = thing("table", "table", [0.5, 0.4, 0.15], at=[2.4, 2])


def front_feet(tmp_path, text):
    """(frames, 2, 3): the left and the right one, in the map frame."""
    robots, orders = [robot("ada", 1.2, 2)], [order("ada", text)]
    scenario = write_scenario(tmp_path, robots, orders, floor=[4, 4], objects=[TABLE])
    feet, kinematics = [], load_model("default").kinematics
    with open_run(scenario) as live:
        while not live.finished:
            live.step()
            body = live.stage.bodies["ada"]
            turned = Rotation.from_euler("xyz", body.truth[3:])
            feet.append(turned.apply(kinematics.feet(np.array(body.angles))[:2]) + body.truth[:3])
        assert [record.status for record in live.result().orders] == ["done"], live.result()
    return np.array(feet)


def touches(feet):
    """How many times either foot comes to the table."""
    gaps = np.linalg.norm(np.maximum(abs(feet - (2.4, 2, 0.075)) - (0.25, 0.2, 0.075), 0), axis=-1)
    near = gaps.min(axis=1) < load_model("default").legs[0].foot_radius + 0.015
    return np.count_nonzero(np.diff(near.astype(int)) == 1)


def test_a_wave_swings_the_foot_that_is_named(tmp_path):
    left, right = front_feet(tmp_path, "wave your left hand").transpose(1, 0, 2)
    aloft = left[left[:, 2] > 0.1]
    assert np.ptp(aloft[:, 1]) > 0.04
    assert right[:, 2].max() < 0.05


def test_a_reach_touches_the_face_that_is_named(tmp_path):
    feet = front_feet(tmp_path, "reach for the top of the table").reshape(-1, 3)
    over = feet[(abs(feet[:, :2] - (2.4, 2)) < (0.25, 0.2)).all(axis=1)]
    assert abs(over[:, 2].min() - 0.15 - load_model("default").legs[0].foot_radius) < 0.012


def test_a_knock_touches_as_often_as_it_is_told(tmp_path):
    assert touches(front_feet(tmp_path, "knock on the table three times")) == 3


def test_a_foot_is_moved_by_the_amount_given(tmp_path):
    right = front_feet(tmp_path, "move the right foot 12 cm up")[:, 1, 2]
    assert abs(right.max() - right[0] - 0.12) < 0.03
