"""The old home of RefusalError."""

from quadrille.language.refusal import RefusalError

__all__ = ["RefusalError"]
