"""Gazebo worlds as a scenario's ground."""

import contextlib
import importlib
import json
import math

import numpy as np
import pytest
import shapely
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from quadrille import api
from quadrille.cli.commands.check import CHECKERS
from quadrille.errors import InputError
from quadrille.world import site_loading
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
    lost = r'"shelf_1" \(model://shelf was not found\), "statue" \(a.dae was not found\)'
    with pytest.raises(InputError, match=lost):
        scenario(tmp_path, path, [-4, 0], (4, 0))
    loaded = scenario(tmp_path, path, [-4, 0], (4, 0), world_skips=["statue", "shelf_1"])
    assert [obstacle.name for obstacle in loaded.world.obstacles] == ["crate"]


def stock(folder, name, text):
    (home := folder / "models" / name).mkdir(parents=True)
    (home / "model.config").write_text(
        f"<model><name>{name}</name><sdf version='1.9'>m.sdf</sdf></model>"
    )
    (home / "m.sdf").write_text(f"<sdf version='1.9'>{text}</sdf>")
    return home


def include(name, more=""):
    return f"<include><uri>model://{name}</uri>{more}</include>"


def test_includes_and_frames_are_placed_as_sdformat_places_them(tmp_path, monkeypatch):
    sdformat = pytest.importorskip("sdformat14")
    foot = "<frame name='foot'><pose>-1 0.5 -0.25 0 0 0.3</pose></frame>"
    stock(tmp_path, "crate", model("crate", BOX, "9 9 0.25 0 0 0", "0.2 0 0 0 0 0.1", foot))
    by_frame = "<name>b</name><pose relative_to='a::foot'>0 5 0.25 0 0 1</pose>"
    both = include("crate", "<name>a</name>") + include("crate", by_frame)
    stock(tmp_path, "pair", f"<model name='pair'>{both}</model>")
    path = world(
        tmp_path,
        "<frame name='dock'><pose degrees='true'>-20 3 0 0 0 40</pose></frame>",
        "<frame name='bay' attached_to='dock'><pose>2 0 0 0 0 0</pose></frame>",
        include("crate"),
        include("pair", "<pose relative_to='bay'>1 2 0 0 0 -0.4</pose>"),
        include(
            "crate",
            "<name>c</name><placement_frame>foot</placement_frame><pose>4 -6 0 0 0 2</pose>",
        ),
    )
    monkeypatch.setenv("SDF_PATH", str(tmp_path / "models"))
    (root := sdformat.Root()).load(str(path))

    def boxes(parent, world_from_parent=None):
        for each in map(parent.model_by_index, range(parent.model_count())):
            pose = each.semantic_pose().resolve()
            pose = pose if world_from_parent is None else world_from_parent * pose
            for link in map(each.link_by_index, range(each.link_count())):
                at = pose * link.semantic_pose().resolve()
                yield rectangles(at.x(), at.y(), at.yaw(), (2, 1))[0]
            yield from boxes(each, pose)

    importlib.import_module("gz.math7")
    theirs = shapely.union_all(list(boxes(root.world_by_index(0))))
    assert theirs.area == pytest.approx(8)
    assert ground(read_sdf_world(path)).symmetric_difference(theirs).area < 1e-6


def test_an_inner_model_is_skipped_alone(tmp_path):
    path = world(tmp_path, model("house", BOX, inner=model("bin", "<heightmap/>")))
    with pytest.raises(InputError, match='"house::bin"'):
        read_sdf_world(path)
    for name in ("bin", "house::bin"):
        assert [each.name for each in read_sdf_world(path, [name])] == ["house"]


def test_a_model_that_includes_itself_is_refused(tmp_path):
    stock(tmp_path, "loop", f"<model name='loop'>{include('loop')}</model>")
    with pytest.raises(InputError, match="nested too deeply"):
        read_sdf_world(world(tmp_path, include("loop")))


def test_what_gazebo_has_fetched_from_fuel_is_found(tmp_path, monkeypatch):
    monkeypatch.setenv("GZ_FUEL_CACHE_PATH", str(tmp_path / "fuel"))
    for version, x in (("9", 1), ("10", 2)):
        (home := tmp_path / "fuel/fuel.example/owner/models/big crate" / version).mkdir(
            parents=True
        )
        (home / "model.sdf").write_text(f"<sdf>{model('crate', BOX, f'{x} 0 0.25 0 0 0')}</sdf>")
    fetched = "<include><uri>https://fuel.example/1.0/Owner/models/Big Crate</uri></include>"
    (crate,) = read_sdf_world(world(tmp_path, fetched))
    assert crate.at.x == pytest.approx(2)


def test_a_saved_state_scales_a_model(tmp_path):
    state = "<state><model name='crate'><scale>0.5 3 1</scale></model></state>"
    outline = ground(read_sdf_world(world(tmp_path, model("crate", BOX), state)))
    assert outline.bounds == pytest.approx((-0.5, -1.5, 0.5, 1.5))


@pytest.mark.parametrize("suffix", ["stl", "obj", "dae", "glb"])
def test_a_room_in_one_mesh_keeps_its_door_and_a_robot_walks_through(tmp_path, suffix):
    parts = [
        [(0, 0, -5), (600, 400, 1)],  # the floor, in centimetres
        [(0, 0, 250), (600, 400, 260)],
        [(0, 0, 0), (600, 10, 250)],
        [(0, 390, 0), (600, 400, 250)],
        [(0, 0, 0), (10, 400, 250)],
        [(590, 0, 0), (600, 100, 250)],
        [(590, 250, 0), (600, 400, 250)],
        [(590, 100, 200), (600, 250, 250)],  # the lintel
        [(100, 300, 0), (200, 390, 10)],
    ]
    room = trimesh.util.concatenate([trimesh.creation.box(bounds=each) for each in parts])
    mesh = f"<mesh><uri>model://room/r.{suffix}</uri><scale>0.01 0.01 0.01</scale></mesh>"
    room.export(stock(tmp_path, "room", model("room", mesh, "0 0 0 0 0 0")) / f"r.{suffix}")
    path = world(tmp_path, include("room", "<pose>0 0 0 0 0 0.3</pose>"))
    obstacles = read_sdf_world(path)
    walls = ground([each for each in obstacles if each.is_wall])
    plan = [shapely.box(*np.divide((*low[:2], *high[:2]), 100)) for low, high in parts[2:7]]
    drawn = shapely.affinity.rotate(shapely.union_all(plan), 0.3, (0, 0), use_radians=True)
    assert walls.buffer(1e-6).covers(drawn)
    assert drawn.buffer(0.1).covers(walls)
    assert [each.size[2] for each in obstacles if not each.is_wall] == [pytest.approx(0.1)]
    assert len(obstacles) < 15
    assert api.run(scenario(tmp_path, path, [1, 1.5], (8, 6)), level="keyframe").ok


def test_a_collada_mesh_keeps_its_unit_and_a_damaged_one_is_named(tmp_path):
    text = trimesh.creation.box((100, 50, 40)).export(file_type="dae").decode()
    inches = text.replace("<up_axis>", '<unit name="inch" meter="0.0254"/><up_axis>')
    (tmp_path / "a.dae").write_text(inches)
    path = world(tmp_path, model("desk", "<mesh><uri>a.dae</uri></mesh>"))
    assert ground(read_sdf_world(path)).bounds == pytest.approx(
        (-1.27, -0.635, 1.27, 0.635), abs=0.02
    )
    (tmp_path / "a.dae").write_text(inches[:900])
    with pytest.raises(InputError, match=r'"desk" \(a.dae is no mesh'):
        read_sdf_world(path)


def test_a_site_may_have_an_empty_world_and_no_places(tmp_path):
    (path := tmp_path / "site.json").write_text(json.dumps({"world": str(world(tmp_path))}))
    assert CHECKERS[".json"](path).startswith("a site with 0 places")


def test_blank_lines_at_the_top_count_in_the_line_of_a_fault(tmp_path):
    (path := tmp_path / "hall.sdf").write_text("\n\n<?xml version='1.0'?>\n<sdf>\n<world></sdf>")
    with pytest.raises(InputError, match=r"hall.sdf:5: this is not XML"):
        read_sdf_world(path)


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


@pytest.mark.parametrize(
    ("count", "apart", "said"), [(2, 6000, "5000 m a side"), (4, 3, "more than 3 shapes")]
)
def test_a_world_has_the_same_limits_alone_as_in_a_site(tmp_path, monkeypatch, count, apart, said):
    monkeypatch.setattr(site_loading, "MAX_OBSTACLES", 3)
    crates = (model(f"crate{n}", BOX, f"{n * apart} 0 0.25 0 0 0") for n in range(count))
    path = world(tmp_path, *crates)
    (site := tmp_path / "site.yaml").write_text(f"\nworld: {path.name}")
    for checked, where in ((path, f"{path.name}: "), (site, "site.yaml:2: ")):
        with pytest.raises(InputError, match=f"{where}.*{said}"):
            CHECKERS[checked.suffix](checked)
