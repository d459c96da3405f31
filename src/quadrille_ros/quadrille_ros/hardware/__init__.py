"""A real robot's processes: nodes round `quadrille.onboard`."""
