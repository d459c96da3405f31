"""The simulated world: clock, bodies, sensors, faults, records and the in-process transport."""
