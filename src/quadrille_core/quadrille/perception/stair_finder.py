"""The flights of stairs that a robot knows: the mapped ones, and those that depth has shown."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Point
from quadrille.messages.stairs import Flight, SeenTerrain
from quadrille.navigation.shapes import barrier_gaps
from quadrille.perception.flight_fit import FlightFit, is_stepped, recognise
from quadrille.perception.noses import noses_in
from quadrille.perception.returns import ABOVE, Returns
from quadrille.perception.settings import sensing_settings
from quadrille.world.scenario import Site

MOVED = 0.08  # m by which a flight's corner must move before routes are told again
SPARE = 0.3  # m round a flight within which no other is looked for
BY_AN_EDGE = 2.5  # m from a mapped edge within which something unmapped may lead up it
USUAL_WIDTH = 0.9  # m
DOUBT_CELL = 1.0  # m
CORNERS = np.array([(0, 0.5), (0, -0.5), (1, 0.5), (1, -0.5)])


class StairFinder:
    """Fits each flight in view to every frame, so that feet find it where it truly is."""

    def __init__(self, site: Site, least_width: float) -> None:
        self._fits = [FlightFit(flight) for flight in site.flights]
        self._sure = list(self._fits)
        self._least_width, self._reach = least_width, sensing_settings().stairs.reach
        walls = (edge.wall for edge in site.edges if edge.why.sheer)
        rows = [(*wall.at, wall.size[0] / 2, 0.0, BY_AN_EDGE) for wall in walls]
        self._sheer = np.array(rows, float).reshape(-1, 6)
        self._doubts: set[Point] = set()
        self._told = SeenTerrain()
        self.flights = site.flights  # as last fitted, map frame

    @property
    def unmapped(self) -> tuple[Flight, ...]:
        return tuple(flight for flight in self.flights if not flight.name)

    def look(self, returns: Returns) -> None:
        x, y, z = returns.origin.tolist()
        near = [fit for fit in self._fits if fit.flight.distance(x, y) < self._reach]
        if not (near or returns.surprises):
            return
        noses = noses_in(returns)
        for fit in near:
            noses = noses.chosen(~fit.update(noses, z))
        if returns.surprises:
            for fit in near:
                beyond = [fit.flight.distance(*point) > SPARE for point in noses.points.tolist()]
                noses = noses.chosen(np.array(beyond, bool))
            if (flight := recognise(noses)) is not None:
                (fit := FlightFit(flight)).update(noses, z)
                self._fits += [fit] * is_stepped(fit.flight, returns.points)
        self._sure += [
            fit for fit in self._fits if fit not in self._sure and self._is_sure(fit.flight, x, y)
        ]
        if (flights := tuple(fit.flight for fit in self._sure)) != self.flights:
            self.flights = flights

    def _is_sure(self, flight: Flight, x: float, y: float) -> bool:
        """One that is seen from aside may be wider than it seems, so routes are not yet told."""
        ahead = abs(flight.local(x, y)[1]) < flight.width / 4
        return flight.width >= (self._least_width if ahead else max(USUAL_WIDTH, self._least_width))

    def doubt(self, returns: Returns) -> None:
        """Notes what is unmapped, and stands near a mapped edge."""
        if returns.surprises and len(self._sheer):
            cells = np.unique(
                (returns.points[returns.labels == ABOVE, :2] / DOUBT_CELL).round(), axis=0
            )
            places = cells * DOUBT_CELL
            self._doubts.update(map(tuple, places[barrier_gaps(self._sheer, places) < 0].tolist()))

    def news(self, raised: bool) -> list[SeenTerrain]:
        """For routes, once something has changed enough to matter to them."""
        told, flights = self._told.flights, self.unmapped
        raised &= bool(self.flights)
        if len(told) == len(flights) and all(map(_as_it_was, told, flights)):
            flights = told
            if (len(self._doubts), raised) == (len(self._told.doubts), self._told.raised):
                return []
        self._told = SeenTerrain(flights, tuple(sorted(self._doubts)), raised)
        return [self._told]


def _as_it_was(old: Flight, new: Flight) -> bool:
    before, now = (each.foot.apply(CORNERS * (each.run, each.width)) for each in (old, new))
    same_rise = math.isclose(round(old.rise, 2), round(new.rise, 2), abs_tol=0.011)
    return same_rise and bool(np.linalg.norm(now - before, axis=1).max() < MOVED)
