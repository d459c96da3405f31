"""Compiles inner loops with Numba."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """The function in machine code, compiled at its first call and kept on disk."""
    return cast(Function, numba.njit(cache=True, nogil=True)(function))
