"""Compiles inner loops with Numba."""

from __future__ import annotations

import contextlib
import fcntl
import inspect
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_changed: dict[str, float] = {}  # when each module, or one whose compiled code it uses, was written
_turn = threading.RLock()
_compiling: list[Path] = []


def compiled(function: Function) -> Function:
    """The function in machine code, compiled at its first call and kept on disk."""
    dispatcher: Any = numba.njit(cache=True, nogil=True)(function)
    if hasattr(dispatcher, "stats"):  # not under NUMBA_DISABLE_JIT
        cache = Path(dispatcher.stats.cache_path)
        dispatcher.compile = _one_process_at_a_time(cache)(dispatcher.compile)
        if function.__module__ not in _changed:
            _drop_stale_code(function, cache)
    return cast(Function, dispatcher)


@contextlib.contextmanager
def _one_process_at_a_time(cache: Path) -> Iterator[None]:
    """Robots that start together then load what the first has compiled."""
    with _turn, contextlib.ExitStack() as held:
        if not _compiling:  # a kernel's callees are compiled within its turn
            lock = held.enter_context((cache / "compiling.lock").open("a"))
            fcntl.flock(lock, fcntl.LOCK_EX)
        _compiling.append(cache)
        held.callback(_compiling.pop)
        yield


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
