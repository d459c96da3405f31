"""The objects on the stage: their poses, and who holds them."""
