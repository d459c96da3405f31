"""Three robots, each on a machine of its own with its own stand-in, and one door between them."""

import itertools
import math
import time
from contextlib import ExitStack, suppress

import numpy as np
import psutil
import pytest
import shapely

from quadrille.onboard.dds import wifi_profile
from support.fleets import Background, is_alive
from support.hardware import place, track, until
from support.namespaces import inside, machines
from support.runs import box, rectangles, robot, write_scenario

pytestmark = pytest.mark.ros

DOMAIN = "7"  # in namespaces that nothing else is in
WALLS = [box("south", 3.0, 0.7, 0.2, 1.4), box("north", 3.0, 3.3, 0.2, 1.4)]  # a door of 1.2 m
HOMES = {"ada": (1.3, 1.2), "bo": (4.7, 2.0), "cy": (1.3, 2.8)}
AWAY = {"ada": (4.7, 2.8), "bo": (1.3, 1.2), "cy": (4.7, 1.2)}
LAP = ["go to (0.7, 3.3)", "go to (1.5, 3.3)"]


class Site:
    def __init__(self, folder, network, stack):
        self.folder, self.network, self.robots = folder, network, {}
        starts = [robot(name, x, y, math.pi * (x > 3), speed=0.8) for name, (x, y) in HOMES.items()]
        scenario = write_scenario(folder, starts, floor=[6, 4], obstacles=WALLS)
        addresses = [machine.address for machine in network.values()]
        self.env = {}
        for name, machine in network.items():
            profile = folder / f"{name}.xml"
            profile.write_text(wifi_profile(machine.address, addresses))
            self.env[name] = {
                "ROS_DOMAIN_ID": DOMAIN,
                "FASTRTPS_DEFAULT_PROFILES_FILE": str(profile),
            }
        for name in HOMES:
            with inside(network[name]):
                env = self.env[name]
                stack.enter_context(
                    Background("stand-in", scenario, name, "--floor", folder, env=env)
                )
                job = Background("robot", scenario, name, "--state", folder / name, env=env)
                self.robots[name] = stack.enter_context(job)
        self._stack = stack

    def command(self, *words):
        """From the operator's machine, over the same radio."""
        with inside(self.network["desk"]):
            return self._stack.enter_context(Background(*words, env=self.env["desk"]))

    def send(self, goals):
        return {n: self.command("tell", n, f"go to ({x}, {y})") for n, (x, y) in goals.items()}

    def place(self, name):
        return place(self.folder, name)

    def await_arrival(self, orders, goals):
        for order in orders.values():
            assert order.finish() == 0, order.output
        # One that has made room for a later one goes back.
        until(None, lambda: all(math.dist(self.place(n), goals[n]) < 0.2 for n in orders), "them")

    def least_gaps(self):
        """Between footprints, and from a footprint to a wall."""
        tracks = [track(self.folder, name) for name in HOMES]
        times = np.arange(max(t.t[0] for t in tracks), min(t.t[-1] for t in tracks), 0.04)
        outlines = [
            rectangles(*(np.interp(times, t.t, axis) for axis in (t.x, t.y, np.unwrap(t.yaw))))
            for t in tracks
        ]
        walls = [rectangles(*wall["at"], 0, wall["box"][:2])[0] for wall in WALLS]
        walls = shapely.union_all([shapely.box(0, 0, 6, 4).exterior, *walls])
        return (
            min(shapely.distance(a, b).min() for a, b in itertools.combinations(outlines, 2)),
            min(shapely.distance(outline, walls).min() for outline in outlines),
        )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with machines([*HOMES, "desk"]) as network, ExitStack() as stack:
        site = Site(tmp_path_factory.mktemp("machines"), network, stack)
        for arming in [site.command("arm", name, "--wait", 280) for name in HOMES]:
            while arming.finish():  # a check can lapse between the look and the request
                assert "was not armed" in arming.output or "No real" in arming.output
                arming = site.command(*arming.process.args[3:])
        yield site


@pytest.fixture(autouse=True)
def nothing_touches(site):
    yield
    gaps = site.least_gaps()
    print("least gaps between robots and to walls: {:.3f} and {:.3f} m".format(*gaps))
    assert min(gaps) > 0


def test_they_swap_places(site):
    site.await_arrival(site.send(AWAY), AWAY)


def test_they_swap_back_with_30_percent_loss(site):
    for name in HOMES:
        site.network[name].lose(30)
    site.await_arrival(site.send(HOMES), HOMES)
    for name in HOMES:
        site.network[name].lose(0)


def test_one_is_cut_off_for_ten_seconds_and_one_is_killed_and_the_others_carry_on(site):
    goals = {"ada": (4.7, 2.8), "bo": (1.5, 0.8)}
    starts, orders, victim = {n: site.place(n) for n in HOMES}, site.send(goals), site.robots["cy"]
    orders["cy"] = site.command("tell", "cy", ", then ".join(LAP * 10))

    def kill():
        for process in (*filter(is_alive, victim.family()), victim.process):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    faults = {"bo": lambda: site.network["bo"].lose(100), "cy": kill}

    def strike_those_that_walk():
        for name in [n for n in faults if math.dist(site.place(n), starts[n]) > 0.15]:
            faults.pop(name)()
        return not faults

    until(None, strike_those_that_walk, "both to set off")
    time.sleep(10)
    site.network["bo"].lose(0)
    site.await_arrival({name: orders[name] for name in ("ada", "bo")}, goals)
    assert "done" not in orders["cy"].output, "it was killed on its way"
