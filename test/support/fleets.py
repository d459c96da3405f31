"""Starts the command in the background, and watches its processes."""

import os
import signal
import subprocess
import tempfile
import time
from contextlib import suppress

import psutil

from support.runs import COMMAND

PATIENCE = 300  # s of wall time: only a hang may take this long


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def recorded_time(out):
    """The last time in a run's poses.csv so far."""
    with suppress(FileNotFoundError, IndexError, ValueError):
        return float((out / "poses.csv").read_text().splitlines()[-2].split(",")[0])
    return 0.0


class Background:
    """`quadrille ARGUMENTS` as a terminal's job. Leaving it kills whatever is left of that job."""

    def __init__(self, *arguments, env=None):
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self._family = set()
        self.process = psutil.Popen(
            [*COMMAND, *map(str, arguments)],
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in (*self.family(), self.process):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        print(self.output)
        self._log.close()

    @property
    def output(self):
        self._log.seek(0)
        return self._log.read()

    def family(self):
        """Every descendant seen so far."""
        with suppress(psutil.NoSuchProcess):
            self._family.update(self.process.children(recursive=True))
        return self._family

    def member(self, word):
        """The youngest living descendant with `word` in its name or its command line."""
        living = filter(is_alive, self.family())
        found = [p for p in living if word in " ".join([p.name(), *p.cmdline()])]
        return max(found, key=psutil.Process.create_time)

    def wait_until(self, condition, what):
        def met():
            ended = self.process.poll() is not None
            result = condition()
            assert result or not ended, f"it ended before {what}"
            return result

        result = wait_until(met, what)
        self.family()
        return result

    def wait_for_time(self, out, seconds):
        self.wait_until(lambda: recorded_time(out) >= seconds, f"{seconds} s of records")

    def interrupt(self):
        """Ctrl-C, which goes to the whole process group."""
        self.family()
        os.killpg(self.process.pid, signal.SIGINT)

    def finish(self):
        """The exit status, once none of its processes is left."""
        status = self.process.wait(PATIENCE)
        wait_until(lambda: not any(map(is_alive, self._family)), "its processes to end")
        assert "Traceback" not in self.output
        return status
