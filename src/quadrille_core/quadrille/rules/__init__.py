"""Ordered IF/THEN rulesets."""
