"""The processes that run a real robot's searches."""

import subprocess
import sys

from support.fleets import PATIENCE

ENDLESS_SEARCHES = """
import multiprocessing, time
from quadrille.messages.base import Job
from quadrille.onboard.workers import Workers
from quadrille.world.scenario import Site

begun = multiprocessing.get_context("fork").Event()

def search(site):
    begun.set()
    time.sleep(1e6)

workers = Workers(Site(floor=(4.0, 4.0)))
for key in "abcdefgh":
    workers.take(0.0, Job(key, search))
begun.wait()
workers.close()
print(multiprocessing.active_children())
"""


def test_a_search_that_never_ends_does_not_keep_a_robot_from_ending():
    command = [sys.executable, "-c", ENDLESS_SEARCHES]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=True)
    assert (result.stdout, result.stderr) == ("[]\n", "")
