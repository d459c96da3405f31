"""The plugin's protocol and Gazebo's life, against a real Gazebo."""

import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from quadrille.errors import InputError
from quadrille.geometry import Pose2
from quadrille.messages.body import JointCommand
from quadrille.stage.gazebo import server
from quadrille.stage.gazebo.errors import PhysicsError
from quadrille.stage.gazebo.physics import Physics
from quadrille.stage.gazebo.wire import State
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import Terrain
from support.trotting import PERIOD, Trotter

pytestmark = pytest.mark.gazebo

FLOOR = Site(floor=(20.0, 10.0))
SIDE = 0.04
NONE = np.zeros(0)


def add_block(physics, position, name="block"):
    shape = f"<geometry><box><size>{SIDE} {SIDE} {SIDE}</size></box></geometry>"
    inertia = "<inertia><ixx>1e-3</ixx><iyy>1e-3</iyy><izz>1e-3</izz></inertia>"
    link = f'<inertial><mass>0.5</mass>{inertia}</inertial><collision name="c">{shape}</collision>'
    model = f'<sdf version="1.9"><model name="{name}"><link name="l">{link}</link></model></sdf>'
    at_rest = (np.array([0, 0, 0, 1.0]), np.zeros(3), np.zeros(3), NONE, NONE)
    return physics.wire.add(model, State(np.array(position, dtype=float), *at_rest))


def wait(physics, seconds):
    for _ in range(round(seconds / PERIOD)):
        physics.step(PERIOD)


@pytest.fixture(scope="module")
def gazebo():
    with Physics(FLOOR, 0) as physics:
        yield physics


@pytest.fixture
def physics(gazebo):
    yield gazebo
    for body in list(gazebo.bodies):
        gazebo.remove(body)
    for number in list(gazebo.wire.reports):
        gazebo.wire.remove(number)
    gazebo.step(PERIOD)


def test_a_push_gives_its_impulse_to_a_body_in_flight(physics):
    block = add_block(physics, (5, 5, 3))
    physics.wire.push(block, (0, 10, 0), 25)
    wait(physics, 0.2)
    velocity = physics.wire.reports[block].state.velocity
    assert velocity == pytest.approx((0, 10 * 0.1 / 0.5, -9.81 * 0.2), abs=0.05)


def test_a_robot_put_back_in_its_state_trots_on(physics):
    ada = Trotter(physics, at=(3, 3, 0.8))
    ada.go(1.32, vx=1.0)
    state = ada.body.report.state
    moved = replace(state, position=state.position + np.array([6, 0, 0]))
    physics.remove(ada.body)
    ada.body = physics.add(ada.spec, np.random.default_rng(1), moved)
    record = ada.go(1.0, vx=1.0)
    assert record.x[1] == pytest.approx(moved.position[0], abs=0.02)
    assert np.abs(record.vx - 1.0).max() < 0.2


def test_servos_keep_within_the_effort_limits(physics):
    ada, ones = Trotter(physics), np.ones(12)
    physics.wire.servo(ada.body.number, JointCommand(ones, ones, -1e3 * ones, ones, ones))
    physics.step(PERIOD)
    assert ada.body.report.effort == pytest.approx(-ada.model.effort_limits)


def test_an_object_is_held_only_from_grasp_to_release(physics):
    ada = Trotter(physics, at=(5, 5, 0))
    block = add_block(physics, (5.0, 5.3, 0.3))

    def place():
        return physics.wire.reports[block].state.position

    physics.wire.grasp(block, ada.body.number, "base_link")
    ada.go(1.6, vx=0.5)
    assert place() == pytest.approx((ada.body.truth.x, ada.body.truth.y + 0.3, 0.3), abs=0.04)
    physics.wire.release(block)
    ada.go(0.8, vx=0.5)
    landed = place()
    ada.go(0.8, vx=0.5)
    assert place() == pytest.approx((*landed[:2], SIDE / 2), abs=0.02)
    assert ada.body.truth.x - landed[0] > 0.4


def test_gazebos_ground_is_the_terrain():
    site = replace(
        FLOOR,
        obstacles=(
            Obstacle("deck", Shape.PLATFORM, (1, 1, 0.3), Pose2(2, 2, 0.4)),
            Obstacle("pit", Shape.HOLE, (2, 0.3, 0.2), Pose2(5, 2, 0.7)),
            Obstacle("ramp", Shape.RAMP, (2, 1, 0.4), Pose2(9, 2, 2.0)),
            Obstacle("gravel", Shape.ROUGH, (1, 1, 0.08), Pose2(13, 2)),
        ),
    )
    points = np.array([(2, 2), (5.4, 2.34), (5.4, 1.7), (8.8, 2.4), (13, 2), (13.2, 2.4), (17, 8)])
    heights = Terrain(site, 3).height(points) + SIDE / 2
    with Physics(site, 3) as physics:
        for index, point in enumerate(points):
            add_block(physics, (*point, heights[index] + 0.03), f"block {index}")
        wait(physics, 0.4)
        rested = [report.state.position[2] for report in physics.wire.reports.values()]
    assert rested == pytest.approx(heights, abs=0.006)


def test_a_wall_stops_a_body_that_came_from_afar(physics):
    block = add_block(physics, (16.5, 5, 0.9))
    state = physics.wire.reports[block].state
    physics.wire.set_state(block, replace(state, velocity=np.array([6.0, 0, 2.0])))
    wait(physics, 1.2)
    assert 19 < physics.wire.reports[block].state.position[0] < 20


@pytest.mark.parametrize(("fate", "words"), [(signal.SIGKILL, "stopped"), (signal.SIGSTOP, "hung")])
def test_a_lost_gazebo_is_an_error_and_leaves_nothing(fate, words, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setattr(tempfile, "tempdir", folder)
        with Physics(FLOOR, 0) as physics:
            physics.step(PERIOD)
            physics.server.timeout = 0.5 if fate == signal.SIGSTOP else 60
            os.kill(physics.server.pid, fate)
            with pytest.raises(PhysicsError, match=words):
                wait(physics, 10)
        assert not psutil.pid_exists(physics.server.pid)
        assert not any(Path(folder).iterdir())


def test_someone_elses_gazebo_serves_and_exits_when_the_stage_is_killed():
    script = (
        "import os, pathlib, sys\n"
        "from quadrille.stage.gazebo.physics import Physics, Site, RobotSpec, Pose2, np\n"
        "with Physics(Site(floor=(20, 10)), 0, pathlib.Path(sys.argv[1])) as physics:\n"
        "    physics.add(RobotSpec('ada', Pose2(2, 2)), np.random.default_rng())\n"
        "    physics.step(0.1)\n"
        "    os.kill(os.getpid(), 9)\n"
    )
    with tempfile.TemporaryDirectory() as folder:
        world = server.write_world(FLOOR, 0, Path(folder))
        command = [server.find_gazebo(), "sim", "-s", "-r", world]
        gazebo = subprocess.Popen(command, env=os.environ | server.gazebo_environment())
        try:
            stage = subprocess.run([sys.executable, "-c", script, folder], check=False)
            assert stage.returncode == -signal.SIGKILL
            assert gazebo.wait(60) == 0
        finally:
            gazebo.kill()


@pytest.mark.parametrize(
    ("variables", "advice"),
    [(["PATH"], "gz-sim8"), (["AMENT_PREFIX_PATH", "GZ_SIM_SYSTEM_PLUGIN_PATH"], "colcon build")],
)
def test_what_is_missing_is_named(variables, advice, monkeypatch, tmp_path):
    for variable in variables:
        monkeypatch.setenv(variable, str(tmp_path))
    with pytest.raises(InputError, match=advice), Physics(FLOOR, 0):
        pass


def test_a_plugin_that_cannot_load_is_reported(monkeypatch, tmp_path):
    (tmp_path / server.PLUGIN_FILE).write_text("not a library")
    monkeypatch.setenv("AMENT_PREFIX_PATH", "")
    monkeypatch.setenv("GZ_SIM_SYSTEM_PLUGIN_PATH", str(tmp_path))
    with pytest.raises(PhysicsError, match="could not load"), Physics(FLOOR, 0):
        pass
