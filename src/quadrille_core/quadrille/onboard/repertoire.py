"""What this package adds to the executor, in simulation as on hardware."""

from quadrille.onboard.charging import Charging

COMPONENTS = (Charging,)
