"""Quadrille: one person directs a fleet of four-legged robots."""

from quadrille import renamed

renamed.install()
