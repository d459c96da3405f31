"""Other names for those of `person_strips`."""

from quadrille.navigation.person_strips import Strip, strip_of

Lane, lane_of = Strip, strip_of
