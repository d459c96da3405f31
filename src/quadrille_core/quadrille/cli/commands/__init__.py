"""Each module adds its commands with `register(app)`, and does its heavy imports inside them."""
