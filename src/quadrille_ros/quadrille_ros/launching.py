"""What the launch files share. Only they import it, since it needs ROS 2's `launch`."""

from __future__ import annotations

from pathlib import Path

from launch import LaunchContext
from launch.actions import DeclareLaunchArgument, ExecuteProcess

from quadrille.cli.options import LevelChoice, export_config, run_options
from quadrille.errors import InputError
from quadrille.stage.options import RunOptions
from quadrille_ros.processes import ONE_THREAD, Process


def run_arguments() -> list[DeclareLaunchArgument]:
    """Those on which the stage and every robot must agree, but for `scenario`."""
    return [
        DeclareLaunchArgument(
            "level",
            default_value=LevelChoice.AUTO.value,
            choices=[choice.value for choice in LevelChoice],
            description="For robots that name no level.",
        ),
        DeclareLaunchArgument("seed", default_value="0", description="Seeds noise and faults."),
        DeclareLaunchArgument(
            "rules",
            default_value="",
            description="A folder whose files replace the bundled rulesets of their names.",
        ),
        config_argument(),
    ]


def config_argument() -> DeclareLaunchArgument:
    return DeclareLaunchArgument(
        "config",
        default_value="",
        description="A folder whose files hold only the settings to change.",
    )


def path_argument(context: LaunchContext, name: str) -> Path | None:
    text = context.launch_configurations.get(name, "")
    return Path(text).expanduser().absolute() if text else None


def read_options(context: LaunchContext) -> RunOptions:
    """The RunOptions in the launch arguments.

    Also exports `config`, so call it before the scenario is read.
    """
    export_config(path_argument(context, "config"))
    seed, level = (context.launch_configurations[name] for name in ("seed", "level"))
    if not seed.isdecimal():
        raise InputError(f'seed must be a whole number from 0 up, not "{seed}".')
    out, rules = (path_argument(context, name) for name in ("out", "rules"))
    return run_options(out, "ros", int(seed), rules, LevelChoice(level), stay_up=True)


def execute(process: Process, **more: object) -> ExecuteProcess:
    return ExecuteProcess(
        cmd=process.command, name=process.name, output="screen", additional_env=ONE_THREAD, **more
    )
