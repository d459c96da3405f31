"""Gazebo worlds as a scenario's ground."""

import contextlib
import json
import math

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from quadrille import api
from quadrille.errors import InputError
from quadrille.world.sdf_world import read_sdf_world
from support.runs import SHARED, needs_shared, rectangles

BOX = "<box><size>2 1 0.5</size></box>"


def model(name, shape, pose="0 0 0.25 0 0 0", link_pose="", inner=""):
    collision = f"<collision name='c'><geometry>{shape}</geometry></collision>"
    link = f"<link name='l'><pose>{link_pose}</pose>{collision}</link>"
    return f"<model name='{name}'><pose>{pose}</pose>{link}{inner}</model>"


def world(folder, *parts):
    path = folder / "my wörld.sdf"
    path.write_text(
        f"<?xml version='1.0'?><sdf version='1.9'><world name='w'>{''.join(parts)}</world></sdf>"
    )
    return path


def ground(obstacles):
    return shapely.union_all([rectangles(*o.at, o.size[:2])[0] for o in obstacles])


def scenario(folder, path, start, goal, **more):
    robots = [{"name": "ada", "at": start}]
    content = {
        "world": str(path),
        "robots": robots,
        "orders": [{"robot": "ada", "do": f"go to {goal}"}],
    }
    (folder / "site.json").write_text(json.dumps(content | more))
    return api.load_scenario(folder / "site.json")


def test_poses_of_models_links_and_inner_models_compose(tmp_path):
    inner = model("inner", BOX, "0 4 0 0 0 0")
    outer = model("outer", BOX, f"-5 0 0.25 0 0 {math.pi / 2}", "1 0 0 0 0 0", inner)
    first, second = read_sdf_world(world(tmp_path, outer))
    assert ground([first]).bounds == pytest.approx((-5.5, 0, -4.5, 2))
    assert ground([second]).bounds == pytest.approx((-9.5, -1, -8.5, 1))
    assert first.size[2] == pytest.approx(0.5)


def test_a_saved_state_moves_a_model(tmp_path):
    state = "<state world_name='w'><model name='crate'><pose>3 3 0.25 0 0 0</pose></model></state>"
    (crate,) = read_sdf_world(world(tmp_path, model("crate", BOX), state))
    assert crate.at.position == pytest.approx((3, 3))


def test_a_cylinder_is_held_closely(tmp_path):
    drum = "<cylinder><radius>1</radius><length>0.5</length></cylinder>"
    outline, disc = (
        ground(read_sdf_world(world(tmp_path, model("drum", drum)))),
        shapely.Point(0, 0).buffer(0.999),
    )
    assert outline.contains(disc)
    assert outline.area < 1.06 * math.pi


def test_a_beam_overhead_and_the_floor_are_no_obstacles(tmp_path):
    plane = model("ground", "<plane><normal>0 0 1</normal></plane>", "0 0 0 0 0 0")
    sun = "<include><uri>model://sun</uri></include>"
    assert read_sdf_world(world(tmp_path, plane, sun, model("beam", BOX, "0 0 3 0 0 0"))) == ()


def test_what_cannot_be_read_is_named_until_it_is_skipped(tmp_path):
    shelf = "<include><uri>model://shelf</uri><name>shelf_1</name></include>"
    path = world(
        tmp_path, model("statue", "<mesh><uri>a.dae</uri></mesh>"), shelf, model("crate", BOX)
    )
    with pytest.raises(InputError, match=r'"statue" \(a <mesh>\), "shelf_1" \(an <include>\)'):
        scenario(tmp_path, path, [-4, 0], (4, 0))
    loaded = scenario(tmp_path, path, [-4, 0], (4, 0), world_skips=["statue", "shelf_1"])
    assert [obstacle.name for obstacle in loaded.world.obstacles] == ["crate"]


def test_entities_are_refused(tmp_path):
    path = tmp_path / "bomb.sdf"
    path.write_text('<!DOCTYPE sdf [<!ENTITY a "aaaa">]><sdf><world>&a;</world></sdf>')
    with pytest.raises(InputError, match="entities"):
        read_sdf_world(path)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.integers(0, 400),
    st.integers(0, 6),
    st.sampled_from(["", "nan", "<", " 0 ", "-", "1e400", "'"]),
)
def test_a_damaged_world_is_read_or_refused(tmp_path_factory, at, cut, insert):
    path = world(
        tmp_path_factory.getbasetemp(),
        model("crate", BOX),
        model("ball", "<sphere><radius>1</radius></sphere>"),
    )
    text = path.read_text()
    path.write_text(text[:at] + insert + text[at + cut :])
    with contextlib.suppress(InputError):
        assert all(math.isfinite(sum(o.size) + sum(o.at)) for o in read_sdf_world(path))


@needs_shared
@pytest.mark.parametrize(
    ("name", "start", "goal"),
    [("gz_shapes.sdf", [-3, 0.2], (3, 0.2)), ("barn_world_0.world", [-2.25, 3, 1.57], (-2.25, 13))],
)
def test_a_robot_crosses_a_public_world(tmp_path, name, start, goal):
    loaded = scenario(tmp_path, SHARED / "maps" / "sdf" / name, start, goal)
    outcome = api.run(loaded, level="keyframe")
    assert outcome.ok, outcome.orders
    assert (
        shapely.distance(rectangles(*outcome.tracks["ada"].T), ground(loaded.world.obstacles)).min()
        > 0
    )
