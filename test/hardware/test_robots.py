"""Three Go2s with the same topic names, each behind its own adapter, as a user runs them."""

import math
import re
from contextlib import closing
from types import SimpleNamespace

import pytest

pytest.importorskip("cyclonedds")

import quadrille_msgs.msg as wire
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState

from support.browser import needs_chromium, open_page
from support.fleets import Background
from support.hardware import arm, connect, is_ready, outcome, place, running, until, vendor_domain
from support.listening import Listener, unused_domain
from support.runs import quadrille, robot, write_scenario

pytestmark = pytest.mark.ros

STARTS = {"r1": (2, 3), "r2": (2, 1), "r3": (3.3, 3)}


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    folder, domain = tmp_path_factory.mktemp("robots"), unused_domain()
    scenario = write_scenario(folder, [robot(n, *at, model="go2") for n, at in STARTS.items()])
    commands, env = [], {"ROS_DOMAIN_ID": str(domain)}
    for index, name in enumerate(STARTS, 1):
        own = (scenario, name, "--vendor-domain", vendor_domain(index))
        flags = ("--interface", "lo", "--sensor", "none", "--fixed-odom", "--state", folder / name)
        commands += [("robot", *own, *flags), ("stand-in", *own, "--floor", folder)]
    with running(*commands, env=env) as jobs, closing(connect(domain)) as client:
        arm(client, *STARTS)
        yield SimpleNamespace(
            client=client,
            domain=domain,
            robots=dict(zip(STARTS, jobs[::2], strict=True)),
            command=lambda *words: quadrille(*words, env=env),
            again=commands[0],
            place=lambda name: place(folder, name),
        )


def test_doctor_passes_and_warns_of_what_is_missing(fleet):
    result = fleet.command("doctor", "r1", "--wait", 120)
    assert result.returncode == 0, result.stdout
    assert all(word in result.stdout for word in ("link", "frames", "map", "clock", "name"))
    assert "--sensor scan" in result.stdout
    assert "already running" in fleet.command(*fleet.again).stderr


def test_an_order_moves_only_its_robot_and_outlasts_the_reasoner_s_death(fleet):
    client, ticket = fleet.client, fleet.client.order("r2", "go to (4, 1)")
    until(client, lambda: ticket.report() and fleet.place("r2")[0] > 2.5, "r2 to set off")
    job = fleet.robots["r2"]
    next(p for p in job.process.children() if "hardware.reasoning" in p.cmdline()[3]).kill()
    assert outcome(client, ticket).status == "done"
    assert math.dist(fleet.place("r2"), (4, 1)) < 0.15
    assert [fleet.place(name) for name in ("r1", "r3")] == [STARTS["r1"], STARTS["r3"]]


def test_peers_negotiate_and_the_word_stops_them_across_a_restart(fleet):
    client, decisions = fleet.client, []
    for name in ("r1", "r3"):
        client.node.create_subscription(
            wire.Decision, f"/{name}/reasoner/decisions", decisions.append, 100
        )
    tickets = [client.order("r1", "go to (9, 3)"), client.order("r3", "go to (0.8, 3)")]

    def negotiated():
        return all([t.report() for t in tickets]) and "priority" in {d.ruleset for d in decisions}  # noqa: C419

    until(client, negotiated, "a right of way")
    assert fleet.command("tell", "r1", "everyone halt").returncode == 0
    assert all(outcome(client, ticket).status in ("cancelled", "done") for ticket in tickets)
    fleet.robots["r1"].member("hardware.locomotion").kill()
    with Listener(fleet.domain) as listener:
        until(client, lambda: client.arm("r1", True).startswith("it is stopped"), "the restart")
        assert listener.call(GetState, "/r1/locomotion/get_state").current_state.label == "inactive"
        invalid = Transition(id=Transition.TRANSITION_CONFIGURE)
        change = "/r3/locomotion/change_state"
        assert not listener.call(ChangeState, change, transition=invalid).success
        assert listener.call(GetState, "/r3/locomotion/get_state").current_state.label == "active"
    before = fleet.place("r3")
    client.latch("r3", False)
    until(client, lambda: client.latch("r3", False) or is_ready(client, "r3"), "the release")
    client.session.spin_for(1.0)
    assert math.dist(before, fleet.place("r3")) < 0.01


@needs_chromium
def test_the_console_orders_asks_stops_and_releases_a_real_robot(fleet):
    scenario, env = fleet.again[1], {"ROS_DOMAIN_ID": str(fleet.domain)}
    assert fleet.command("release", "r2").returncode == 0
    with Background("console", scenario, "--listen", 0, env=env) as job:
        url = job.wait_until(lambda: re.search(r"Console: (\S+)", job.output), "the console")[1]
        with open_page(url) as page:
            page.click(".robot b:text-is('r2')")
            page.fill("#words", "patrol (9, 1) and (4, 1)")
            page.click("#order")
            until(fleet.client, lambda: fleet.place("r2")[0] > 4.4, "r2 to set off")
            page.click("#stop-all")
            page.wait_for_selector(".order .cancelled")
            page.wait_for_selector("#problems", state="hidden")
            heard = fleet.client.heard
            until(fleet.client, lambda: all(heard[name].stopped for name in STARTS), "the stop")
            page.fill("#words", "Why did you stop?")
            page.press("#words", "Enter")
            assert "stop" in page.inner_text("#log .answer")
            page.click("#release")
            until(fleet.client, lambda: not heard["r2"].stopped, "the release")
            assert heard["r1"].stopped
        job.interrupt()
        assert job.finish() == 0


def test_ctrl_c_leaves_no_process(fleet):
    for job in fleet.robots.values():
        job.interrupt()
    assert [job.finish() for job in fleet.robots.values()] == [0, 0, 0]
