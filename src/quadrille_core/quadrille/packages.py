"""Finds a ROS package for a file that names it, whether or not the package is installed."""

from __future__ import annotations

import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

WORKSPACE_DEPTH = 3  # folders under a workspace's src/ that are searched


def path_variable(name: str) -> list[Path]:
    """The folders that an environment variable lists."""
    return [Path(folder) for folder in os.environ.get(name, "").split(os.pathsep) if folder]


def share_folders() -> list[Path]:
    """Those that hold installed packages."""
    own = (Path(sys.prefix), Path(sysconfig.get_path("purelib"), "cmeel.prefix"))
    prefixes = (*own, *path_variable("AMENT_PREFIX_PATH"))
    return [*(prefix / "share" for prefix in prefixes), *path_variable("ROS_PACKAGE_PATH")]


def package_folders(name: str, near: Path) -> Iterator[Path]:
    """Each folder that may be that package, for a file in the folder `near`. Likeliest first."""
    above = (near.resolve(), *near.resolve().parents)
    yield from (folder for folder in above if _name_of(folder) == name)
    yield from filter(os.path.isdir, (root / name for root in (*above, *share_folders())))
    for source in (folder for folder in above if folder.name == "src"):
        for depth in range(1, WORKSPACE_DEPTH + 1):
            manifests = sorted(source.glob("*/" * depth + "package.xml"))
            yield from (each.parent for each in manifests if _name_of(each.parent) == name)


def _name_of(folder: Path) -> str | None:
    """The name in its package.xml, which need not be the folder's."""
    if not os.access(manifest := folder / "package.xml", os.R_OK):
        return None
    found = re.search(r"<name>\s*(\S+?)\s*</name>", manifest.read_text("utf-8", "replace"))
    return found[1] if found else None
