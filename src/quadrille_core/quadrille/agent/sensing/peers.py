"""Where beacons put the other robots, which are no part of the ground."""

from __future__ import annotations

import numpy as np

from quadrille.agent.traffic.neighbours import Neighbours
from quadrille.geometry import Array

MARGIN = 0.15  # m round a footprint
BEACON_AGE = 0.4  # s for which a peer may have walked since its last beacon


def bodies_of(neighbours: Neighbours) -> Array:
    """Rows of x, y, yaw, half length and half width."""
    rows = []
    for peer in neighbours.peers.values():
        beacon = peer.beacon
        margin = MARGIN + (0.0 if peer.standing else beacon.speed * BEACON_AGE)
        rows.append((*beacon.pose, *(side / 2 + margin for side in beacon.footprint)))
    return np.array(rows, float).reshape(-1, 5)
