"""The reasoner's component for getting about among peers. docs/traffic.md describes the whole."""
