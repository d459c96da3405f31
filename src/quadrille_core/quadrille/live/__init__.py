"""How the live commands and the console find a fleet that is up, and talk to it."""
