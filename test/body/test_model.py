"""A model agrees with Pinocchio, whatever the URDF, and a bad URDF is told what it lacks."""

import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pinocchio
import pytest

from quadrille.body.model import load_model
from quadrille.body.source import MODEL_NAMES
from quadrille.data import data_root
from quadrille.errors import InputError


def edited(tmp_path, edit):
    """The path of the default robot's URDF after `edit(robot)`."""
    robot = ElementTree.fromstring(load_model("default").urdf)
    edit(robot)
    ElementTree.ElementTree(robot).write(tmp_path / "robot.urdf")
    return str(tmp_path / "robot.urdf")


def setting(where, **attributes):
    return lambda robot: [found.attrib.update(attributes) for found in robot.iterfind(where)]


def removing(pattern):
    return lambda robot: [robot.remove(e) for e in list(robot) if re.match(pattern, e.get("name"))]


def adding(text):
    return lambda robot: robot.extend(ElementTree.fromstring(f"<more>{text}</more>"))


def joint(name, kind, parent, child):
    return (
        f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
        '<limit lower="-1" upper="1" effort="1" velocity="1"/></joint>'
    )


def skew(robot):
    setting("joint[@name='FL_calf_joint']/origin", rpy="0.1 0.2 -0.15")(robot)
    setting("joint[@name='RR_thigh_joint']/axis", xyz="0.2 2 0.1")(robot)


def reverse_axes(robot):
    for motor in robot.findall("joint[@type='revolute']")[::2]:
        axis, limit = motor.find("axis"), motor.find("limit")
        axis.set("xyz", axis.get("xyz").replace("1", "-1"))
        lower, upper = float(limit.get("lower")), float(limit.get("upper"))
        limit.attrib.update(lower=str(-upper), upper=str(-lower))


@pytest.fixture(params=[*MODEL_NAMES, skew, reverse_axes])
def model(request, tmp_path):
    name = request.param
    return load_model(name if isinstance(name, str) else edited(tmp_path, name))


def postures(model, count):
    angles = model.standing_pose + np.random.default_rng(0).uniform(-0.4, 0.4, (count, 12))
    return np.clip(angles, model.lower_limits, model.upper_limits)


def test_feet_and_jacobians_match_pinocchio(model):
    data, stack = model.pinocchio.createData(), postures(model, 5)
    for angles, feet, jacobians in zip(
        stack, model.kinematics.feet(stack), model.kinematics.jacobians(stack), strict=True
    ):
        pinocchio.computeJointJacobians(model.pinocchio, data, model.configuration(angles))
        pinocchio.updateFramePlacements(model.pinocchio, data)
        for leg, columns, foot, jacobian in zip(
            model.legs, model.v_index.reshape(4, 3), feet, jacobians, strict=True
        ):
            frame = model.pinocchio.getFrameId(leg.foot, pinocchio.BODY)
            assert foot == pytest.approx(data.oMf[frame].act(leg.foot_centre), abs=1e-9)
            twists = pinocchio.getFrameJacobian(model.pinocchio, data, frame, pinocchio.WORLD)
            twists = twists[:, columns].T
            assert pytest.approx(twists[:, :3] + np.cross(twists[:, 3:], foot)) == jacobian.T


def test_inverse_undoes_forward(model):
    for angles in postures(model, 30):
        found = model.kinematics.inverse(model.kinematics.feet(angles))
        assert found == pytest.approx(angles, abs=1e-5)


def test_any_target_gives_angles_within_the_limits(model):
    for feet in np.random.default_rng(0).uniform(-1, 1, (20, 4, 3)):
        angles = model.kinematics.inverse(feet)
        assert np.all((model.lower_limits <= angles) & (angles <= model.upper_limits))


def test_link_poses_and_their_tf_tree_match_pinocchio(model):
    angles, data = postures(model, 1)[0], model.pinocchio.createData()
    pinocchio.framesForwardKinematics(model.pinocchio, data, model.configuration(angles))
    edges = {edge.child: edge for edge in (*model.links.fixed, *model.links.moving(angles))}
    poses = model.links.poses(angles)
    assert "depth_sensor" in poses
    assert set(poses) == {"base_link", *edges}
    for link, pose in poses.items():
        expected = data.oMf[model.pinocchio.getFrameId(link, pinocchio.BODY)].homogeneous
        assert pose == pytest.approx(expected, abs=1e-8)
        if edge := edges.get(link):
            step = pinocchio.XYZQUATToSE3([*edge.translation, *edge.rotation]).homogeneous
            assert poses[edge.parent] @ step == pytest.approx(expected, abs=1e-8)


def test_it_stands_level_with_a_foot_in_each_corner(model):
    feet = model.kinematics.feet(model.standing_pose)
    assert np.sign(feet[:, :2]).tolist() == [[1, 1], [1, -1], [-1, 1], [-1, -1]]
    soles = feet[:, 2] - [leg.foot_radius for leg in model.legs]
    assert soles == pytest.approx(-model.standing_height, abs=1e-5)


def test_ours_is_the_size_and_strength_of_a_go2():
    ours, go2 = load_model("default"), load_model("go2")
    assert ours.pinocchio.nv == 18
    assert ours.mass == pytest.approx(go2.mass, abs=0.1)
    assert ours.standing_height == pytest.approx(go2.standing_height, abs=0.01)
    for limits in ("lower_limits", "upper_limits", "effort_limits", "velocity_limits"):
        assert getattr(ours, limits) == pytest.approx(getattr(go2, limits))
    for length, width in (ours.footprint, go2.footprint):
        assert 0.70 <= length <= 0.72
        assert 0.32 <= width <= 0.34
    assert [leg.gripper for leg in ours.legs] == ["FL_gripper", "FR_gripper", None, None]
    assert not any(leg.gripper for leg in go2.legs)


@pytest.mark.parametrize(
    "edit",
    [
        lambda robot: robot.__setitem__(slice(None), list(robot)[::-1]),
        adding('<link name="world"/>' + joint("free", "floating", "world", "base_link")),
        adding('<link name="shadow"/>' + joint("drop", "fixed", "shadow", "base_link")),
        adding('<link name="tail"/>' + joint("wag", "revolute", "base_link", "tail")),
        setting("joint[@name='FL_hip_joint']", type="continuous"),
    ],
    ids=["reordered", "world", "footprint link", "tail", "continuous"],
)
def test_other_ways_to_write_the_same_robot(tmp_path, edit):
    ours, other = load_model("default"), load_model(edited(tmp_path, edit))
    assert other.joint_names == ours.joint_names
    assert other.pinocchio.nv == 18
    assert other.standing_pose == pytest.approx(ours.standing_pose)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (removing("RR_"), "3 legs of three joints"),
        (removing("FL_(calf|foot|gripper)"), "FL_hip_joint (2)"),
        (removing("RL_foot"), "RL_calf_joint has no foot"),
        (removing("head$"), 'no link called "head"'),
        (removing("tray_joint"), "base_link, tray"),
        (adding('<link name="tray"/>'), 'two links are called "tray"'),
        (setting("joint[@name='FR_calf_joint']", type="prismatic"), '"FR_calf_joint" is prismatic'),
        (setting("joint[@name='FR_calf_joint']/limit", effort="0"), "effort and velocity"),
        (setting("joint[@name='FR_calf_joint']/limit", lower="-0.9"), "leg FR cannot stand"),
        (setting("joint[@name='FR_hip_joint']/axis", xyz="0 1 0"), "must roll and pitch"),
        (setting("joint[@name='FR_hip_joint']/origin", xyz="0,2 0 0"), 'joint "FR_hip_joint"'),
        (setting("joint[@name='FR_hip_joint']/origin", xyz="0.2 0.2 0"), "no leg at the FR"),
        (setting("link/inertial/mass", value="0"), "no mass"),
        (setting("link[@name='head']/collision/geometry/box", size="1"), 'link "head"'),
        (lambda robot: setattr(robot, "tag", "sdf"), "not a URDF"),
    ],
)
def test_a_bad_urdf_is_told_what_is_wrong(tmp_path, edit, words):
    with pytest.raises(InputError, match=re.escape(words)) as raised:
        load_model(edited(tmp_path, edit))
    assert raised.value.path.name == "robot.urdf"


def test_bad_names_and_files(tmp_path):
    (tmp_path / "broken.urdf").write_text("<robot>\n<link>\n</robot>")
    (tmp_path / "macro.xacro").write_text('<robot name="a"><link name="${nothing}"/></robot>')
    for name, words in [
        ("anymal-c", 'Did you mean "anymal_c"'),
        (f"{tmp_path}/absent.urdf", "no such URDF"),
        (f"{tmp_path}/broken.urdf", "broken.urdf:3: not valid XML"),
        (f"{tmp_path}/macro.xacro", "nothing"),
    ]:
        with pytest.raises(InputError, match=words):
            load_model(name)


def test_a_xacro_with_accents_loads_under_an_ascii_locale(tmp_path):
    text = (data_root() / "urdf" / "quadrille.urdf.xacro").read_text(encoding="utf-8")
    path = tmp_path / "robot.xacro"
    path.write_text(text.replace("own quadruped", "quadrupède"), encoding="utf-8")
    code = "import sys; from quadrille.body.model import load_model; load_model(sys.argv[1])"
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    subprocess.run([sys.executable, "-c", code, path], env=os.environ | ascii_only, check=True)
