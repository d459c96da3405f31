"""What `doctor` looks at, each with the way to mend it. They are published as diagnostics."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from quadrille.body.hardware_settings import hardware_settings
from quadrille.geometry import Array, Pose2
from quadrille.messages.body import NO_PAIRS, Scan
from quadrille.onboard.check_result import Check, Severity
from quadrille.onboard.fixed_returns import Box
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille.onboard.kinds import SensorKind
from quadrille.onboard.watchdog import Watchdog
from quadrille.perception.field_of_view import FieldOfView
from quadrille.world.power import battery_settings


def link(now: float, body: Watchdog, fault: str, hardware: HardwareConfig) -> Check:
    remedy = hardware.body_type.remedy.format(robot=hardware.name, interface=hardware.interface)
    if fault and not body.expired(now):
        return Check("link", Severity.ERROR, fault, "Mend that, then arm the robot again.")
    return _stream("link", "the body", now, body, "odometry", remedy)


def sensor(now: float, readings: Watchdog, problem: str, hardware: HardwareConfig) -> Check:
    if hardware.sensor is SensorKind.NONE:
        finding = "none, so it sees neither people nor a peer that has fallen silent"
        return Check("sensor", Severity.WARNING, finding, "Use --sensor scan or --sensor cloud.")
    topic = hardware.sensor.value
    if problem:
        remedy = f"Publish the sensor's mounting on /{hardware.name}/tf_static, or mend its driver."
        return Check("sensor", Severity.ERROR, problem, remedy)
    remedy = (
        f"Start the sensor's driver. If it does not publish /{hardware.name}/{topic}, "
        f"add --remap {topic}:=TOPIC."
    )
    return _stream("sensor", f"the {topic}", now, readings, "sensor", remedy)


def frames(
    now: float, fixes: Watchdog, hardware: HardwareConfig, odom: str = "odom", static: bool = False
) -> Check:
    """Checks the transform from the map to the frame called `odom`."""
    edge = f"{hardware.map_frame} to {odom}"
    if hardware.map_from_odom is not None or static:
        finding = f"{edge} is fixed, so the odometry's drift is never corrected"
        return Check("frames", Severity.WARNING, finding, "Run localisation for more than a trial.")
    if fixes.expired(now):
        remedy = (
            f"Start your localisation and give it a first pose. If it does not publish "
            f"/{hardware.name}/tf, add --remap tf:=/tf --remap tf_static:=/tf_static. "
            "If its frames have other names, give --map-frame or --odom-frame."
        )
        return Check("frames", Severity.ERROR, _silence(edge, now, fixes), remedy)
    return Check("frames", Severity.OK, f"{edge} is fresh")


def view(blind: Array, parts: Sequence[tuple[float, Box]]) -> Check:
    """Reports the bearings that the sensor misses, and the `parts` of the robot that it may see."""
    settings = hardware_settings().ranging
    if parts:
        masks = [list(box) for box in (*settings.masks, *(box for _, box in parts))]
        where = " and ".join(f"{gap:.2f} m {_side(box)}" for gap, box in parts)
        remedy = (
            "If that is a part of the robot, such as a cable, move it or mask it with the setting "
            f"hardware.ranging.masks: {masks}"
        )
        return Check("view", Severity.WARNING, f"a fixed return {where} slows it", remedy)
    if not len(blind):
        return Check("view", Severity.OK, "all round")
    finding = (
        f"{math.degrees(math.tau - blind[:, 1].sum()):.0f} degrees, "
        f"and it keeps to {settings.blind_speed:g} m/s toward the rest"
    )
    if FieldOfView(Scan(NO_PAIRS, 0.0, blind)).covers(np.array([[1.0, 0.0]])).all():
        return Check("view", Severity.OK, finding)
    remedy = (
        "It does not see straight ahead. Check the sensor's mounting. If it reports open space as "
        "0 or NaN, set hardware.ranging.invalid_is_clear."
    )
    return Check("view", Severity.WARNING, finding, remedy)


def battery(charge: float | None) -> Check:
    if charge is None:
        return Check("battery", Severity.OK, "not reported")
    if charge < battery_settings().reserve:
        return Check("battery", Severity.WARNING, f"{charge:.0%}", "Charge it.")
    return Check("battery", Severity.OK, f"{charge:.0%}")


def place(
    pose: Pose2 | None, in_a_wall: bool, explained: float | None, touching: bool = False
) -> Check:
    """Checks the robot's pose against the map.

    `explained` is the share of the sensor's returns that lie on the map's walls.
    """
    remedy = "Give localisation the right pose, and the same map as the scenario's."
    if pose is None:
        return Check("map", Severity.ERROR, "its pose is not known", "Mend link and frames first.")
    where = f"({pose.x:.2f}, {pose.y:.2f})"
    if in_a_wall:
        return Check("map", Severity.ERROR, f"{where} is in a wall or off the map", remedy)
    if touching:
        finding = f"at {where}, which puts a part of it inside a wall"
        return Check("map", Severity.WARNING, finding, f"It will step clear by its scan. {remedy}")
    if explained is None:
        return Check("map", Severity.OK, f"at {where}")
    finding = f"at {where}, where the map explains {explained:.0%} of what it sees"
    if explained < hardware_settings().doctor.explained:
        return Check("map", Severity.WARNING, finding, remedy)
    return Check("map", Severity.OK, finding)


def clock(ages: dict[str, float]) -> Check:
    """Checks the streams' stamps against this computer's clock.

    `ages` is how far behind this computer's clock each stream's last stamp was, in seconds.
    """
    for stream, age in ages.items():
        if abs(age) > hardware_settings().doctor.clock:
            finding = f"{stream} is stamped {abs(age):.1f} s {'behind' if age > 0 else 'ahead'}"
            remedy = (
                "Turn use_sim_time off, and synchronise this robot's own computers, as with "
                "chrony. Other robots' clocks do not matter."
            )
            return Check("clock", Severity.ERROR, finding, remedy)
    return Check("clock", Severity.OK, "stamps agree with this computer's clock")


def delay(round_trip: float | None) -> Check:
    """Checks the time from a reading of the joints until the command that answers it shows."""
    if round_trip is None:
        return Check("delay", Severity.OK, "not measured until it stands up")
    finding = f"{1000 * round_trip:.0f} ms to the motors and back"
    if round_trip > hardware_settings().legs.most_delay:
        remedy = "The trot may fall. Use a cable to the robot, and give locomotion a free core."
        return Check("delay", Severity.WARNING, finding, remedy)
    return Check("delay", Severity.OK, finding)


def name(now: float, namesake: Watchdog, robot: str) -> Check:
    if namesake.expired(now):
        return Check("name", Severity.OK, f"no other robot is called {robot}")
    remedy = "End the other, or give each robot its own name from the scenario."
    return Check("name", Severity.ERROR, f"another robot is also called {robot}", remedy)


def reasoner(now: float, pulses: Watchdog) -> Check:
    if pulses.expired(now):
        remedy = "Wait: its first start takes minutes. Otherwise read its log, and free a core."
        return Check("reasoner", Severity.ERROR, _silence("the reasoner", now, pulses), remedy)
    return Check("reasoner", Severity.OK, "it keeps up")


def _side(box: Box) -> str:
    x, y = box[0] + box[2], box[1] + box[3]
    if abs(x) > 2 * abs(y):
        return "ahead of it" if x > 0 else "behind it"
    return "to its left" if y > 0 else "to its right"


def _stream(title: str, what: str, now: float, dog: Watchdog, kind: str, remedy: str) -> Check:
    if dog.expired(now):
        return Check(title, Severity.ERROR, _silence(what, now, dog), remedy)
    least, finding = hardware_settings().doctor.least_rates[kind], f"{what} at {dog.rate:.0f} Hz"
    if dog.rate < least:
        return Check(title, Severity.ERROR, finding, f"Raise its rate to {least:g} Hz or more.")
    return Check(title, Severity.OK, finding)


def _silence(what: str, now: float, dog: Watchdog) -> str:
    if dog.fed == -math.inf:
        return f"nothing from {what} yet"
    return f"nothing from {what} for {now - dog.fed:.1f} s"
