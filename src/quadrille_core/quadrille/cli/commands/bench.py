"""`quadrille bench`."""

from __future__ import annotations

import importlib
import os
import pkgutil
from pathlib import Path
from types import ModuleType
from typing import Annotated

import typer

from quadrille.cli.options import ConfigOption
from quadrille.errors import InputError, unknown_name


def register(app: typer.Typer) -> None:
    app.command()(bench)


def bench(
    names: Annotated[
        list[str] | None, typer.Argument(help="Benchmarks to run; all if none.")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Fewer seeds and shorter runs.")] = False,
    list_them: Annotated[bool, typer.Option("--list", help="Name the benchmarks.")] = False,
    maps: Annotated[
        Path | None, typer.Option(help="A folder with the public movingai/ and nav2/ maps.")
    ] = None,
    config: ConfigOption = None,
    controller: Annotated[
        Path | None, typer.Option(help="A policy's manifest, for the benchmark `policy`.")
    ] = None,
    model: Annotated[str, typer.Option(help="The robot that --controller is for.")] = "go2",
) -> None:
    """Measure the figures in the docs. Exits with 1 if one misses its target."""
    from quadrille.bench.figure import CONTROLLER_VARIABLE, MAPS_VARIABLE, MODEL_VARIABLE
    from quadrille.catalogue import open_config

    open_config()
    benchmarks = _benchmarks()
    for name in names or ():
        if name not in benchmarks:
            raise InputError(unknown_name("benchmark", name, benchmarks))
    if maps is not None:
        os.environ[MAPS_VARIABLE] = str(maps.resolve())
    if controller is not None:
        os.environ[CONTROLLER_VARIABLE] = str(controller.resolve())
        os.environ[MODEL_VARIABLE] = str(Path(model).resolve()) if Path(model).is_file() else model
    met = True
    for name in names or benchmarks:
        typer.echo(f"{name}: {benchmarks[name].SUMMARY}")
        if not list_them:
            met &= _report(benchmarks[name], quick)
    raise typer.Exit(0 if met else 1)


def _benchmarks() -> dict[str, ModuleType]:
    from quadrille import bench as package

    modules = {
        found.name: importlib.import_module(f"{package.__name__}.{found.name}")
        for found in pkgutil.iter_modules(package.__path__)
    }
    return {name: module for name, module in modules.items() if hasattr(module, "SUMMARY")}


def _report(benchmark: ModuleType, quick: bool) -> bool:
    from quadrille.bench.figure import UnavailableError

    met = True
    try:
        for figure in benchmark.measure(quick):
            met &= figure.met
            line = f"  {figure.what}: {figure.value:.4g} {figure.unit}".rstrip()
            if figure.target:
                line += f" (target {figure.target}: {'met' if figure.met else 'MISSED'})"
            typer.echo(f"{line}; {figure.note}" if figure.note else line)
    except UnavailableError as error:
        typer.echo(f"  skipped: {error}")
    return met
