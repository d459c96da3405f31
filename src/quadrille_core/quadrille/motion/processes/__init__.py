"""The motion processes. A file here that defines a MotionProcess adds one, with its own bit."""

from __future__ import annotations

import functools
import importlib
import pkgutil

from quadrille.motion.process import MotionProcess


@functools.cache
def discovered() -> dict[str, type[MotionProcess]]:
    """Each process by its file's name, in the order of their bits."""
    found = {}
    for _, name, _ in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{name}")
        for kind in vars(module).values():
            is_process = isinstance(kind, type) and issubclass(kind, MotionProcess)
            if is_process and kind.__module__ == module.__name__:
                found[name] = kind
    return found


def bit_of(process: MotionProcess) -> int:
    """Its bit in a limb's vector. Kinds that are defined elsewhere share the last."""
    return _bits().get(type(process), 1 << len(_bits()))


@functools.cache
def _bits() -> dict[type[MotionProcess], int]:
    return {kind: 1 << index for index, kind in enumerate(discovered().values())}
