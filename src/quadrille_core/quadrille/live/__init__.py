"""How `status`, `tell` and `stop` find a fleet that is up, and talk to it."""
