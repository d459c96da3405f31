"""`controller`: a manifest held against its network and robot, and a policy in Gazebo."""

import json
import math

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from quadrille.body.model import load_model
from quadrille.errors import InputError
from quadrille.geometry import Pose2, Twist2
from quadrille.messages.body import Imu, Joints, Sense
from quadrille.motion.mechanism import Intent
from quadrille.motion.policy.mechanism import PolicyMechanism
from quadrille.stage.inputs import read_scenario
from support.runs import SHARED, box, needs_shared, order, robot, run_scenario, write_scenario

MODEL = load_model("go1")
ORDER = [3, 4, 5, 0, 1, 2, 9, 10, 11, 6, 7, 8]  # Unitree's, in ours
MANIFEST = {
    "onnx": "net.onnx",
    "rate": 50,
    "joints": [MODEL.joint_names[i] for i in ORDER],
    "default_pose": [0.0, 0.9, -1.8] * 4,
    "kp": list(range(20, 32)),
    "kd": 0.5,
    "action_scale": 0.5,
    "observation": [{"command": [2, 1, 1]}, "gravity", "joint_positions", "last_action"],
    "command_limits": [1.0, 0.5, 1.0],
}
SIZE = 30


def write_policy(folder, weights, **changes):
    """A manifest, a key to a line, and a network that multiplies by `weights`."""
    inputs, outputs = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", size])]
        for name, size in zip(("obs", "actions"), weights.shape, strict=True)
    )
    node = helper.make_node("MatMul", ["obs", "w"], ["actions"])
    constant = numpy_helper.from_array(weights.astype(np.float32), "w")
    graph = helper.make_graph([node], "net", inputs, outputs, [constant])
    opsets = [helper.make_opsetid("", 13)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), folder / "net.onnx")
    lines = (f"{key}: {json.dumps(value)}\n" for key, value in (MANIFEST | changes).items())
    (folder / "policy.yaml").write_text("".join(lines))
    return folder / "policy.yaml"


def commands(manifest, angles, twist=Twist2(), steps=1):  # noqa: B008
    mechanism = PolicyMechanism(MODEL, Pose2(0.0, 0.0, 1.0), controller=manifest)
    nose_down = np.array([0.0, math.sin(0.1), 0.0, math.cos(0.1)])
    imu = Imu(nose_down, np.zeros(3), np.array([-math.sin(0.2), 0.0, math.cos(0.2)]) * 9.81)
    for step in range(steps):
        mechanism.observe(step * 0.008, Sense(imu, Joints(angles, np.zeros(12), np.zeros(12))))
        yield mechanism.act(Intent(twist), 0.008).joints


def test_joints_go_in_and_come_out_in_the_manifests_order(tmp_path):
    weights = np.zeros((SIZE, 12))
    weights[6, 4] = 1.0  # from the first joint that it lists to the fifth
    angles = np.array(MANIFEST["default_pose"])
    angles[MODEL.joint_names.index("FR_hip_joint")] = 0.2
    [command] = commands(write_policy(tmp_path, weights), angles)
    moved = command.position - MANIFEST["default_pose"]
    assert moved == pytest.approx(np.eye(12)[MODEL.joint_names.index("FL_thigh_joint")] * 0.1)
    assert command.stiffness[MODEL.joint_names.index("FR_hip_joint")] == 20


def test_the_command_is_limited_and_scaled_and_gravity_is_in_the_trunks_frame(tmp_path):
    manifest = write_policy(tmp_path, np.eye(SIZE, 12))
    [command] = commands(manifest, np.array(MANIFEST["default_pose"]), Twist2(3.0, 0.0, 0.0))
    actions = ((command.position - MANIFEST["default_pose"]) / 0.5)[ORDER]
    assert actions[:6] == pytest.approx([2, 0, 0, math.sin(0.2), 0, -math.cos(0.2)], abs=1e-3)


@pytest.mark.parametrize(
    ("layout", "down", "newer", "older"),
    [
        ({}, 5, 18, SIZE + 18),
        ({"history_order": "oldest_first"}, SIZE + 5, SIZE + 18, 18),
        ({"history_order": "by_term"}, 11, 48, 36),
    ],
)
def test_it_thinks_at_its_rate_with_its_history_in_order(tmp_path, layout, down, newer, older):
    weights = np.zeros((2 * SIZE, 12))
    weights[[down, newer], 0] = -0.01, 1.0  # the first action counts the thoughts
    weights[older, 1] = 1.0  # and the second follows it, two behind
    manifest = write_policy(tmp_path, weights, history=2, **layout)
    *_, last = commands(manifest, np.array(MANIFEST["default_pose"]), steps=125)
    counts = (last.position - MANIFEST["default_pose"])[ORDER][:2] / 0.5 / (0.01 * math.cos(0.2))
    assert counts == pytest.approx([50, 48], abs=0.1)


@pytest.mark.parametrize(
    ("shape", "changes", "message"),
    [
        ((SIZE + 3, 12), {}, r"yaml:8: net.onnx takes 33 numbers, and the observation has 30"),
        ((SIZE * 5, 12), {}, "Try history: 5"),
        ((SIZE, 8), {}, "gives 8 actions, not 12"),
        ((SIZE, 12), {"joints": ["FR_hip", *MANIFEST["joints"][1:]]}, 'mean "FR_hip_joint"'),
        ((SIZE, 12), {"default_pose": [0, 0.9, 1.8] * 4}, "yaml:4: .* FR_calf_joint is at 1.8"),
        ((SIZE, 12), {"kd": [1, 2]}, "yaml:6: .*kd needs 1 or 12 values"),
        ((SIZE, 12), {"observation": ["comand"]}, 'Did you mean "command"'),
        ((SIZE, 12), {"rate": 500}, "control runs at 125 Hz"),
        ((SIZE, 12), {"onnx": "policy.yaml"}, "cannot be loaded"),
    ],
)
def test_a_mismatch_is_named_before_anything_runs(tmp_path, shape, changes, message):
    write_policy(tmp_path, np.zeros(shape), **changes)
    ada = robot("ada", 2, 2, model="go1", controller="policy.yaml")
    with pytest.raises(InputError, match=message):
        read_scenario(write_scenario(tmp_path, [ada]))


def test_what_a_policy_cannot_do_is_refused(tmp_path):
    write_policy(tmp_path, np.zeros((SIZE, 12)))
    ada = robot("ada", 2, 2, model="go1", controller="policy.yaml", level="keyframe")
    scenario = write_scenario(tmp_path, [ada], [order("ada", "sit")])
    [ended] = run_scenario(scenario, tmp_path / "out").orders
    assert (ended["status"], "takes only a velocity" in ended["reason"]) == ("refused", True)


@needs_shared
@pytest.mark.gazebo
def test_a_public_policy_goes_round_a_corner_passes_a_robot_and_stops(tmp_path):
    ada = robot("ada", 1.5, 1.7, model="go1", controller=str(SHARED / "policies" / "go1.yaml"))
    bo = robot("bo", 7.5, 7, -1.57, level="keyframe")
    orders = [order("ada", "go to (7.5, 7)"), order("bo", "go to (1.5, 1.7)")]
    orders += [order("ada", "go to (7.5, 1)", time=26), order("bo", "tell ada to stop", time=32)]
    keys = {"floor": [9.5, 8], "obstacles": [box("block", 3, 5.7, 6, 4.6)]}
    records = run_scenario(write_scenario(tmp_path, [ada, bo], orders, **keys), tmp_path / "out")
    assert records.statuses[:4] == ["done", "done", "cancelled", "done"], records.orders
    records.assert_safe()
    assert math.dist(records.position("ada", 26), (7.5, 7)) < 0.15
    assert math.dist(records.position("ada", 32), records.position("ada", 31)) > 0.4
    assert math.dist(records.position("ada", 32), records.position("ada")) < 0.6


def test_a_policy_drives_a_go2s_joints_and_keeps_its_height(tmp_path):
    pytest.importorskip("cyclonedds")
    pytest.importorskip("mujoco")
    from quadrille_go2.joints import JointControl
    from quadrille_go2.network import Network
    from quadrille_go2.standin.physics import Physics
    from support.go2 import Go2
    from support.hardware import vendor_domain
    from support.rig import Rig

    pose = [0.0, 0.7, -1.4] * 4  # taller than it is stood up to
    manifest = write_policy(tmp_path, np.zeros((SIZE, 12)), default_pose=pose, kp=70, kd=2)
    body = Go2(Network("lo", vendor_domain(3)), JointControl, Physics())
    rig, go2 = Rig(tmp_path, body, "go2-joints", controller=str(manifest)), body.robot
    rig.run(1)
    rig.arm()
    rig.run(2)
    assert go2.physics.servo[0] == pytest.approx(pose, abs=1e-6)
    assert go2.physics.servo[3] == pytest.approx(70)
    assert rig.controller.odometry.z == pytest.approx(go2.truth[2], abs=0.01)
    assert rig.outcome(rig.order("sit")).status == "refused"
    rig.controller.disarm()
    rig.run(4)
    assert go2.truth[2] < 0.18
    assert go2.rejected == 0
