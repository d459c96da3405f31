"""What runs one robot's software, the same in simulation and on hardware."""
