"""The `quadrille` command."""
