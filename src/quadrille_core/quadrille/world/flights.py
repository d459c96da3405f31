"""The flights of stairs that a site's map shows."""

from __future__ import annotations

from quadrille.geometry import Pose2
from quadrille.messages.stairs import Flight
from quadrille.world.scenario import Shape, Site


def flights_of(site: Site) -> tuple[Flight, ...]:
    """In the map frame."""
    return tuple(
        Flight(
            o.at.compose(Pose2(-o.size[0] / 2, 0.0)),
            o.size[2] / o.steps,
            o.size[0] / o.steps,
            o.size[1],
            o.steps,
            name=o.name,
        )
        for o in site.obstacles
        if o.shape is Shape.STAIRS
    )
