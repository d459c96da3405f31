"""Quadrille: one person directs a fleet of four-legged robots."""
