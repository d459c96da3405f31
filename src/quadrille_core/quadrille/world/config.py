"""A user's changes to the settings, in layers that each know their file and lines."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from quadrille.data import (
    SettingsSource,
    SettingsT,
    bundled_settings,
    settings_files,
    settings_source,
    use_settings,
)
from quadrille.errors import InputError, unknown_name
from quadrille.world.document import Document, Location
from quadrille.world.schema import QUOTED_LENGTH, fault_cause, fault_location

CONFIG_VARIABLE = "QUADRILLE_CONFIG"
SUFFIXES = (".yaml", ".yml", ".json")
PARAMETER = "a ROS parameter"  # the origin of a layer that came from no file
BACKUPS = ("~", ".bak", ".orig")


@dataclass(frozen=True)
class Layer:
    """Changes from one source, by file and key. Scalars are text, as a Document has them."""

    changes: Any
    origin: Document | str  # a file, or words for a source that has no lines
    within: Location = ()  # where in the document they are
    one_file: bool = False  # the document is named after a settings file, and has its keys alone

    def holds(self, location: Location) -> bool:
        value = self.changes
        for key in location:
            if not isinstance(value, dict):
                break
            value = value.get(_spelt_as(str(key), value))
        return value is not None

    def error(self, message: str, location: Location) -> InputError:
        if isinstance(self.origin, str):
            return InputError(f"{self.origin}: {message}")
        return self.origin.error(message, *self.within, *location[self.one_file :])

    def where(self, location: Location) -> str:
        return str(self.error("", location)).removesuffix(": ")


class Config(SettingsSource):
    """The settings in force: the bundled, the `given` layers, the scenario's, then ROS's."""

    def __init__(
        self,
        given: tuple[Layer, ...] = (),
        scenario: tuple[Layer, ...] = (),
        parameters: tuple[Layer, ...] = (),
    ) -> None:
        self.given, self.scenario, self.parameters = given, scenario, parameters
        self._layers = (*given, *scenario, *parameters)
        self.changed = {}
        for layer in self._layers:
            if not isinstance(layer.changes, dict):
                raise layer.error("expected settings by file, as in {traffic: {...}}.", ())
            for written, changes in layer.changes.items():
                if (name := written.lower()) not in settings_files():
                    raise layer.error(_unknown_file(name), (written,))
                self.changed[name] = _merged(self.values(name), changes, layer, (name,))

    def read(self, name: str, kind: type[SettingsT]) -> SettingsT:
        self._check_keys(self.values(name), bundled_settings(name), kind, (name,))
        try:
            return kind.model_validate(self.values(name))
        except ValidationError as error:
            fault = error.errors()[0]
            raise self.error(fault_cause(fault), (name, *fault_location(fault))) from None

    def overridden(self, key: str, value: Any) -> Config:
        """These settings with one more parameter, by its dotted key."""
        layer = Layer(nested(key, _as_text(value)), PARAMETER)
        location = tuple(key.split("."))
        others = (each for each in self.parameters if not each.holds(location))
        return Config(self.given, self.scenario, (*others, layer))

    def entries(self, name: str) -> dict[Location, Any]:
        """Each single value of that file. A list counts as one."""
        return dict(_leaves(self.values(name), (name,)))

    def record(self) -> dict[str, Any]:
        """Every setting, in a form that `read_layers` takes back."""
        return {name: _typed(self.values(name)) for name in settings_files()}

    def layer_of(self, location: Location) -> Layer | None:
        """The one that has the last word there, if any has a word."""
        return next((layer for layer in self._layers[::-1] if layer.holds(location)), None)

    def error(self, message: str, location: Location) -> InputError:
        """About that setting, at the line that set it or its section."""
        message = f"{dotted(location)}: {message}"
        for end in range(len(location), 0, -1):
            if layer := self.layer_of(location[:end]):
                return layer.error(message, location)
        return InputError(message, settings_files()[str(location[0])])

    def _check_keys(
        self, value: Any, bundled: Any, kind: Any, location: Location, extensible: bool = False
    ) -> None:
        if not isinstance(value, dict):
            return
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            kinds = {key: field.annotation for key, field in kind.model_fields.items()}
        elif isinstance(bundled, dict):
            kinds = dict.fromkeys(value if extensible else bundled, get_args(kind)[-1])
        else:
            return
        for key, inner in value.items():
            here = (*location, key)
            if key not in kinds:
                advice = " Put a space after the colon." if ":" in key else ""
                raise self.error(unknown_name("key", key[:QUOTED_LENGTH], kinds) + advice, here)
            is_open = key in getattr(kind, "extensible", ())
            self._check_keys(inner, (bundled or {}).get(key), kinds[key], here, is_open)


_parameters: tuple[Layer, ...] = ()


def use_parameters(layers: tuple[Layer, ...]) -> None:
    """Sets this process's ROS parameters, which go over any scenario that it then reads."""
    global _parameters
    _parameters = layers


def config_in_force() -> Config:
    source = settings_source()
    return source if isinstance(source, Config) else Config()


def read_layers(source: str | Path | Mapping[str, Any] | None = None) -> tuple[Layer, ...]:
    """Reads changes from a folder, a file or a mapping; with None, from QUADRILLE_CONFIG."""
    if isinstance(source, Mapping):
        return (Layer(_as_text(source), "config"),)
    if not (source := source or os.environ.get(CONFIG_VARIABLE)):
        return ()
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's raises on an unknown user)
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        return (_file_layer(path),)
    try:
        files = sorted(file for file in path.iterdir() if not file.name.startswith("."))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", path) from None
    found: dict[str, Path] = {}
    for file in files:
        name = file.name.lower().partition(".")[0]
        if file.suffix.lower() in SUFFIXES:
            if file.stem.lower() not in settings_files():
                raise InputError(_unknown_file(file.stem), file)
            if found.setdefault(name, file) != file:
                raise InputError(f"{found[name].name} is here too. Keep one.", file)
        elif name in settings_files() and file.is_file() and not file.name.endswith(BACKUPS):
            raise InputError(f"this would not be read. Call it {name}.yaml.", file)
    return tuple(map(_file_layer, found.values()))


def use_scenario_settings(document: Document, given: tuple[Layer, ...] | None = None) -> Config:
    """Puts a scenario's `config` in force, over the layers `given` or else QUADRILLE_CONFIG's."""
    changes = document.top_level.get("config")
    own = () if changes is None else (Layer(changes, document, ("config",)),)
    config = Config(read_layers() if given is None else given, own, _parameters)
    use_settings(config)
    return config


def is_config_file(document: Document) -> bool:
    """Whether it is meant as settings, even if broken ones, and not as a scenario or a map."""
    data = document.top_level
    keys = data.keys()
    if keys & {"floor", "map", "world", "site", "image"} or isinstance(data.get("robots"), list):
        return False
    return not settings_files().keys().isdisjoint({document.path.stem.lower(), *keys})


def dotted(location: Location) -> str:
    return ".".join(str(step)[:QUOTED_LENGTH] for step in location)


def nested(key: str, value: Any) -> Any:
    """The changes that set one dotted key."""
    for step in reversed(key.split(".")):
        value = {step: value}
    return value


def _file_layer(path: Path) -> Layer:
    document = Document(path)
    if (name := path.stem.lower()) in settings_files():
        return Layer({name: document.data}, document, one_file=True)
    return Layer({} if document.data is None else document.data, document)


def _unknown_file(name: str) -> str:
    return unknown_name("settings file", name[:QUOTED_LENGTH], settings_files())


def _spelt_as(key: str, known: Mapping[str, Any]) -> str:
    """Keys may be in any letter case."""
    return key if key in known else next((k for k in known if k.lower() == key.lower()), key)


def _merged(base: Any, changes: Any, layer: Layer, location: Location) -> Any:
    """Sections are merged key by key. Anything else is replaced, unless by an empty value."""
    if not isinstance(base, dict):
        return base if changes is None else changes
    if not isinstance(changes, dict | None):
        message = f"{dotted(location)}: expected keys and values, as in {{key: value}}."
        raise layer.error(message, location)
    merged, seen = dict(base), set()
    for written, change in (changes or {}).items():
        if (key := _spelt_as(written, base)) in seen:
            raise layer.error(f'"{key}" is given twice. Keep one.', (*location, written))
        seen.add(key)
        merged[key] = _merged(base.get(key), change, layer, (*location, key))
    return merged


def _leaves(value: Any, location: Location) -> Iterator[tuple[Location, Any]]:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _leaves(inner, (*location, key))
    else:
        yield location, _typed(value)


def _as_text(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _as_text(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_as_text(inner) for inner in value]
    return None if value is None else str(value)


def _typed(value: Any) -> Any:
    """With numbers and truth values in place of their text."""
    if isinstance(value, dict):
        return {key: _typed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_typed(inner) for inner in value]
    if not isinstance(value, str):
        return value
    with suppress(ValueError):
        if math.isfinite(number := float(value)):
            return int(value) if value.lstrip("+-").isdecimal() else number
    return {"true": True, "false": False}.get(value.lower(), value)
