"""The dynamic level: state estimate, convex MPC and swing legs, ending in joint torques."""
