"""The peer table measures far peers seldom. Its answers must be those of measuring them all."""

import math
import random

import numpy as np
import pytest

from quadrille.agent.traffic.peer_table import OwnState, PeerTable
from quadrille.geometry import Footprint, Pose2
from quadrille.messages.traffic import Activity, Beacon
from quadrille.navigation.settings import settings

FOOTPRINT = Footprint(0.7, 0.3)


def beacon(name, sequence, place):
    claim, route = np.array([[*place, 0.0]]), np.array([[0.0, *place]])
    about = (FOOTPRINT, 0.04, 0.6, Activity.WORKING, place, claim, 1, route, False, ())
    return Beacon(name, 1, sequence, Pose2(*place), *about)


@pytest.mark.parametrize("seed", range(10))
def test_near_and_lost_peers_are_exactly_those_that_are(seed):
    chance, silence = random.Random(seed), settings().guard.silence
    me = OwnState("me", 1, FOOTPRINT, 0.04, 0.6, (0.0, 0.0), (0.0, 0.0))
    table, heard, losses = PeerTable(me), {}, 0
    places = {f"r{n}": (chance.uniform(-6, 6), chance.uniform(-6, 6)) for n in range(30)}
    for step in range(1, 400):
        now = step * 0.12
        for name in (name for name in places if chance.random() < 0.12):
            places[name] = tuple(np.clip(np.add(places[name], chance.gauss(0, 0.5)), -7, 7))
            table.hear(now, beacon(name, step, places[name]))
            heard[name] = now
        me.position = (7 * math.sin(now / 3), 7 * math.sin(now / 5))
        losses += len(table.review(now))
        silent = {name for name, time in heard.items() if now - time > silence}
        assert {peer.name for peer in table.lost} == silent
        distance = chance.uniform(7, 13)
        apart = {name: math.dist(places[name], me.position) for name in heard}
        near = {name: apart[name] for name in heard if apart[name] <= distance}
        assert {peer.name: peer.apart for peer in table.within(distance)} == pytest.approx(near)
    assert losses > 10
