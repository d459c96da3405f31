"""Takes this computer's folders out of text that is to be sent to others."""

from __future__ import annotations

import functools
import os
import re
from typing import Any

PATH_START = re.compile(r"(?<![\w/.<])/(?=[^/\s])")


def without_folders(data: Any) -> Any:
    """JSON data in which each absolute path has lost the folders that exist here."""
    if isinstance(data, str):
        return _shortened(data) if "/" in data else data
    if isinstance(data, dict):
        return {key: without_folders(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [without_folders(value) for value in data]
    return data


def _shortened(text: str) -> str:
    """The file system says where a path's folders end, since their names may hold spaces."""
    kept, done = [], 0
    for match in PATH_START.finditer(text):
        start = end = match.start()
        if start < done:
            continue
        while (slash := text.find("/", end + 1)) > 0 and _is_folder(text[start:slash]):
            end = slash
        if end > start:
            kept.append(text[done:start])
            done = end + 1
    return "".join([*kept, text[done:]])


@functools.lru_cache(maxsize=1024)
def _is_folder(path: str) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 - unlike Path's, it takes any text without raising
