"""Follows a run, and writes the records that need every robot's limbs."""

from __future__ import annotations

import math
from pathlib import Path

from quadrille.messages.base import Decision, Message
from quadrille.report.bag import Bag
from quadrille.report.page import write_report
from quadrille.report.replay import Replay
from quadrille.report.settings import report_settings
from quadrille.report.snapshots import models_of, movable_objects, take_snapshot
from quadrille.stage.observer import Observer
from quadrille.stage.recorder import writing
from quadrille.stage.result import RunResult
from quadrille.stage.run import Run


def full_records(out: Path | None, video: Path | None = None) -> list[Observer]:
    """What `run` and `up` add to a Run's own records: run.mcap, report.html and a video."""
    if video is not None:
        from quadrille.report.video import check_video

        check_video(video, out)
    return [] if out is None else [FullRecords(out, video)]


class FullRecords(Observer):
    """The observer that writes run.mcap, report.html and the video."""

    def __init__(self, out: Path, video: Path | None) -> None:
        self._out, self._video, self._frames = out, video, 0

    def on_start(self, run: Run) -> None:
        self._stage = stage = run.stage
        settings, self._replay = report_settings(), Replay(stage)
        stride = math.ceil(len(stage.robots) / settings.robots_at_full_rate)
        self._stride = min(stride, settings.longest_stride)
        with writing(self._out):
            self._bag = Bag(self._out, models_of(stage), movable_objects(stage))

    def on_frame(self, run: Run) -> None:
        if self._frames % self._stride == 0:
            shot = take_snapshot(run.stage)
            halted = run.stage.robots.keys() - run.live if self._frames else ()  # none has booted
            self._replay.add_shot(
                shot, halted, [*filter(run.stage.batteries.is_flat, run.stage.robots)]
            )
            with writing(self._out):
                self._bag.add_shot(shot)
        self._frames += 1

    def on_message(self, run: Run, robot: str, message: Message) -> None:
        self._replay.note(run.time, robot, message)
        if isinstance(message, Decision):
            with writing(self._out):
                self._bag.add_decision(run.time, robot, message)

    def on_end(self, result: RunResult) -> None:
        with writing(self._out):
            self._bag.close()
            if self._replay.rows:
                self._replay.finish()
                write_report(self._out, self._stage, self._replay, result)
        if self._video is not None and self._replay.rows:
            from quadrille.report.video import write_video

            write_video(self._video, self._stage, self._replay)
