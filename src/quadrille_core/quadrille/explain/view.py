"""Where everything is at one moment, as a forest of frames."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field

from quadrille.body.model import RobotModel
from quadrille.body.tree import TRUNK
from quadrille.explain.stance import Stance, stance_of
from quadrille.geometry import Array, Pose2
from quadrille.messages.base import FactValue
from quadrille.world.frames import FrameForest, Frames, Transform
from quadrille.world.objects import Thing
from quadrille.world.scenario import Site
from quadrille.world.terrain import Terrain

MAP = "map"


@dataclass(frozen=True, eq=False)
class View:
    """The geometry at one moment: a live robot's beliefs, or from records the simulator's truth."""

    model: RobotModel
    site: Site
    map_from_trunk: Array  # (4, 4)
    angles: Array | None  # None if its joints were not recorded
    peers: Mapping[str, Pose2] = field(default_factory=dict)
    ages: Mapping[str, float] = field(default_factory=dict)  # s since each peer was heard
    things: Mapping[str, Thing] = field(default_factory=dict)
    facts: Mapping[str, FactValue] = field(default_factory=dict)  # as in an Outlook
    seed: int = 0

    @functools.cached_property
    def names(self) -> dict[str, str]:
        """The frame of each peer, object, obstacle, zone and place."""
        return {name: f"{kind}/{name}" for kind, name, _ in self._placed}

    @functools.cached_property
    def frames(self) -> Frames:
        frames, links = FrameForest(), self.model.links
        frames.set(MAP, TRUNK, Transform.from_matrix(self.map_from_trunk))
        for link in (*links.fixed, *(() if self.angles is None else links.moving(self.angles))):
            (x, y, z), (i, j, k, w) = link.translation, link.rotation
            frames.set(link.parent, link.child, Transform((x, y, z), (i, j, k, w)))
        for kind, name, map_from_it in self._placed:
            frames.set(MAP, f"{kind}/{name}", map_from_it)
        return frames

    @functools.cached_property
    def stance(self) -> Stance | None:
        if self.angles is None:
            return None
        ground = Terrain.walkable(self.site, self.seed)
        return stance_of(self.model, self.map_from_trunk, self.angles, ground)

    @functools.cached_property
    def _placed(self) -> list[tuple[str, str, Transform]]:
        site, flat, spatial = self.site, Transform.from_pose2, Transform.from_matrix
        places = {name: Pose2(*p.position, p.yaw or 0.0) for name, p in site.places.items()}
        return [
            *(("zones", name, flat(zone.at)) for name, zone in site.zones.items()),
            *(("places", name, flat(pose)) for name, pose in places.items()),
            *(("obstacles", obstacle.name, flat(obstacle.at)) for obstacle in site.obstacles),
            *(("objects", name, spatial(thing.pose)) for name, thing in self.things.items()),
            *(("peers", name, flat(pose)) for name, pose in self.peers.items()),
        ]
