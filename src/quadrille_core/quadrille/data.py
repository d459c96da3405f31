"""Finds the bundled config/, rules/ and urdf/ folders, however Quadrille was installed."""

from __future__ import annotations

import functools
import os
from collections.abc import Hashable
from pathlib import Path
from typing import TypeVar, cast

from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from quadrille.errors import InputError


class Settings(BaseModel):
    """Base of the typed view of a file in config/."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


SettingsT = TypeVar("SettingsT", bound=Settings)


@functools.cache
def data_root() -> Path:
    """Where config/, rules/ and urdf/ are: in a wheel, a checkout or an install space."""
    package = Path(__file__).resolve().parent
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    candidates = [
        package / "share",
        *package.parents[2:3],
        *(Path(prefix, "share", "quadrille_bringup") for prefix in prefixes),
    ]
    for folder in candidates:
        if (folder / "config").is_dir() and (folder / "urdf").is_dir():
            return folder
    raise InputError(
        "cannot find config/ and urdf/. Build quadrille_bringup and source setup.bash."
    )


def load_settings(name: str, kind: type[SettingsT]) -> SettingsT:
    """config/NAME.yaml, read once."""
    return cast(SettingsT, _read_settings(name, cast(Hashable, kind)))


@functools.cache
def _read_settings(name: str, kind: type[Settings]) -> Settings:
    path = data_root() / "config" / f"{name}.yaml"
    try:
        return kind.model_validate(YAML(typ="safe").load(path))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}", path) from None
    except (OSError, YAMLError) as error:
        raise InputError(str(error), path) from None
