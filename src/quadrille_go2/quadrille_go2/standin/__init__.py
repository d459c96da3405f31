"""A stand-in for a Go2, which speaks the vendor's topics on loopback and nowhere else."""
