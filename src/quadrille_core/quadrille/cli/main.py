"""The `quadrille` command."""

from __future__ import annotations

import importlib
import os
import pkgutil
import sys

import typer

from quadrille.cli import commands
from quadrille.cli.output import BAD_INPUT, complain
from quadrille.errors import InputError

# Our matrices are small: a pool of threads in every process only costs time.
THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Direct a fleet of four-legged robots.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main() -> None:
    for setting in THREAD_SETTINGS:
        os.environ.setdefault(setting, "1")
    try:
        make_app()(prog_name="quadrille")
    except InputError as error:
        complain(str(error))
        sys.exit(BAD_INPUT)
