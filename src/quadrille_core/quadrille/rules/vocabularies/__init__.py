"""One module for each ruleset. STEM.py defines the VOCABULARY of rules/STEM.rules."""
