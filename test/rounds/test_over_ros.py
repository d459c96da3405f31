"""Rounds over ROS 2, with services and a camera of the test's own."""

import io
import itertools
import json
import re
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

pytest.importorskip("rclpy")

import quadrille_msgs.msg as wire
from quadrille_msgs.srv import GetPicture
from rcl_interfaces.srv import ListParameters
from sensor_msgs import msg
from std_srvs.srv import SetBool, Trigger

from quadrille.client import FleetClient
from quadrille.messages.rounds import Measure
from quadrille.runtime.actions import ActionRunner
from quadrille.runtime.findings import read_findings
from quadrille_ros.hardware.inspection import decoded
from quadrille_ros.nodes.service_call import ServiceCall
from support.fleets import Background
from support.hardware import arm, connect, running
from support.listening import LATCHED, Listener, unused_domain
from support.runs import quadrille, robot, write_scenario

pytestmark = pytest.mark.ros

PLACES = {"pump": [2, 1.5, 0], "boiler": [2, 4.5, 0]}
GAUGE = {"at": "boiler", "do": "call", "service": "/gauge", "bounds": [2, 5], "time_limit": 200}
RED_THEN_BLUE = np.array([[[0, 0, 255]] * 32 + [[255, 0, 0]] * 32] * 16, np.uint8)  # as bgr8


def offer_gauge(listener):
    readings = itertools.count(4, 2)
    listener.own.create_service(
        Trigger, "/gauge", lambda *_: Trigger.Response(success=True, message=str(next(readings)))
    )


def test_simulated_robots_share_a_round_and_call_a_service(tmp_path):
    rounds = {"plant": {"points": [{"at": "pump"}, GAUGE], "every": 12, "times": 2}}
    robots = [robot("ada", 1, 1.5), robot("bo", 1, 4.5)]
    scenario = write_scenario(
        tmp_path, robots, places=PLACES, rounds=rounds, faults=[{"loss": 0.2}]
    )
    domain, out = unused_domain(), tmp_path / "out"
    command = ("run", scenario, "--transport", "ros", "--level", "keyframe", "--out", out)
    with (
        Listener(domain) as listener,
        Background(*command, env={"ROS_DOMAIN_ID": str(domain)}) as job,
    ):
        offer_gauge(listener)
        listener.until(lambda: job.process.poll() is not None)
        assert job.finish() == 0
    lines = [json.loads(line) for line in (out / "findings.jsonl").read_text().splitlines()]
    gauges = [(f["robot"], f["value"], f["out_of_bounds"]) for f in lines if f["point"] == "boiler"]
    assert gauges == [("bo", 4, False), ("bo", 6, True)]
    pictures = [(f["robot"], Image.open(out / f["file"]).format) for f in lines if "file" in f]
    assert pictures == [("ada", "JPEG")] * 2


def test_a_service_of_any_type_is_called_or_says_why_not():
    with Listener(unused_domain()) as listener:
        node, runner = listener.own, ActionRunner(listener.spin_for)
        runner.call_service = lambda request: ServiceCall(node, request)
        node.create_service(
            SetBool, "lamp", lambda q, _: SetBool.Response(success=q.data, message="dark")
        )
        node.create_service(ListParameters, "list", lambda q, response: response)

        def call(service, field="", limit=200, **args):
            runner.take(Measure("id", "ada", "pump", "call", limit, args, service, field))
            return runner.results()[0]

        assert (call("lamp", data=True).text, call("lamp", "success", data=True).value) == (
            "dark",
            1,
        )
        assert call("lamp", data="false").failure == "/lamp: dark"
        assert "boolean" in call("lamp", data="bright").failure
        assert 'Did you mean "data"?' in call("lamp", dat=True).failure
        assert "depth" in call("list", depth="-1").failure
        assert 'Did you mean "names"?' in call("list", "result.name", depth="1").failure
        assert call("absent", limit=0.1).failure == "/absent was not offered within 0.1 s"


def test_padded_and_sixteen_bit_images_are_decoded():
    padded = msg.Image(height=2, width=1, encoding="rgb8", step=4, data=[1, 2, 3, 0, 4, 5, 6, 0])
    assert np.asarray(decoded(padded)).tolist() == [[[1, 2, 3]], [[4, 5, 6]]]
    warm = msg.Image(
        height=1, width=2, encoding="mono16", step=4, is_bigendian=1, data=[1, 0, 0, 9]
    )
    assert np.asarray(decoded(warm)).tolist() == [[255, 0]]


def fetched_by_the_console(scenario, env):
    with Background("console", scenario, "--listen", 0, env=env) as job:
        url = job.wait_until(lambda: re.search(r"Console: (\S+)", job.output), "the console")[1]
        with FleetClient(url) as fleet:
            pictures = job.wait_until(lambda: [f for f in fleet.findings() if f.file], "a picture")
            return fleet.picture(pictures[0])


def test_a_real_robot_keeps_its_findings_and_knows_them_after_a_crash(tmp_path):
    points = [{"at": "pump", "time_limit": 200}, {**GAUGE, "at": "pump"}]
    rounds = {"plant": {"points": points, "every": 1e8}}
    scenario = write_scenario(tmp_path, [robot("ada", 1.5, 1.5)], places=PLACES, rounds=rounds)
    domain, state = unused_domain(), tmp_path / "state"
    env, flags = (
        {"ROS_DOMAIN_ID": str(domain)},
        ("--sensor", "none", "--fixed-odom", "--state", state),
    )
    commands = [
        ("robot", scenario, "ada", *flags),
        ("stand-in", scenario, "ada", "--floor", tmp_path),
    ]
    with Listener(domain) as listener, running(*commands, env=env) as (job, stand_in):
        offer_gauge(listener)
        camera = listener.own.create_publisher(msg.Image, "/ada/camera/image_raw", 1)
        image = msg.Image(
            height=16, width=64, encoding="bgr8", step=192, data=RED_THEN_BLUE.tobytes()
        )
        listener.own.create_timer(0.2, lambda: camera.publish(image))
        heard = listener.collect(wire.Finding, "/ada/executor/findings", LATCHED)
        with closing(connect(domain)) as client:
            arm(client, "ada")
        listener.until(lambda: len(heard) == 2)
        next(p for p in job.process.children() if "hardware.reasoning" in p.cmdline()[3]).kill()
        picture, reading = read_findings(state)
        listener.until(lambda: len(heard) == 4)
        served = listener.call(GetPicture, "/ada/executor/picture", file=picture.file)
        assert listener.call(
            GetPicture, "/ada/executor/picture", file="pictures/../site.json"
        ).error
        assert ": 4." in quadrille("ask", "ada", "what did you find?", env=env).stdout
        (state / picture.file).write_bytes(large := np.random.default_rng(0).bytes(2_000_000))
        assert fetched_by_the_console(scenario, env) == large
        stand_in.interrupt()
        assert stand_in.finish() == 0 and "FATAL" not in stand_in.output
    left, right = np.asarray(Image.open(io.BytesIO(served.data)))[8, [8, 56]]
    assert (left.argmax(), right.argmax(), reading.value) == (0, 2, 4)
    assert len(read_findings(state)) == 2
