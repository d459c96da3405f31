"""What the live commands do on every transport.

Subclass CommandsContract and give it an `up` fixture: a fleet of ROBOTS on the usual floor.
"""

import re

import pytest

from support.fleets import Background
from support.runs import quadrille, robot

ROBOTS = [robot("ada", 1, 1), robot("bo", 1, 3), robot("cy", 1, 5)]


def row(name):
    """That robot's state and position, by `status`."""
    listing = quadrille("status", "--wait", 300)
    assert listing.returncode == 0, listing.stderr
    state, x, y = re.search(rf"^{name} +(\w+) +\w+ +(\S+) +(\S+)", listing.stdout, re.M).groups()
    return state, (float(x), float(y))


class CommandsContract:
    def test_tell_follows_an_order_to_its_end(self, up):
        told = quadrille("tell", "bo", "go to (2, 3)")
        assert (told.returncode, told.stdout.splitlines()[-1]) == (0, "bo: done")
        assert row("bo") == ("ready", pytest.approx((2, 3), abs=0.15))

    def test_a_refusal_gives_its_reason(self, up):
        told = quadrille("tell", "bo", "go to the moon")
        assert told.returncode == 1
        assert re.search("bo: refused: .*moon", told.stdout)

    def test_a_misspelt_robot_is_bad_input(self, up):
        told = quadrille("tell", "adda", "go to (2, 2)")
        assert told.returncode == 2
        assert 'Did you mean "ada"?' in told.stderr

    def test_ctrl_c_cancels_the_order(self, up):
        with Background("tell", "cy", "go to (9, 5)") as tell:
            tell.wait_until(lambda: "%" in tell.output, "the order ran")
            tell.interrupt()
            assert tell.finish() == 1
            assert "cy: cancelled" in tell.output

    def test_the_stop_is_latched_until_released(self, up):
        assert quadrille("stop").stdout == "Stopped: ada, bo, cy.\n"
        refused = quadrille("tell", "bo", "go to (3, 3)")
        assert refused.returncode == 1
        assert re.search("refused: .*stop", refused.stdout)
        assert quadrille("release", "bo").stdout == "Released: bo.\n"
        assert re.search(r"ada +stopped .*\nbo +ready ", quadrille("status").stdout)
        assert quadrille("release").returncode == 0
