"""The radio's faults, the job queue and the pacer."""

from collections import Counter

import pytest

from quadrille.messages.base import CancelJob, Job
from quadrille.stage.jobs import JobQueue
from quadrille.stage.pacer import Pacer
from quadrille.stage.radio import Receiver
from quadrille.world.scenario import Faults, PartitionFault


def listen(faults, seed=0, receiver="ada", sender="bo", count=2000):
    """The frames in which each message was sent and heard."""
    radio, heard = Receiver(receiver, faults, seed), []
    for frame in range(count + 50):
        if frame < count:
            radio.accept(frame * 0.04, sender, frame)
        heard += [(sent, frame) for sent in radio.due(frame * 0.04)]
    return heard


def test_a_radio_without_faults_delivers_each_message_once_and_at_once():
    assert listen(Faults()) == [(frame, frame) for frame in range(2000)]


def test_a_bad_radio_loses_delays_reorders_and_repeats():
    heard = listen(Faults(loss=0.3, delay=0.4))
    order = [sent for sent, _ in heard]
    assert len(set(order)) / 2000 == pytest.approx(0.7, abs=0.03)
    assert max(frame - sent for sent, frame in heard) == 10
    assert order != sorted(order)
    assert max(Counter(order).values()) == 2


def test_faults_follow_the_seed_and_differ_between_receivers():
    faults = Faults(loss=0.3)
    assert listen(faults) == listen(faults)
    assert listen(faults, seed=1) != listen(faults) != listen(faults, receiver="cy")


@pytest.mark.parametrize(("cut", "lost"), [("ada", 25), ("bo", 25), ("cy", 0)])
def test_a_partition_cuts_one_robot_off_both_ways(cut, lost):
    heard = listen(Faults(partitions=(PartitionFault(cut, 1.0, 1.0),)), count=100)
    assert set(range(100)) - {sent for sent, _ in heard} == set(range(25, 25 + lost))


def test_a_job_takes_its_simulated_time_and_can_be_replaced_or_cancelled():
    jobs = JobQueue("site")
    jobs.take(1.0, Job("route", lambda site: pytest.fail("it was replaced")))
    jobs.take(1.0, Job("knot", lambda site: pytest.fail("it was cancelled")))
    jobs.take(1.04, Job("route", lambda site: f"a way across the {site}"))
    jobs.take(1.04, CancelJob("knot"))
    assert [jobs.results(t) for t in (1.08, 1.12, 1.16)] == [[], ["a way across the site"], []]


class Wall:
    """A wall clock that only the test moves."""

    def __init__(self, factor):
        self.now = 0.0
        self.pacer = Pacer(factor, lambda: self.now)

    def idle(self, seconds):
        self.now += max(seconds, 1e-9)

    def frames(self, count, cost):
        began = self.now
        for _ in range(count):
            self.pacer.wait(0.04, self.idle)
            self.now += cost
        return self.now - began


@pytest.mark.parametrize(("factor", "seconds"), [(1.0, 10), (0.2, 50), (100, 2.5), (None, 2.5)])
def test_the_pacer_keeps_to_its_factor_when_the_machine_can(factor, seconds):
    assert Wall(factor).frames(250, cost=0.01) == pytest.approx(seconds, rel=0.01)


def test_the_pacer_does_not_race_after_a_stall():
    wall = Wall(1.0)
    wall.frames(1, cost=30)
    assert wall.frames(250, cost=0) == pytest.approx(10, abs=0.3)
