"""The simulated depth sensor."""
