"""What `sensor:=gazebo` adds to the launch. Only launch files import it."""

from __future__ import annotations

import json
from pathlib import Path

from launch import Action
from launch.actions import DeclareLaunchArgument, ExecuteProcess, Shutdown
from launch_ros.actions import Node

from quadrille.stage.depth.rendering import bridge_config, gazebo_command, write_world
from quadrille.stage.gazebo.server import find_gazebo, gazebo_environment
from quadrille.world.scenario import Scenario


def sensor_argument() -> DeclareLaunchArgument:
    return DeclareLaunchArgument(
        "sensor",
        default_value="stage",
        choices=["stage", "gazebo"],
        description="Whether the stage casts the depth sensor's rays, or Gazebo renders them.",
    )


def rendered_depth(scenario: Scenario, seed: int, folder: Path) -> list[Action]:
    """A Gazebo that only renders, and its bridge, in a partition apart from the physics."""
    find_gazebo()
    folder.mkdir()
    config, environment = folder / "bridge.yaml", gazebo_environment()
    topics = bridge_config(robot.name for robot in scenario.robots)
    config.write_text(json.dumps(topics), encoding="utf-8")
    command = gazebo_command(write_world(scenario.world, seed, folder))
    return [
        ExecuteProcess(
            cmd=command,
            name="gazebo_depth",
            output="screen",
            additional_env=environment,
            on_exit=Shutdown(),
        ),
        Node(
            package="ros_gz_bridge",
            executable="bridge_node",
            name="depth_bridge",
            parameters=[{"config_file": str(config)}],
            additional_env=environment,
            on_exit=Shutdown(),
        ),
    ]
