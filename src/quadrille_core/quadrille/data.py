"""Finds the bundled config/, rules/ and urdf/ folders, and reads the settings in force."""

from __future__ import annotations

import functools
import sys
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from quadrille.errors import InputError
from quadrille.packages import path_variable

DEMO = "demo"  # the one YAML file in config/ that holds no settings


class Settings(BaseModel):
    """Base of the typed view of a file in config/."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    extensible: ClassVar[tuple[str, ...]] = ()  # the sections to which a user may add entries


SettingsT = TypeVar("SettingsT", bound=Settings)


@functools.cache
def data_root() -> Path:
    """Where config/, rules/ and urdf/ are: in a wheel, a checkout or an install space."""
    package = Path(__file__).resolve().parent
    candidates = [
        package / "share",
        *package.parents[2:3],
        *(prefix / "share" / "quadrille_bringup" for prefix in path_variable("AMENT_PREFIX_PATH")),
    ]
    for folder in candidates:
        if (folder / "config").is_dir() and (folder / "urdf").is_dir():
            return folder
    raise InputError(
        "cannot find config/ and urdf/. Build quadrille_bringup and source setup.bash."
    )


@functools.cache
def settings_files() -> dict[str, Path]:
    """The bundled ones, by name."""
    paths = sorted((data_root() / "config").glob("*.yaml"))
    return {path.stem: path for path in paths if path.stem != DEMO}


@functools.cache
def bundled_settings(name: str) -> Any:
    """config/NAME.yaml as plain data, which is shared and must not be written."""
    path = data_root() / "config" / f"{name}.yaml"
    try:
        return YAML(typ="safe").load(path)
    except (OSError, YAMLError) as error:
        raise InputError(str(error), path) from None


class SettingsSource:
    """Where `load_settings` reads: the bundled files. `world.config.Config` adds a user's."""

    changed: Mapping[str, Any] = {}  # the whole content of each file that has changes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SettingsSource) and self.changed == other.changed

    def __hash__(self) -> int:
        return hash(frozenset(self.changed))

    def values(self, name: str) -> Any:
        return self.changed[name] if name in self.changed else bundled_settings(name)

    def read(self, name: str, kind: type[SettingsT]) -> SettingsT:
        try:
            return kind.model_validate(self.values(name))
        except ValidationError as error:
            first = error.errors()[0]
            message = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
            raise InputError(message, settings_files()[name]) from None


_source = SettingsSource()


def load_settings(name: str, kind: type[SettingsT]) -> SettingsT:
    """config/NAME.yaml with the changes that are in force, read once."""
    return cast(SettingsT, _read_settings(name, cast(Hashable, kind)))


@functools.cache
def _read_settings(name: str, kind: type[Settings]) -> Settings:
    return _source.read(name, kind)


def use_settings(source: SettingsSource) -> None:
    """Puts those settings in force for the whole process."""
    global _source
    earlier, _source = _source, source
    if source is not earlier and source != earlier:
        _forget_cached()


def settings_source() -> SettingsSource:
    return _source


def revise_settings(
    source: SettingsSource, name: str, kind: type[Settings], path: Sequence[str]
) -> None:
    """Puts one value of `source` in force, in the typed view that running components hold.

    Nothing that was worked out from the old value is worked out again.
    """
    global _source
    old: Any = load_settings(name, kind)
    new: Any = source.read(name, kind)
    for key in path:
        section = old if isinstance(old, dict) else vars(old)
        old, new = section[key], (new if isinstance(new, dict) else vars(new))[key]
    section[path[-1]], _source = new, source


@contextmanager
def restoring_settings() -> Iterator[None]:
    """A context that, on leaving, restores the settings that are in force now."""
    earlier = _source
    try:
        yield
    finally:
        use_settings(earlier)


def _forget_cached() -> None:
    """Empties every module-level `functools` cache of the core, since any may rest on a setting.

    What is kept for a Site needs no emptying, since a Site is used under its scenario's alone.
    """
    _read_settings.cache_clear()
    for name, module in list(sys.modules.items()):
        if name.startswith("quadrille.") and name != __name__:
            for value in list(vars(module).values()):
                if type(value) is type(data_root) and value.__module__ != __name__:
                    value.cache_clear()
