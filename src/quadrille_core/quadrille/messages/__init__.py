"""What nodes, peers, bodies and operators say to each other. Every message is immutable."""
