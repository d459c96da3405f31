"""Where beacons put the other robots, which are no part of the ground."""

from __future__ import annotations

import numpy as np

from quadrille.agent.traffic.neighbours import Neighbours
from quadrille.geometry import Array

MARGIN = 0.15  # m round a footprint
BEACON_AGE = 0.4  # s for which a peer may have walked since its last beacon


def bodies_of(neighbours: Neighbours) -> Array:
    """Rows of x, y, yaw, half length and half width."""
    rows: list[float] = []
    for peer in neighbours.peers.values():
        beacon, (length, width) = peer.beacon, peer.beacon.footprint
        margin = MARGIN + (0.0 if peer.standing else beacon.speed * BEACON_AGE)
        rows += (*beacon.pose, length / 2 + margin, width / 2 + margin)
    return np.array(rows, float).reshape(-1, 5)
