"""How a run learns that its physics has stopped."""


class PhysicsError(Exception):
    """Gazebo died, hung or never started."""
