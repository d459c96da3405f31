"""One simulated robot: its planner, executor, reasoner and locomotion, under its namespace."""

from __future__ import annotations

from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction

from quadrille_ros.launching import execute, read_options, run_arguments
from quadrille_ros.processes import robot_process


def start_robot(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    scenario = Path(given["scenario"]).expanduser()
    return [execute(robot_process(scenario, given["namespace"].strip("/"), read_options(context)))]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("namespace", description="The robot's name in the scenario."),
            DeclareLaunchArgument("scenario", description="The stage's scenario file."),
            *run_arguments(),
            OpaqueFunction(function=start_robot),
        ]
    )
