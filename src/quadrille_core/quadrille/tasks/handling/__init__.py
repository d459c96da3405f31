"""Handling objects, with a leg as an arm."""
