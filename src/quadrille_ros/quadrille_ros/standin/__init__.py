"""A stand-in for a base, and the benchmark that tries real robots' software against stand-ins."""
