"""Searches on hardware: in worker processes, so that none delays the guard or the beacons."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from concurrent.futures import Future, ProcessPoolExecutor

from quadrille.body.hardware_settings import hardware_settings
from quadrille.messages.base import CancelJob, Job, Message
from quadrille.world.scenario import Site

NICENESS = 3  # added to a worker's, so that the reasoner gets the core first
PATIENCE = 1.0  # s for which a job may hold up the pool's end

_sites: list[Site] = []  # in a worker, the one that its jobs are given


class Workers:
    """The pool of processes that run a real robot's searches.

    They are forked, to share the planning maps and compiled kernels. So make it before any thread
    starts.
    """

    def __init__(self, site: Site) -> None:
        context = multiprocessing.get_context("fork")
        others = set(multiprocessing.active_children())
        self._pool = ProcessPoolExecutor(hardware_settings().workers, context, _begin, (site,))
        self._pool.submit(int).result()  # the first job is what starts them
        self._processes = set(multiprocessing.active_children()) - others
        self._running: dict[str, Future[Message]] = {}

    def take(self, now: float, request: Job | CancelJob) -> None:
        """A cancelled job that has begun runs to its end, and its result is dropped."""
        if (earlier := self._running.pop(request.key, None)) is not None:
            earlier.cancel()
        if isinstance(request, Job):
            self._running[request.key] = self._pool.submit(_work, request)

    def results(self, now: float) -> list[Message]:
        """The results of the jobs that have finished. Raises BrokenProcessPool if a worker died."""
        done = [key for key, job in self._running.items() if job.done()]
        return [self._running.pop(key).result() for key in done]

    def close(self) -> None:
        """Shuts the pool down and waits for it, killing the workers if a job runs on.

        Without the wait, Python's exit races with the pool's own thread, and prints an error.
        """
        deadline = threading.Timer(PATIENCE, self._kill)
        deadline.start()
        self._pool.shutdown(cancel_futures=True)
        deadline.cancel()

    def _kill(self) -> None:
        for process in self._processes:
            process.kill()


def _begin(site: Site) -> None:
    _sites.append(site)
    os.nice(NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)


def _work(job: Job) -> Message:
    return job.run(_sites[0])
