"""Unmapped obstacles as news: what a robot has found, what peers have, and what has gone."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from quadrille.agent.traffic.glimpses import Glimpses
from quadrille.agent.traffic.peer_table import OwnState
from quadrille.agent.traffic.scan_monitor import ScanMonitor
from quadrille.geometry import Array, Point
from quadrille.messages.base import Transmit
from quadrille.messages.traffic import ObstacleNews, ObstacleReport
from quadrille.messages.travel import Obstruction
from quadrille.navigation.obstructions import Obstructions
from quadrille.navigation.scan_geometry import within
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import point_gap

PERIOD = 1.0  # s between reviews, for which a find must also stand before it is told
ON_IT = 0.2  # m from a rectangle within which a return, or another rectangle, is the same thing
BESIDE = 1.0  # m from the robot, within which its depth sensor would have shown an obstacle
SURE = 2  # reviews in a row that show a place empty
SAMPLES = np.array([(-0.5, 0.0), (0.0, 0.0), (0.5, 0.0), (0.0, -0.5), (0.0, 0.5)])
KEPT = 8  # times as many reports as are told, so that old news is not taken for new


@dataclass
class _Entry:
    report: ObstacleReport
    since: float  # when this robot learnt of it
    misses: int = 0


class SharedObstacles:
    """One robot's copy of the latest report on each obstacle. Every robot passes them all on."""

    def __init__(self, me: OwnState, scans: ScanMonitor, own: Obstructions) -> None:
        self._me, self._scans, self._own, self._rules = me, scans, own, settings().sharing
        self._author = f"{me.name}/{me.boot}"
        self._entries: dict[tuple[str, str], _Entry] = {}  # the oldest first
        self._untold: dict[str, tuple[float, Obstruction]] = {}
        self._glimpses = Glimpses(scans)
        self._gone: set[str] = set()  # its own finds that have been seen gone
        self._due = self._told = -math.inf
        self._news = False
        self.hearsay: list[ObstacleReport] = []  # peers' finds that routes are to go round

    def find(self, now: float, obstruction: Obstruction) -> None:
        """Takes what the robot's own depth sensor reports."""
        self._untold[obstruction.name] = (now, obstruction)
        self._glimpses.take(obstruction)
        self._own.doubt(self._gone - self._untold.keys() | self._glimpses.review())

    def hear(self, now: float, news: ObstacleNews) -> None:
        for report in news.reports[: self._rules.most_reports]:
            known = self._entries.get((report.author, report.name))
            if known is None or _rank(report) > _rank(known.report):
                self._keep(now, report)

    def review(self, now: float) -> Iterator[Transmit]:
        """Brings `hearsay` up to date, and tells the news when that is due."""
        if now < self._due or not (self._entries or self._untold):
            return
        self._due = now + PERIOD
        glimpsed = self._glimpses.review()
        settled = (name for name, (time, _) in self._untold.items() if now - time >= PERIOD)
        for name in [name for name in settled if name not in glimpsed]:
            self._report(now, self._untold.pop(name)[1])
        fresh = [
            entry for entry in self._entries.values() if now - entry.since < self._rules.memory
        ]
        fresh = fresh[-self._rules.most_reports :]
        for entry in (entry for entry in fresh if not entry.report.gone):
            entry.misses = (entry.misses + 1) * self._looks_empty(entry.report)
            if entry.misses >= SURE:
                self._keep(now, replace(entry.report, gone=True))
        reports = [self._entries[entry.report.author, entry.report.name].report for entry in fresh]
        self.hearsay = [r for r in reports if not r.gone and r.author != self._author]
        own = (entry.report for entry in self._entries.values())
        gone = (report for report in own if report.gone and report.author == self._author)
        self._gone = {report.name for report in gone if not self._is_by(report)}
        self._own.doubt(self._gone - self._untold.keys() | glimpsed)
        if reports and (self._news or now - self._told >= self._rules.repeat_period):
            self._told, self._news = now, False
            yield Transmit(ObstacleNews(self._me.name, tuple(reports)))

    def near(self, points: Array, reach: float) -> Array:
        """Its own finds and its peers' with their middles near the points, as rows of barriers."""
        told = [(*r.at, r.size[0] / 2, r.size[1] / 2, 0.0) for r in self.hearsay]
        rows = np.vstack([self._own.rows(0.0), *told])
        return rows[within(rows, points, reach)]

    def _report(self, now: float, found: Obstruction) -> None:
        known = self._entries.get((self._author, found.name))
        version = known.report.version + 1 if known else 1
        if found.at is not None:
            report = ObstacleReport(self._author, found.name, version, found.at, found.size)
            self._keep(now, replace(report, tall=self._scans.shows(_samples(report), ON_IT)))
        elif known is not None:
            self._keep(now, replace(known.report, version=version, gone=True))

    def _keep(self, now: float, report: ObstacleReport) -> None:
        self._entries.pop((report.author, report.name), None)
        self._entries[report.author, report.name], self._news = _Entry(report, now), True
        if len(self._entries) > KEPT * self._rules.most_reports:
            del self._entries[next(iter(self._entries))]

    def _looks_empty(self, report: ObstacleReport) -> bool:
        """Whether the range sensor sees through it, or the robot is beside it and finds nothing."""
        if math.dist(report.at.position, self._me.position) > self._scans.reach:
            return False
        samples = _samples(report)
        if report.tall:
            return self._scans.shows_empty(samples)
        if not (self._scans.has_depth and _gap(report, self._me.position) < BESIDE):
            return False
        return not (self._own.covers(samples, 3 * ON_IT) or self._scans.shows(samples, ON_IT))

    def _is_by(self, report: ObstacleReport) -> bool:
        """From near by, a robot trusts its own depth sensor over the word that a find has gone."""
        return _gap(report, self._me.position) < 2 * BESIDE


def _rank(report: ObstacleReport) -> tuple[int, bool]:
    return (report.version, report.gone)


def _samples(report: ObstacleReport) -> Array:
    return report.at.apply(SAMPLES * report.size)


def _gap(report: ObstacleReport, point: Point) -> float:
    return point_gap(*point, *report.at, report.size[0] / 2, report.size[1] / 2)
