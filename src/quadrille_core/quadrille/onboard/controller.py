"""The locomotion process: the stop, arming and the watchdogs, round a drive.

Nothing in it searches or parses, so a busy planner never delays it.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from quadrille.agent.status_reporter import is_still
from quadrille.body.hardware_settings import hardware_settings
from quadrille.body.readings import Command, Reading, joints_by_name
from quadrille.component import RobotContext
from quadrille.errors import InputError
from quadrille.geometry import STILL, Pose2, Twist2
from quadrille.limits import limits
from quadrille.messages.base import Message
from quadrille.messages.body import Estimate, Extras, Joints, Level, Odometry
from quadrille.messages.orders import RobotStatus, Stop
from quadrille.onboard import checks
from quadrille.onboard.check_result import Check, Severity
from quadrille.onboard.drives import JointDrive, VelocityDrive
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille.onboard.interlock import Interlock
from quadrille.onboard.kinds import SensorKind
from quadrille.onboard.latch import StopLatch
from quadrille.onboard.link_messages import Heartbeat, NumberedCommand
from quadrille.onboard.motion_gauge import MotionGauge
from quadrille.onboard.reasoner_proxy import ReasonerProxy
from quadrille.onboard.watchdog import Watchdog
from quadrille.perception.known_ground import known_surface, patches_of

NO_PULSE = Heartbeat(-math.inf, -math.inf)


class Controller:
    """A real robot's drive, under the stop, arming and the watchdogs.

    Its caller passes in what arrives, calls `step` every `period`, and empties `outbox`.
    """

    def __init__(self, context: RobotContext, hardware: HardwareConfig) -> None:
        self._hardware, settings = hardware, hardware_settings()
        self._limits = dogs = settings.watchdogs
        self._latch = StopLatch(hardware.state)
        self.interlock = Interlock(self._latch.read())
        by_joints, rates = hardware.body_type.joint_control, limits().rates
        self.period = rates.control if by_joints else rates.frame
        self.drive = (
            JointDrive(context, self.interlock)
            if by_joints
            else VelocityDrive(context, self.interlock, hardware.least_speed)
        )
        self.model = self.drive.walker.locomotion.model
        self._body = Watchdog(dogs.joints if by_joints else dogs.odometry)
        self._fixes, self._pulses = Watchdog(dogs.localisation), Watchdog(dogs.reasoner)
        self.namesake = Watchdog(settings.doctor.namesake)
        fixed = hardware.map_from_odom
        self.map_from_odom = None if fixed is None else Pose2(*fixed)
        self._fix_lasts = fixed is not None
        self.reading = Reading()
        self.stamp_ages: dict[str, float] = {}
        self.outbox: list[object] = []  # for the reasoner's process
        self._pulse = NO_PULSE
        self._their_checks: tuple[Check, ...] = ()
        self._status: RobotStatus | None = None
        self._reasoner = ReasonerProxy()
        self._driven = math.inf  # when teleoperation last asked for motion
        self._passing_fault = ""
        self._late_until = -math.inf
        self.odom_frame = "odom"
        self.stands = False  # whether the body is seen to be at rest
        self._gauge, self._patches = MotionGauge(), patches_of(context.site)
        self._moving_since = math.inf  # while it is stopped
        self._overdue = False  # it is stopped, and should have come to rest by now
        self._floor = 0.0  # the z of the map's floor in the odometry

    @property
    def command(self) -> Twist2:
        return self.drive.walker.locomotion.command

    @property
    def odometry(self) -> Odometry | None:
        return self.drive.odometry

    @property
    def extras(self) -> Extras:
        return self.drive.walker.locomotion.extras

    def joints(self) -> Joints | None:
        return self.reading.joints

    def read(self, now: float, reading: Reading, stamp: float | None = None) -> None:
        if reading.stop:
            self.stop(True)
        if not _is_finite(reading):
            return
        if reading.joints is not None:
            try:
                joints = joints_by_name(self.model.joint_names, reading.names, reading.joints)
                reading = replace(reading, joints=joints)
            except InputError as error:
                reading = replace(reading, joints=None, fault=f"the body has {error}")
        if (odometry := reading.odometry) is not None:
            twist = self._gauge.twist(stamp or now, odometry)
            reading = replace(reading, odometry=replace(odometry, twist=twist))
        self.reading = reading
        self._body.feed(now, stamp)

    def hears_body(self, now: float) -> bool:
        return not self._body.expired(now)

    def localise(self, now: float, map_from_odom: Pose2, stamp: float | None) -> None:
        """Takes in localisation. Without a stamp it is a static transform, and never goes stale."""
        if self._hardware.map_from_odom is not None:
            return
        if self.map_from_odom is not None and self.drive.odometry is not None:
            pose = self.drive.odometry.odom_from_trunk
            before, after = self.map_from_odom.compose(pose), map_from_odom.compose(pose)
            if math.dist(before.position, after.position) > self._limits.jump:
                self._passing_fault = "localisation jumped"
        self.map_from_odom, self._fix_lasts = map_from_odom, stamp is None
        self._fixes.feed(now, stamp)

    def teleoperate(self, now: float, twist: Twist2) -> None:
        """Only watches the stream. The reasoner obeys it, under the guard."""
        self._driven = math.inf if twist == STILL else now

    def stop(self, latched: bool) -> None:
        """Latches or lifts the stop.

        It takes effect in the next `step`, which need not wait for its time.
        """
        if latched != self.interlock.stopped:
            self.interlock.stopped = latched
            self._latch.write(latched)
            self.outbox.append(Stop(latched))

    def arm(self, now: float) -> str:
        """Why it cannot be armed, or nothing if it now is."""
        if self.interlock.stopped:
            return "it is stopped. Release it first."
        for check in self.checks(now):
            if check.severity is Severity.ERROR:
                return f"{check.finding}. {check.remedy}"
        if self.drive.is_active and not self.interlock.armed:
            return "it is still lying down."
        if not self.interlock.armed:
            self.drive.arm()
            self._find_floor()
            self.interlock.armed = True
        return ""

    def disarm(self) -> None:
        self.interlock.armed = False

    def greet(self) -> None:
        """A reasoner's process has connected, which knows nothing of its predecessor."""
        self.lose_reasoner()
        self.stop(self.interlock.stopped or self._latch.read())
        self.outbox = [Stop(self.interlock.stopped)]

    def lose_reasoner(self) -> None:
        self._pulse, self._pulses.fed, self._status = NO_PULSE, -math.inf, None
        self._reasoner = ReasonerProxy()

    def hear(self, now: float, item: object) -> None:
        """Takes in one item from the reasoner's process."""
        if isinstance(item, Heartbeat):
            self._pulse, self._their_checks = item, item.checks or self._their_checks
            self.stamp_ages["the sensor"] = item.stamp_age
            self._pulses.feed(now)
        elif isinstance(item, RobotStatus):
            self._status = item
        elif isinstance(item, Stop):
            self.stop(item.latched)
        elif isinstance(item, NumberedCommand):
            self.outbox += self.drive.walker.deliver(now, self._reasoner.inward(item))

    def step(self, now: float) -> Command:
        if self._fix_lasts:
            self._fixes.feed(now)
        at_rest = self.command == STILL
        self.interlock.review(now, self._fault(now), self._pulse.seen_until, at_rest)
        reading = self.reading if self.hears_body(now) else None
        command, said = self.drive.step(now, reading, self.map_from_odom)
        self._watch_rest(now)
        self.outbox += [self._reasoner.outward(now, self._corrected(each)) for each in said]
        return command

    def checks(self, now: float) -> list[Check]:
        hardware = self._hardware
        return [
            checks.link(now, self._body, self.reading.fault, hardware),
            checks.frames(now, self._fixes, hardware, self.odom_frame, self._fix_lasts),
            *([checks.delay(self.drive.delay)] if hardware.body_type.joint_control else ()),
            checks.clock(self.stamp_ages),
            checks.name(now, self.namesake, hardware.name),
            checks.reasoner(now, self._pulses),
            *(() if self._pulses.expired(now) else self._their_checks),
            checks.battery(self.reading.battery),
        ]

    def state(self) -> Check:
        hindrance, fault = self.interlock.hindrance, self.drive.fault
        if fault:
            return Check("state", Severity.WARNING, f"disarmed: {fault}", "Check it, then arm it.")
        if self._overdue:
            finding = "stopped, but not seen to stand"
            return Check("state", Severity.ERROR, finding, "Use the robot's own stop.")
        if self.interlock.stopped:
            return Check("state", Severity.WARNING, hindrance, "Release it when all is clear.")
        paused = hindrance and self.interlock.armed
        return Check("state", Severity.WARNING if paused else Severity.OK, hindrance or "armed")

    def status(self) -> RobotStatus:
        """The executor's, corrected by what is known only here."""
        pose, odometry = Pose2(0.0, 0.0), self.drive.odometry
        if odometry is not None and self.map_from_odom is not None:
            pose = self.map_from_odom.compose(odometry.odom_from_trunk)
        name = self._hardware.name
        status = self._status or RobotStatus(name, False, False, True, Level.DYNAMIC, pose)
        status = replace(
            status,
            stopped=self.interlock.stopped,
            map_from_trunk=pose,
            battery=self.reading.battery,
            braking=self.interlock.stopped and not self.stands,
        )
        if self.interlock.hindrance:
            return replace(status, ready=False, doing=self.state().finding)
        return status

    def _watch_rest(self, now: float) -> None:
        odometry = self.odometry
        self.stands = self.hears_body(now) and odometry is not None and is_still(odometry.twist)
        braking = self.interlock.stopped and not self.stands
        self._moving_since = min(self._moving_since, now) if braking else math.inf
        self._overdue = now - self._moving_since > self._limits.braking

    def _find_floor(self) -> None:
        """A base's z counts from wherever its driver chooses, but it stands when it is armed."""
        if (odometry := self.odometry) is not None and self._hardware.body_type.adapter is None:
            place = self.status().map_from_trunk.position
            ground = known_surface(self._patches, *place)[0] if len(self._patches) else 0.0
            self._floor = odometry.z - self.model.standing_height - ground

    def _fault(self, now: float) -> str:
        passing, self._passing_fault = self._passing_fault, ""
        if now - self._driven > self._limits.teleoperation:
            self._driven, passing = math.inf, "teleoperation fell silent"
        limit, sensed = self._limits.sensor, self._hardware.sensor is not SensorKind.NONE
        if now - self._pulses.fed > limit / 2:  # the readings wait for it, and are not to blame
            self._late_until = now + limit
        cause = "the reasoner is late" if now < self._late_until else "the sensor is stale"
        for failed, what in (
            (self._body.expired(now), "the body is silent"),
            (self._pulses.expired(now), "the reasoner is silent"),
            (self._fixes.expired(now), "localisation is stale"),
            (sensed and now - self._pulse.sensed > limit, cause),
            (not self.namesake.expired(now), "another robot has its name"),
        ):
            if failed:
                return f"paused: {what}"
        if fault := passing or self.reading.fault or self._pulse.fault:
            return f"paused: {fault}"
        return self.drive.preparing or ("" if self.reading.ready else "standing up")

    def _corrected(self, message: Message) -> Message:
        """An Estimate, with what is known only here."""
        if not isinstance(message, Estimate) or (odometry := self.odometry) is None:
            return message
        return replace(
            message,
            ready=message.ready and not self.interlock.hindrance,
            level=Level.DYNAMIC,  # a real body strays as one under dynamics does, whatever moves it
            odometry=replace(odometry, z=(odometry.z - self._floor) or self.model.standing_height),
            map_from_odom=message.map_from_trunk.compose(odometry.odom_from_trunk.inverse()),
        )


def _is_finite(reading: Reading) -> bool:
    total = reading.battery or 0.0
    if (odometry := reading.odometry) is not None:
        total += sum(odometry.odom_from_trunk) + sum(odometry.twist)
        total += odometry.z + odometry.roll + odometry.pitch
    if (imu := reading.imu) is not None:
        total += np.sum(imu.orientation) + np.sum(imu.angular_velocity + imu.acceleration)
    if (joints := reading.joints) is not None:
        total += np.sum(joints.position + joints.velocity + joints.effort)
    return math.isfinite(total)
