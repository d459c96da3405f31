"""The reasoner's faculty for getting about among peers. docs/traffic.md describes the whole."""
