"""Routes, traffic and the guard."""
