"""The commands for a fleet that is up."""

from __future__ import annotations

from typing import Annotated

import typer

RobotArgument = Annotated[
    str | None, typer.Argument(metavar="[ROBOT]", help="One robot. Without it, all.")
]
FleetOption = Annotated[
    int | None,
    typer.Option("--fleet", metavar="N", help="When several are up: the number that up printed."),
]
CheckWaitOption = Annotated[
    float, typer.Option(min=0, metavar="SECONDS", help="How long to wait for the checks to pass.")
]


def register(app: typer.Typer) -> None:
    for command in (status, tell, stop, release, doctor, arm, disarm):
        app.command()(command)


def status(
    wait: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to wait for all to be ready.")
    ] = 10.0,
    fleet: FleetOption = None,
) -> None:
    """List the live robots. The exit status is 0 once all are ready."""
    from quadrille.cli import commanding

    raise typer.Exit(commanding.status(fleet, wait))


def tell(
    robot: Annotated[str, typer.Argument(metavar="ROBOT", help="A name, everyone or anyone.")],
    words: Annotated[
        list[str],
        typer.Argument(metavar='"ORDER"', help="In English, or a Cybele script's .cyb file."),
    ],
    plan: Annotated[bool, typer.Option("--plan", help="Show its steps, and run nothing.")] = False,
    fleet: FleetOption = None,
) -> None:
    """Give an order and follow it to its end. Ctrl-C cancels it.

    The exit status is 0 if it was done, 1 if it was not, and 2 for bad input.
    """
    from quadrille.cli import telling

    raise typer.Exit(telling.tell(fleet, robot, " ".join(words), plan=plan))


def stop(robot: RobotArgument = None, fleet: FleetOption = None) -> None:
    """Latch the stop: robots brake, end their orders and refuse new ones until released.

    With several fleets up and no --fleet, it stops all of them.
    """
    from quadrille.cli import commanding

    raise typer.Exit(commanding.latch(fleet, robot, latched=True))


def release(robot: RobotArgument = None, fleet: FleetOption = None) -> None:
    """Lift the stop. That alone moves nothing."""
    from quadrille.cli import commanding

    raise typer.Exit(commanding.latch(fleet, robot, latched=False))


def doctor(robot: RobotArgument = None, wait: CheckWaitOption = 5.0) -> None:
    """Check real robots, and say how to mend what is wrong. The exit status is 0 if nothing is."""
    from quadrille.cli import arming

    raise typer.Exit(arming.doctor(robot, wait))


def arm(robot: RobotArgument = None, wait: CheckWaitOption = 5.0) -> None:
    """Let real robots move, if doctor finds no error. They stand up, and start any held orders."""
    from quadrille.cli import arming

    raise typer.Exit(arming.arm(robot, wait, armed=True))


def disarm(robot: RobotArgument = None) -> None:
    """Halt real robots and let go of them. One under joint control lies down."""
    from quadrille.cli import arming

    raise typer.Exit(arming.arm(robot, 0.0, armed=False))
