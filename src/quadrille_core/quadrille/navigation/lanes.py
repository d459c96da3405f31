"""Other names for those of `person_strips`."""

from quadrille.navigation.person_strips import Strip, strip_of

Lane = Strip
lane_of = strip_of
