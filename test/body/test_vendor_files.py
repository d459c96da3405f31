"""Robots' descriptions as vendors ship them."""

import json

import numpy as np
import pytest
import trimesh
from typer.testing import CliRunner

from quadrille import api
from quadrille.body.model import load_model
from quadrille.cli.main import make_app
from quadrille.errors import InputError

HEAD = '<robot name="dog" xmlns:xacro="http://www.ros.org/wiki/xacro">'
PACK = """<xacro:if value="$(arg pack)"><link name="pack"><inertial><mass value="2"/>
<inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link>
<joint name="pack" type="fixed"><parent link="base_link"/><child link="pack"/></joint></xacro:if>"""


def package(folder, name, **files):
    (folder / "urdf").mkdir(parents=True)
    (folder / "package.xml").write_text(f"<package><name> {name} </name></package>")
    for stem, text in files.items():
        (folder / "urdf" / f"{stem}.xacro").write_text(text)
    return folder / "urdf"


def including(name, more=""):
    return f'{HEAD}<xacro:include filename="$(find {name})/urdf/body.xacro"/>{more}</robot>'


def fleet(folder, model, **keys):
    robots = [{"name": "ada", "at": [1, 1], "model": str(model), **keys}]
    content = {
        "floor": [5, 3],
        "robots": robots,
        "orders": [{"robot": "ada", "do": "go to (3, 2)"}],
    }
    (folder / "fleet.json").write_text(json.dumps(content))
    return api.load_scenario(folder / "fleet.json")


@pytest.mark.parametrize("home", ["ws/src/dog-main", "ws/src/vendor/x/legs", "install/share/legs"])
def test_a_package_is_found_above_in_the_workspace_or_installed(tmp_path, monkeypatch, home):
    monkeypatch.setenv("ROS_PACKAGE_PATH", str(tmp_path / "install/share"))
    package(tmp_path / home, "legs", body=load_model("default").urdf)
    (path := tmp_path / "ws/src/dog-main/dog.xacro").parent.mkdir(parents=True, exist_ok=True)
    path.write_text(including("legs", '<gazebo><plugin file="$(find absent)/a.yaml"/></gazebo>'))
    assert load_model(str(path)).mass == pytest.approx(load_model("default").mass)


def test_a_package_that_is_missing_is_named(tmp_path):
    with pytest.raises(InputError, match='the package "sensors", which was not found'):
        load_model(str(package(tmp_path, "dog", dog=including("sensors")) / "dog.xacro"))


def test_arguments_are_given_by_the_scenario(tmp_path):
    urdf = package(tmp_path, "dog", body=load_model("default").urdf, dog=including("dog", PACK))
    with pytest.raises(InputError, match=r'"pack" has no default.*model_args: \{pack: VALUE\}'):
        fleet(tmp_path, urdf / "dog.xacro")
    with pytest.raises(InputError, match=r'no argument called "pakc". Did you mean "pack"'):
        fleet(tmp_path, urdf / "dog.xacro", model_args={"pack": True, "pakc": "a&b=/?"})
    with pytest.raises(InputError, match="only with a xacro file"):
        fleet(tmp_path, "go2", model_args={"pack": True})
    bare, laden = (fleet(tmp_path, urdf / "dog.xacro", model_args={"pack": on}) for on in (0, 1))
    masses = [load_model(each.robots[0].model).mass for each in (bare, laden)]
    assert masses[1] - masses[0] == pytest.approx(2)
    assert api.run(laden, level="kinematic", out=tmp_path / "run").ok


def test_a_base_link_may_hang_from_the_trunk(tmp_path):
    alias = '<link name="base_link"/><joint name="a" type="fixed">'
    alias += '<parent link="body"/><child link="base_link"/></joint></robot>'
    text = load_model("default").urdf.replace('"base_link"', '"body"').replace("</robot>", alias)
    (tmp_path / "dog.urdf").write_text(text)
    assert load_model(str(tmp_path / "dog.urdf")).footprint == load_model("default").footprint
    assert api.run(fleet(tmp_path, tmp_path / "dog.urdf"), level="kinematic").ok


def test_a_missing_collision_mesh_is_named(tmp_path, caplog):
    trimesh.creation.box((1.0, 0.1, 0.1)).export(tmp_path / "mast.stl")
    shapes = "".join(
        f'<{role}><geometry><mesh filename="{name}.stl"/></geometry></{role}>'
        for role, name in (("collision", "mast"), ("collision", "bumper"), ("visual", "paint"))
    )
    trunk = '<link name="base_link">'
    (path := tmp_path / "dog.urdf").write_text(
        load_model("default").urdf.replace(trunk, trunk + shapes)
    )
    assert load_model(str(path)).footprint.length == pytest.approx(1.0)
    [warning] = caplog.messages
    assert warning.startswith(f"{path}: warning: ")
    assert warning.endswith("not found: bumper.stl.")


def test_check_warns_of_joints_that_are_too_slow_to_step(tmp_path):
    slow = load_model("default").urdf.replace('velocity="30.1"', 'velocity="1.5"')
    (tmp_path / "dog.urdf").write_text(slow)
    result = CliRunner().invoke(make_app(), ["check", str(tmp_path / "dog.urdf")])
    assert result.exit_code == 0
    assert "warning: it cannot travel" in result.stderr
    assert "to 1.5 rad/s" in result.stderr


@pytest.mark.parametrize("unit", [1, 0.0254, 0.001])
def test_a_collada_mesh_is_read_in_its_own_unit(tmp_path, unit):
    mesh = trimesh.creation.box(np.array([0.995, 0.395, 0.1]) / unit).export(file_type="dae")
    stated = f'<asset><unit name="own" meter="{unit}"/>'.encode()
    (tmp_path / "trunk.dae").write_bytes(mesh.replace(b"<asset>", stated, 1))
    trunk = '<link name="base_link">'
    shape = '<collision><geometry><mesh filename="trunk.dae"/></geometry></collision>'
    (tmp_path / "dog.urdf").write_text(load_model("default").urdf.replace(trunk, trunk + shape))
    assert load_model(str(tmp_path / "dog.urdf")).footprint == (1.0, 0.4)
