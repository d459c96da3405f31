"""One real robot on its own computer, as `quadrille robot` starts it. It comes up not armed."""

from __future__ import annotations

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction

from quadrille.body.hardware_settings import hardware_settings
from quadrille.catalogue import check_scenario_settings
from quadrille.cli.options import export_config
from quadrille.errors import InputError
from quadrille.onboard.kinds import SensorKind
from quadrille.onboard.launch_plan import install, robot_commands
from quadrille.registry import registry
from quadrille_ros.launching import config_argument, execute, path_argument
from quadrille_ros.processes import Process

SWITCH = ["false", "true"]
ARGUMENTS = {  # the choices, of which the first is the default, and the description
    "body": (["auto", *registry().bodies], "auto is the model's own, such as go2, or else base."),
    "sensor": ([kind.value for kind in SensorKind], "What feeds the guard."),
    "stamped": (SWITCH, "Whether cmd_vel is a TwistStamped."),
    "fixed_odom": (SWITCH, "No localisation: odom's origin is the robot's `at`."),
    "interface": (None, "The network interface that the Go2 is on."),
    "vendor_domain": (None, "The DDS domain of the Go2's own topics, if not 0."),
    "least_speed": (None, "The slowest command that the body obeys, in m/s."),
    "remap": (None, "Pairs of FROM:=TO, with spaces between them."),
    "state": (None, "The folder where its stop and its orders are kept."),
    "rules": (None, "A folder whose files replace the bundled rulesets of their names."),
}


def start_robot(context: LaunchContext) -> list[Action]:
    given, scenario = context.launch_configurations, path_argument(context, "scenario")
    if scenario is None:
        raise InputError("scenario is empty. Give the file that has the map and the robots.")
    try:
        domain = int(given["vendor_domain"] or 0)
        least_speed = float(given["least_speed"]) if given["least_speed"] else None
    except ValueError as error:
        raise InputError(f"vendor_domain and least_speed must be numbers: {error}") from None
    export_config(path_argument(context, "config"))
    check_scenario_settings(scenario)
    hardware = install(
        scenario,
        given["namespace"].strip("/"),
        body=None if given["body"] == "auto" else given["body"],
        sensor=SensorKind(given["sensor"]),
        interface=given["interface"],
        vendor_domain=domain,
        stamped=given["stamped"] == "true",
        least_speed=least_speed,
        fixed_odom=given["fixed_odom"] == "true",
        remaps=given["remap"].split(),
        state=path_argument(context, "state"),
        rules=path_argument(context, "rules"),
    )
    delay = hardware_settings().restart_delay
    return [
        execute(Process(name, command), respawn=True, respawn_delay=delay)
        for name, command in robot_commands(hardware).items()
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("scenario", description="The file with the map and the robots."),
            DeclareLaunchArgument("namespace", description="The robot's name in the scenario."),
            *(
                DeclareLaunchArgument(
                    name, default_value=(choices or [""])[0], choices=choices, description=about
                )
                for name, (choices, about) in ARGUMENTS.items()
            ),
            config_argument(),
            OpaqueFunction(function=start_robot),
        ]
    )
