"""The two ways in which an order is refused."""

from __future__ import annotations

from quadrille.errors import InputError


class RefusalError(InputError):
    """An order will not be run. The message gives the reason, in words for whoever gave it."""


class UnableError(RefusalError):
    """The order is understood, but this robot cannot do it as things stand."""
