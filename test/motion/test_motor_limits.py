"""No level moves a joint faster than its URDF allows."""

import re

import numpy as np
import pytest

from quadrille.bench.footing import Footing
from quadrille.body.model import load_model
from quadrille.motion.joint_rate_limiter import JointRateLimiter
from support.runs import open_run, order, robot, run_scenario, write_scenario


def slowed(folder, speed):
    urdf = re.sub(r'velocity="[^"]*"', f'velocity="{speed}"', load_model("default").urdf)
    (folder / "slow.urdf").write_text(urdf)
    return str(folder / "slow.urdf")


@pytest.mark.parametrize("level", ["keyframe", "kinematic"])
def test_slow_motors_keep_to_their_limits_and_slow_the_robot(tmp_path, level):
    model, texts = slowed(tmp_path, 5), ("run to (5, 2)", "turn left", "hop", "walk to (5, 2.5)")
    ada, footing = robot("ada", 2, 2, model=model, level=level), Footing(model)
    scenario = write_scenario(tmp_path, [ada], [order("ada", text) for text in texts])
    with open_run(scenario, observers=[footing]) as run:
        run.step_to_end()
    ended = run.result().orders
    assert [each.status for each in ended] == ["done"] * 4
    assert footing.joint_speed == pytest.approx(1.0)
    assert ended[0].ended > 3 / 0.6


def test_motors_too_slow_to_step_are_named_in_a_refusal(tmp_path):
    ada = robot("ada", 2, 2, model=slowed(tmp_path, 1.5), level="keyframe")
    scenario = write_scenario(tmp_path, [ada], [order("ada", "walk forward 3 m")])
    [ended] = run_scenario(scenario, tmp_path / "out").orders
    assert ended["status"] == "refused"
    assert re.search(r"limits \w+_joint to 1.5 rad/s", ended["reason"])


def test_a_frame_gives_one_answer_and_frames_that_nobody_read_leave_time_to_move():
    limiter = JointRateLimiter(np.array([2.0]), np.zeros(1))
    frames = [limiter.limit(lambda: np.ones(1), 0.1) for _ in range(6)]
    assert [frames[i]()[0] for i in (0, 3, 0)] == pytest.approx([0.2, 0.8, 0.2])
    assert limiter.lagging
    assert (frames[5]()[0], limiter.lagging) == (1.0, False)
