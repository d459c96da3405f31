"""Compiles inner loops with Numba."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_changed: dict[str, float] = {}  # when each module, or one whose compiled code it uses, was written


def compiled(function: Function) -> Function:
    """The function in machine code, compiled at its first call and kept on disk."""
    dispatcher: Any = numba.njit(cache=True, nogil=True)(function)
    if function.__module__ not in _changed and hasattr(dispatcher, "stats"):
        _drop_stale_code(function, Path(dispatcher.stats.cache_path))
    return cast(Function, dispatcher)


def _drop_stale_code(function: Callable[..., Any], cache: Path) -> None:
    """Numba notices a change to a function's own file, but not to the files that it calls."""
    source = Path(inspect.getfile(function))
    used = (getattr(value, "__module__", "") for value in function.__globals__.values())
    changed = max([source.stat().st_mtime, *(_changed.get(module, 0.0) for module in used)])
    _changed[function.__module__] = changed
    for index in cache.glob(f"{source.stem}.*.nbi"):
        with contextlib.suppress(FileNotFoundError):
            if index.stat().st_mtime < changed:
                index.unlink()
