"""Expands a xacro file as it was shipped, without its package being built or installed."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path
from unittest.mock import patch

import xacro
from xacro import substitution_args

from quadrille.errors import InputError, unknown_name
from quadrille.packages import package_folders


class _Arguments(dict[str, str]):
    """A file's arguments, which note each name that xacro declares or asks for."""

    def __init__(self, given: Mapping[str, str]) -> None:
        super().__init__(given)
        self.known: set[str] = set()
        self.lacking = ""

    def __contains__(self, name: object) -> bool:
        self.known.add(str(name))
        return super().__contains__(name)

    def __getitem__(self, name: str) -> str:
        if name not in self:
            self.lacking = name
        return super().__getitem__(name)


def expand(path: Path, given: Mapping[str, str]) -> str:
    """The URDF that it stands for. A package that is not found matters only if it is included."""
    arguments, absent = _Arguments(given), set[str]()

    def find(package: str) -> str:
        if (folder := next(package_folders(package, path.parent), None)) is None:
            absent.add(package)
        return str(folder or f"package://{package}")

    # xacro has no hooks: it asks ament for packages, and opens files in the locale's encoding.
    with (
        patch.object(substitution_args, "_eval_find", find),
        patch.dict(vars(substitution_args)["_eval_dict"], find=find),
        patch.dict(vars(xacro), open=functools.partial(open, mode="rb")),
    ):
        try:
            urdf = str(xacro.process_file(str(path), mappings=arguments).toxml())
        except Exception as error:  # xacro evaluates expressions, which can raise anything
            raise InputError(_cause(str(error), arguments.lacking, absent), path) from None
    for name in given.keys() - arguments.known:
        raise InputError(f"model_args: {unknown_name('argument', name, arguments.known)}", path)
    return urdf


def _cause(error: str, argument: str, absent: set[str]) -> str:
    if argument:
        return (
            f'its argument "{argument}" has no default. Give it to the robot in the scenario, '
            f"as in model_args: {{{argument}: VALUE}}."
        )
    if packages := sorted(package for package in absent if f"package://{package}" in error):
        return (
            f'it includes a file of the package "{packages[-1]}", which was not found. Put that '
            "package beside this one, or source the workspace that has it."
        )
    return f"xacro cannot expand it: {error}"
