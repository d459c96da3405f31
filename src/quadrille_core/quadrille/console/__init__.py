"""The live console that `up` serves to a browser."""
