"""The two ways of moving a real body with the same Locomotion as in simulation."""

from __future__ import annotations

import math
from dataclasses import replace

from quadrille.agent.locomotion import Locomotion
from quadrille.agent.message_bus import MessageBus
from quadrille.body.hardware_settings import hardware_settings
from quadrille.body.readings import Command, Mode, Reading
from quadrille.component import RobotContext
from quadrille.geometry import STILL, Pose2, Twist2
from quadrille.limits import limits
from quadrille.messages.base import Message
from quadrille.messages.body import Actuation, Estimate, JointCommand, Level, Odometry, Sense
from quadrille.messages.orders import Stop
from quadrille.onboard.delay_meter import DelayMeter
from quadrille.onboard.interlock import Interlock
from quadrille.onboard.joint_sequencer import JointPhase, JointSequencer
from quadrille.onboard.step_pacer import StepPacer
from quadrille.spatial import roll_pitch_yaw


class GatedLocomotion(MessageBus):
    """A Locomotion, which is kept stopped for as long as the robot may not move."""

    def __init__(
        self, context: RobotContext, level: Level, start: Pose2, *, corrected: bool
    ) -> None:
        """Unless it is `corrected` by fixes, it takes its odometry to be in the map frame."""
        robot = replace(context.robot, level=level, at=start)
        self.locomotion = Locomotion(replace(context, robot=robot, boot=2 if corrected else 1))
        super().__init__([self.locomotion])
        self._held = False

    def hold(self, now: float, held: bool) -> None:
        if held != self._held:
            self._held = held
            self.deliver(now, Stop(held))

    def step(self, now: float, sense: Sense) -> tuple[Actuation | None, list[Message]]:
        """Runs one control step. There is no Actuation if locomotion has raised an exception."""
        said = self.deliver(now, sense) + self.tick(now)
        actuation = next((message for message in said if isinstance(message, Actuation)), None)
        return actuation, [message for message in said if message is not actuation]


class VelocityDrive:
    """The drive that sends velocities to a body with a gait of its own."""

    fault = ""  # one that has disarmed the robot

    def __init__(
        self, context: RobotContext, interlock: Interlock, least_speed: float = 0.0
    ) -> None:
        self._interlock, self._least_speed = interlock, least_speed
        self._settings = hardware_settings()
        self.walker = GatedLocomotion(context, Level.KEYFRAME, context.robot.at, corrected=False)
        self.odometry: Odometry | None = None  # in `odom`
        self._zeros_until: float | None = None

    @property
    def preparing(self) -> str:
        """What it must finish before it can walk."""
        return ""

    @property
    def delay(self) -> float | None:
        """The round trip [s] to the motors, once it has been measured."""
        return None

    @property
    def is_active(self) -> bool:
        """Whether it has yet to bring the body to rest."""
        return self._interlock.armed

    def arm(self) -> None:
        """Does what takes too long to do between two commands."""
        self.fault = ""

    def step(
        self, now: float, reading: Reading | None, map_from_odom: Pose2 | None
    ) -> tuple[Command, list[Message]]:
        """Runs one step, and returns the body's command and what locomotion said.

        `reading` is None if the last is stale.
        """
        if reading is not None:
            self.odometry = reading.odometry
            self._heed(reading)
        twist, said = self._follow(now, reading, map_from_odom)
        interlock = self._interlock
        if interlock.armed or self._zeros_until is None or self.odometry is None:
            self._zeros_until = now + self._settings.watchdogs.zeros
        posture = self.walker.locomotion.intent.posture
        if interlock.armed and not interlock.hindrance:
            return Command(Mode.WALK, self._noticeable(twist), posture=posture), said
        if interlock.armed and not interlock.stopped and reading and not reading.ready:
            return Command(Mode.WALK, posture=posture), said  # which makes the body get ready
        halt = interlock.stopped or now < self._zeros_until
        return Command(Mode.HALT if halt else Mode.PASSIVE, armed=interlock.armed), said

    def _heed(self, reading: Reading) -> None:
        interlock, wanted = self._interlock, self.walker.locomotion.intent.posture
        if reading.refusal and interlock.armed:
            self.fault, interlock.armed = reading.refusal, False
        if interlock.stopped and not (reading.ready and reading.posture in (None, wanted)):
            interlock.armed = False  # or a release would be enough to make it finish the move

    def _follow(
        self, now: float, reading: Reading | None, map_from_odom: Pose2 | None
    ) -> tuple[Twist2, list[Message]]:
        self.walker.hold(now, bool(self._interlock.hindrance))
        if self.odometry is None or map_from_odom is None:
            return STILL, []
        pose = map_from_odom.compose(self.odometry.odom_from_trunk)
        twist = self.odometry.twist if reading else STILL
        sense = Sense(
            joints=reading.joints if reading else None,
            odometry=replace(self.odometry, odom_from_trunk=pose, twist=twist),
            battery=reading.battery if reading else None,
            posture=reading.posture if reading else None,
        )
        actuation, said = self.walker.step(now, sense)
        return STILL if actuation is None else self.walker.locomotion.command, said

    def _noticeable(self, twist: Twist2) -> Twist2:
        """Raised to the least speed that the body obeys. The follower takes up the excess."""
        if not self._settings.least_speed_threshold < twist.speed < self._least_speed:
            return twist
        gain = self._least_speed / twist.speed
        return Twist2(twist.vx * gain, twist.vy * gain, twist.yaw_rate)


class JointDrive(VelocityDrive):
    """The drive that sends joint commands. While the body is down, `_posed` says where it is."""

    def __init__(self, context: RobotContext, interlock: Interlock) -> None:
        from quadrille.motion.dynamic.warm_up import warm_up  # its solvers load slowly

        super().__init__(context, interlock)
        self._context, self._posed = context, self.walker
        self._model = self.walker.locomotion.model
        warm_up(self._model)
        self._legs = JointSequencer(self._model)
        self._pose = Pose2(0.0, 0.0)  # odom_from_trunk
        self._controller = self._posed
        self._fix_due = -math.inf
        self._meter = DelayMeter()
        self._pacer = StepPacer(limits().rates.control)

    @property
    def preparing(self) -> str:
        return "" if self._legs.phase is JointPhase.STANDING else "standing up"

    @property
    def delay(self) -> float | None:
        return self._meter.delay

    @property
    def is_down(self) -> bool:
        return self._legs.phase in (JointPhase.UNTOUCHED, JointPhase.DAMPED)

    @property
    def is_active(self) -> bool:
        return not self.is_down

    def arm(self) -> None:
        super().arm()
        if self.is_down:
            self._controller = GatedLocomotion(
                self._context, Level.DYNAMIC, self._pose, corrected=True
            )

    def step(
        self, now: float, reading: Reading | None, map_from_odom: Pose2 | None
    ) -> tuple[Command, list[Message]]:
        legs = self._legs
        self._advance(now, reading)
        if reading is not None and reading.joints is not None and not self.is_down:
            self._meter.hear(now, reading.joints)
        if legs.phase is JointPhase.STANDING and reading is not None:
            joints, said = self._catch_up(now, reading, map_from_odom)
        else:
            self.walker = self._posed
            self.odometry = self._at_rest(reading)
            joints, said = legs.ramp(now), self._follow(now, reading, map_from_odom)[1]
        if self.is_down and self._interlock.armed:
            return Command(Mode.CLAIM), said
        if legs.phase is JointPhase.UNTOUCHED:
            return Command(Mode.PASSIVE, armed=False), said
        if joints is not None and reading is not None and reading.joints is not None:
            joints = legs.limited(joints, reading.joints)
        if joints is None:
            self._fail("the controller gave no usable command")
            joints = legs.ramp(now)
        self._meter.send(now, joints)
        names, armed = self._model.joint_names, self._interlock.armed
        return Command(Mode.JOINTS, joints=joints, names=names, armed=armed), said

    def _at_rest(self, reading: Reading | None) -> Odometry:
        """With its true height and tilt, or its lidar would take the floor for an obstacle."""
        model = self._model
        if reading is None or reading.imu is None or reading.joints is None:
            return Odometry(self._pose, STILL, model.standing_height)
        roll, pitch, _ = roll_pitch_yaw(reading.imu.orientation)
        reach = -float(model.kinematics.feet(reading.joints.position)[:, 2].mean())
        return Odometry(self._pose, STILL, reach + model.legs[0].foot_radius, roll, pitch)

    def _advance(self, now: float, reading: Reading | None) -> None:
        legs, interlock = self._legs, self._interlock
        if reading is not None and reading.stop:
            self._fail(reading.refusal)
        if interlock.stopped and legs.phase is not JointPhase.STANDING:
            interlock.armed = False  # or a release would be enough to stand it up
        if self.is_down and not interlock.armed:
            return
        if reading is None or reading.imu is None or reading.joints is None:
            self._fail("the joints' readings stopped")
        elif (
            fault := reading.fault
            or reading.refusal
            or legs.fault(now, reading.imu, reading.joints)
        ):
            self._fail(fault)
        elif self.is_down:
            if reading.ready:
                legs.rise(now, reading.joints)
        elif not interlock.armed and legs.phase is not JointPhase.LOWERING and self._is_still:
            legs.lower(now, reading.joints)

    @property
    def _is_still(self) -> bool:
        return self.walker is self._posed or not self.walker.locomotion.mechanism.clock.running

    def _catch_up(
        self, now: float, reading: Reading, map_from_odom: Pose2 | None
    ) -> tuple[JointCommand | None, list[Message]]:
        """Runs each step that is due. The gait counts steps, so it would else lag the body."""
        joints, said = None, []
        for time in self._pacer.due(now):
            joints, more = self._control(time, reading, map_from_odom)
            said += more
            if joints is None or self.is_down:
                break
        return joints, said

    def _control(
        self, now: float, reading: Reading, map_from_odom: Pose2 | None
    ) -> tuple[JointCommand | None, list[Message]]:
        self.walker = walker = self._controller
        walker.hold(now, bool(self._interlock.hindrance))
        fix = None
        if map_from_odom is not None and now >= self._fix_due:
            self._fix_due = now + self._settings.legs.fix_period
            fix = map_from_odom.compose(self._pose)
        sense = Sense(
            reading.imu,
            reading.joints,
            fix=fix,
            battery=reading.battery,
            delay=self.delay or 0.0,
            contacts=reading.contacts,
        )
        actuation, said = walker.step(now, sense)
        if actuation is None:
            return None, said
        self.odometry = walker.locomotion.odometry
        self._pose = self.odometry.odom_from_trunk
        if any(isinstance(message, Estimate) and message.fallen for message in said):
            self._fail("it has fallen")
            return self._legs.ramp(now), said
        if (command := actuation.joints) is None:
            return None, said
        # A URDF leaves out the rotors. Without this the feet swing late, and the trot rolls. With
        # too much they land early, which is worse.
        accelerations = getattr(walker.locomotion.mechanism, "accelerations", 0.0)
        legs = self._settings.legs
        rotors = legs.rotor_share * legs.rotor_inertia * accelerations
        return replace(command, torque=command.torque + rotors), said

    def _fail(self, fault: str) -> None:
        self.fault, self._interlock.armed = fault, False
        self._legs.damp()
        if self._legs.phase is JointPhase.DAMPED:
            self._controller = self._posed
