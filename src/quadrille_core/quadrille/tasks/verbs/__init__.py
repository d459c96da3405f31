"""The built-in verbs: for each, a function from a clause's parts to plan steps."""
