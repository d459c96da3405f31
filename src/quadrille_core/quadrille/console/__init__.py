"""The live console and the HTTP interface, which `up` and `console` serve."""
