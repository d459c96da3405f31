"""A simulated fleet in real time, as `quadrille up` starts it, with Gazebo's window and rviz."""

from __future__ import annotations

import atexit
import shlex
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from ament_index_python import get_package_share_path
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
)
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from quadrille.catalogue import open_scenario
from quadrille.data import data_root
from quadrille.messages.body import Level
from quadrille.stage.gazebo.server import gazebo_environment, write_world
from quadrille_ros.depth_launch import rendered_depth, sensor_argument
from quadrille_ros.launching import execute, read_options, run_arguments
from quadrille_ros.network import public_domain
from quadrille_ros.processes import RELAY, Process, fleet_processes, stage_process
from quadrille_ros.rviz import write_rviz


def start_fleet(context: LaunchContext) -> list[Action]:
    options = read_options(context)
    scenario = open_scenario(Path(context.launch_configurations["scenario"]).expanduser())
    domain, folder = public_domain(), Path(tempfile.mkdtemp(prefix="quadrille-"))
    atexit.register(domain.release)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    actions = set_variables(domain.environment)
    if any(options.resolve(robot).level is Level.DYNAMIC for robot in scenario.robots):
        options = replace(options, external_gazebo=folder)
        actions += set_variables(gazebo_environment())
        actions.append(gazebo(write_world(scenario.world, options.seed, folder), context))
    if context.launch_configurations["sensor"] == "gazebo":
        options = replace(options, depth_gazebo=folder / "depth")
        actions += rendered_depth(scenario, options.seed, folder / "depth")
    if is_on("rviz", context):
        actions.append(rviz(write_rviz(scenario, folder / "fleet.rviz")))
    processes = fleet_processes(scenario.path, (robot.name for robot in scenario.robots), options)
    return [
        *actions,
        execute(stage_process(scenario.path, options), on_exit=Shutdown()),
        *(member(process, scenario.path) for process in processes),
    ]


def member(process: Process, scenario: Path) -> Action:
    if process.name == RELAY:
        return execute(process)
    agent = Path(__file__).with_name("agent.launch.py")
    return include(agent, namespace=process.name, scenario=str(scenario))


def gazebo(world: Path, context: LaunchContext) -> Action:
    """No bridge: the stage is the one publisher of /clock."""
    flags = ["-r"] if is_on("gui", context) else ["-r", "-s"]
    return include(
        get_package_share_path("ros_gz_sim") / "launch" / "gz_sim.launch.py",
        gz_args=shlex.join([*flags, str(world)]),
        on_exit_shutdown="true",
    )


def rviz(settings: Path) -> Action:
    return Node(
        package="rviz2",
        executable="rviz2",
        arguments=["-d", str(settings)],
        parameters=[{"use_sim_time": True}],
    )


def include(path: Path, **arguments: str) -> Action:
    return GroupAction([IncludeLaunchDescription(str(path), launch_arguments=arguments.items())])


def set_variables(variables: dict[str, str]) -> list[Action]:
    return [SetEnvironmentVariable(name, value) for name, value in variables.items()]


def is_on(name: str, context: LaunchContext) -> bool:
    return bool(IfCondition(LaunchConfiguration(name)).evaluate(context))


def generate_launch_description() -> LaunchDescription:
    demo = str(data_root() / "config" / "demo.yaml")
    return LaunchDescription(
        [
            DeclareLaunchArgument("scenario", default_value=demo, description="A scenario file."),
            *run_arguments(),
            sensor_argument(),
            DeclareLaunchArgument("out", default_value="", description="A folder for the records."),
            DeclareLaunchArgument(
                "gui",
                default_value="false",
                description="Show Gazebo's window, if a robot is at the dynamic level.",
            ),
            DeclareLaunchArgument("rviz", default_value="false", description="Start rviz."),
            OpaqueFunction(function=start_fleet),
        ]
    )
