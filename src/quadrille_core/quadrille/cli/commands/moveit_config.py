"""`moveit-config`: writes a robot's SRDF and MoveIt configuration."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from quadrille.cli.options import ConfigOption
from quadrille.cli.output import say
from quadrille.errors import InputError


def register(app: typer.Typer) -> None:
    app.command("moveit-config")(moveit_config)


def moveit_config(
    out: Annotated[Path, typer.Option(help="The folder to write.", metavar="DIR")],
    model: Annotated[
        str, typer.Argument(help="default, an example-robot-data name, or a URDF or xacro file.")
    ] = "default",
    config: ConfigOption = None,
) -> None:
    """Write a robot's SRDF and MoveIt configuration, worked out from its URDF."""
    from quadrille.body.model import load_model
    from quadrille.catalogue import open_config
    from quadrille.motion.limb_planning.moveit_config import config_files

    open_config()
    name = str(Path(model).resolve()) if Path(model).is_file() else model
    files = {out / file: text.encode() for file, text in config_files(load_model(name)).items()}
    try:
        for path, content in files.items():
            if path.exists() and path.read_bytes() != content:
                raise InputError("this file would be lost. Move it, or name another folder.", path)
        out.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            path.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write here: {error.strerror}.", out) from None
    say(f"Wrote {', '.join(path.name for path in files)} in {out}")
