"""The node that moves the body: state estimate, the last check before motion, and a mechanism."""

from __future__ import annotations

import math
from dataclasses import replace

from quadrille.agent.message_bus import EARLY
from quadrille.agent.route_ahead import RouteAhead
from quadrille.agent.skills import SkillChooser
from quadrille.agent.sophistication import Sophistication
from quadrille.body.model import load_model
from quadrille.component import Component, Handler, RobotContext
from quadrille.geometry import STILL, Pose2, Twist2
from quadrille.limits import limits
from quadrille.messages.base import Decision, Message
from quadrille.messages.body import (
    Actuation,
    BodyState,
    Estimate,
    Extras,
    Fix,
    Joints,
    Level,
    Load,
    Odometry,
    Posture,
    Sense,
    Switches,
)
from quadrille.messages.motion import Animate, Assume, Fell, GroundMap, Style, Teamwork
from quadrille.messages.orders import Stop
from quadrille.messages.sensing import Gaze, Horizon
from quadrille.messages.travel import CancelGoto, Goto, GotoResult, Hold, Pace, TrajectoryCommand
from quadrille.motion.command_arbiter import CommandArbiter
from quadrille.motion.figure import Sample, Snapshot
from quadrille.motion.ground_preview import GroundPreview
from quadrille.motion.head_servo import HeadServo
from quadrille.motion.localiser import Localiser
from quadrille.motion.mechanism import Intent, Mechanism
from quadrille.motion.mechanism_switcher import MechanismSwitcher
from quadrille.motion.mixer import NO_EXTRAS
from quadrille.motion.motor_limits import motor_limits, top_speed
from quadrille.motion.settings import Drift, locomotion_settings, skill_settings
from quadrille.motion.velocity_limiter import VelocityLimiter
from quadrille.navigation.follower import TrajectoryFollower
from quadrille.navigation.trajectory import TURN_LEVER
from quadrille.perception.settings import sensing_settings
from quadrille.registry import registry

NOTHING: tuple[()] = ()
COMMANDS = (Animate, Assume, Style, Gaze, Horizon, GroundMap)
NEWS = (GotoResult, CancelGoto, Pace, Hold, Teamwork)
TAKES = frozenset((TrajectoryCommand, Goto, *COMMANDS, *NEWS))  # from the other nodes, with Stop


class Locomotion(Component):
    """The component that moves the body.

    Answers each Sense with one Actuation, then once a frame an Estimate, then all else. `odometry`,
    `map_from_odom` and `joints()` are what odom, tf and joint_states carry.
    """

    def __init__(self, context: RobotContext) -> None:
        robot = context.robot
        self.model = model = load_model(robot.model)
        self.stopped, self._joint_control = False, robot.joint_control
        self._postures = tuple(Posture) if robot.postures else (Posture.STANDING,)
        self._name, self._frame, self._settings = robot.name, limits().rates.frame, skill_settings()
        mechanisms = registry().mechanisms_of(robot)
        self._legs = MechanismSwitcher(model, robot.at, robot.level, mechanisms)
        # Software that restarts cannot know how far its body got from the scenario's start.
        self._localiser = Localiser(robot.at, self._drift(), trusted=context.boot == 1)
        self._follower = TrajectoryFollower()
        self._motors = motor_limits(robot)
        self._limiter = VelocityLimiter(top_speed(robot), self._motors.yaw_rate)
        self._arbiter = CommandArbiter(model)
        self._preview = GroundPreview(context.site, model)
        self._skills = SkillChooser(context)
        self._auto = None if robot.level else Sophistication(context, model.footprint.radius)
        self._frame_due = self._rules_due = -math.inf
        self._must_look = True
        self._route = RouteAhead(self._follower)
        self._gaze: Gaze | None = None
        self._head, self._now = HeadServo(sensing_settings().sensor.slew), 0.0
        self._told: Switches | None = None  # the stage, last
        self._load, self._fallen = Load(), False

    @property
    def mechanism(self) -> Mechanism:
        return self._legs.mechanism

    @property
    def level(self) -> Level:
        return self._legs.mechanism.level

    @property
    def odometry(self) -> Odometry:
        return self._legs.odometry

    @property
    def map_from_odom(self) -> Pose2:
        return self._localiser.map_from_odom

    @property
    def intent(self) -> Intent:
        return self._arbiter.intent

    @property
    def command(self) -> Twist2:
        """The twist that last passed the check before motion."""
        return self._arbiter.intent.twist

    def joints(self) -> Joints:
        """The leg joints as measured, or else as posed at the instant of `odometry`."""
        return self._legs.joints()

    def body(self) -> BodyState:
        return self._sample().state()

    @property
    def extras(self) -> Extras:
        """The light and the grippers, and where the head points with its gaze and its gestures."""
        extras = self._arbiter.mixer.extras
        pan, tilt = self._head.angles(self._now, extras)
        return Extras(pan, tilt, extras.light, extras.grips) if pan or tilt else extras

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            Sense: self._on_sense,
            TrajectoryCommand: self._on_course,
            Stop: self._on_stop,
            Goto: self._on_goto,
            **dict.fromkeys(COMMANDS, self._on_command),
            **dict.fromkeys(NEWS, self._on_context),
        }

    def _on_sense(self, now: float, sense: Sense) -> list[Message]:
        legs, localiser, self._now = self._legs, self._localiser, now
        mechanism = legs.mechanism
        legs.observe(now, sense)
        if legs.mechanism is not mechanism:
            localiser.drift = self._drift()
        if self._frame_due == -math.inf and sense.odometry is not None:
            self._limiter.twist = sense.odometry.twist  # a restart may find the body moving
        new_frame = now >= self._frame_due
        if new_frame or sense.fix is not None:
            localiser.advance(legs.stance.odom_from_trunk, self._frame * new_frame)
        if sense.fix is not None:
            x, y, _, _, _, yaw = legs.mechanism.offset
            localiser.correct(sense.fix.compose(Pose2(x, y, yaw).inverse()))
        said = self._read_extras(sense)
        if new_frame:
            if now >= self._rules_due or self._auto or legs.mechanism.fallen is not self._fallen:
                said += self._think(now)
            self._frame_due = now + self._frame - legs.period / 2 - EARLY
            said.insert(0, self._steer())
        if self._gaze is not None:
            self._head.turn(now, self._gaze)
        return [self._dress(legs.act(self._arbiter.intent)), *said]

    def _read_extras(self, sense: Sense) -> list[Message]:
        if sense.load is not None:
            self._load, self._skills.load = sense.load, sense.load.mass
        if sense.battery is not None:
            self._skills.energy = sense.battery
        if sense.camera is not None and self._auto is not None:
            self._auto.camera = sense.camera if sense.camera.field_of_view > 0 else None
        extras = (sense.fix and Fix(sense.fix), sense.scan, sense.lidar, sense.depth, sense.load)
        return [extra for extra in extras if extra is not None]

    def _think(self, now: float) -> list[Message]:
        """Notices falls and pushes, and runs the rules when they are due."""
        said: list[Message] = []
        mechanism, auto = self._legs.mechanism, self._auto
        if mechanism.fallen is not self._fallen:
            self._fallen = mechanism.fallen
            said += self._report_fall(now)
        if auto is not None and (self._fallen or self._is_pushed()):
            auto.pushed_at, self._rules_due = now, now
        if now >= self._rules_due:
            self._rules_due = now + self._settings.rules_period - EARLY
            said += self._run_rules(now)
        if auto is not None and auto.switches.level is not mechanism.level:
            level = Level.KEYFRAME if auto.switches.level is Level.KEYFRAME else Level.KINEMATIC
            if mechanism.level not in (level, Level.DYNAMIC) and self._can_hand_over():
                self._legs.change_to(now, level)
        return said

    def _run_rules(self, now: float) -> list[Message]:
        pose, speed, look = self._localiser.map_from_trunk, self.command.speed, self._preview
        said: list[Message] = []
        if self._must_look or self.mechanism.clock.running:
            self._must_look = False
            if not look.is_bare(pose, self.odometry.odom_from_trunk, speed):
                look.look(pose, self.map_from_odom, speed, self._route.rows())
            if self._route.course is not None:
                said += self._choose_skill(now)
        if self._auto is not None:
            place, gesturing = (pose.x, pose.y, self.odometry.z), not self._can_travel()
            said += self._auto.choose(now, place, speed, look.going.terrain, self.level, gesturing)
        return said

    def _choose_skill(self, now: float) -> list[Message]:
        skills, arbiter, distance = self._skills, self._arbiter, self._route.length()
        if skills.goto is not None:
            here = self._localiser.map_from_trunk.position
            distance = max(distance, math.dist(skills.goto.goal, here))
        going = self._preview.going
        said = skills.choose(now, going, distance, self.command.speed, arbiter.styled_gait)
        arbiter.use_gait(skills.gait)
        return said

    def _steer(self) -> Estimate:
        """Chooses the frame's Intent."""
        follower, arbiter, mechanism = self._follower, self._arbiter, self._legs.mechanism
        pose, ready = self._localiser.map_from_trunk, mechanism.ready and self._localiser.trusted
        going = ready and not self.stopped and arbiter.can_travel(mechanism)
        follower.motor_cap = self._motors.in_a_walk(mechanism.clock.gait, self.command, TURN_LEVER)
        twist = self._limiter.limit(
            follower.step(self._frame, pose) if going else STILL, self._frame
        )
        ground = self._preview.underfoot
        arbiter.step(twist, ground, mechanism, self._figure, self._route.leads_on, self._frame)
        return Estimate(
            pose,
            self._legs.odometry.twist,
            mechanism.level,
            ready,
            follower.course,
            follower.progress,
            arbiter.skill(mechanism),
            mechanism.posture,
            self._fallen,
            arbiter.reached,
            self._skills.energy,
            sample := self._sample(),
            self._legs.odometry,
            sample.map_from_odom,
            processes=arbiter.mixer.vectors,
        )

    def _dress(self, actuation: Actuation) -> Actuation:
        """Adds what is not the mechanism's business."""
        extras, switches, limbs = self._arbiter.mixer.extras, None, actuation.limbs
        if self._auto is not None:
            switches = self._switches_to_tell(self._auto.switches)
            limbs = limbs if self._auto.switches.limbs else None
        if extras is NO_EXTRAS and not (switches or self._gaze) and limbs is actuation.limbs:
            return actuation
        gaze, self._gaze = self._gaze, None
        level, twist, joints = actuation.level, actuation.twist, actuation.joints
        shown = None if extras is NO_EXTRAS else extras
        trunk = actuation.trunk
        if switches and level is Level.DYNAMIC:  # for the body that may follow
            trunk = self._arbiter.intent.trunk
        return Actuation(level, twist, joints, limbs, trunk, shown, switches, gaze)

    def _switches_to_tell(self, switches: Switches) -> Switches | None:
        """The switches, if they are news. A level that needs another body waits for a hand-over."""
        level = self._legs.mechanism.level
        if (switches.level is Level.DYNAMIC) is not (level is Level.DYNAMIC):
            if level is not Level.KEYFRAME and self._can_hand_over():
                return switches
            switches = replace(switches, level=level)
        if switches is self._told or switches == self._told:
            return None
        self._told = switches
        return switches

    def _can_travel(self) -> bool:
        return self._arbiter.can_travel(self._legs.mechanism)

    def _can_hand_over(self) -> bool:
        return self.mechanism.ready and self._can_travel() and not self._load.mass

    def _is_pushed(self) -> bool:
        felt, asked = self._legs.odometry.twist, self._limiter.twist
        if felt is asked or self._legs.mechanism.level is Level.DYNAMIC:
            return False
        return math.dist(felt[:2], asked[:2]) > self._settings.felt_push

    def _sample(self) -> Sample:
        legs, mechanism = self._legs, self._legs.mechanism
        figure = (
            self.model,
            legs.stance,
            mechanism.offset,
            self._localiser.map_from_odom,
            legs.limbs,
        )
        return Sample(*figure, mechanism.free, self.extras, self._load)

    def _figure(self) -> Snapshot:
        legs = self._legs
        return Snapshot(
            self.model, legs.stance, legs.mechanism.offset, self.map_from_odom, legs.angles
        )

    def _drift(self) -> Drift:
        settings = locomotion_settings().localiser
        return settings.dynamic if self.level is Level.DYNAMIC else settings.posed

    def _report_fall(self, now: float) -> list[Message]:
        facts = {"roll": self.odometry.roll, "pitch": self.odometry.pitch}
        if not self._fallen:
            return [Decision(now, self._name, "balance", "back on its feet", "carry on", facts)]
        self._limiter.twist = STILL
        self._arbiter.halt()
        decision = Decision(now, self._name, "balance", "fallen", "stop the gait and get up", facts)
        return [decision, Fell("it fell over")]

    def _on_course(self, now: float, course: TrajectoryCommand) -> tuple[()]:
        self._follower.take(course)
        self._route.course = course
        if self.stopped:  # abandoned rather than ignored, so that a release does not revive it
            self._follower.abandon()
        return NOTHING

    def _on_stop(self, now: float, stop: Stop) -> tuple[()]:
        self.stopped = stop.latched
        if stop.latched:
            self._follower.abandon()
            self._arbiter.halt()
        return NOTHING

    def _on_goto(self, now: float, goto: Goto) -> list[Message]:
        self._skills.begin(goto)
        return self._choose_skill(now)

    def _on_command(self, now: float, command: Message) -> tuple[()]:
        match command:
            case Animate() | Assume() if not self._can_obey(command):
                pass  # so it is never reached, and whoever waits for it fails
            case Animate():
                self._arbiter.mixer.take(command)
            case Assume():
                self._arbiter.assume(command)
            case Style():
                self._arbiter.style(command)
                self._must_look = True
            case Gaze():
                self._gaze = command
            case Horizon(time):
                self._follower.horizon = time
            case GroundMap():
                self._must_look |= self._preview.take(command)
        return NOTHING

    def _can_obey(self, command: Animate | Assume) -> bool:
        own = isinstance(command, Assume) and command.posture in self._postures
        return not self.stopped and (self._joint_control or own)

    def _on_context(self, now: float, message: Message) -> list[Message]:
        skills = self._skills
        match message:
            case GotoResult(id=ended) | CancelGoto(id=ended) if (
                skills.goto is not None and skills.goto.id == ended
            ):
                skills.goto = None
                return self._choose_skill(now)
            case Pace(factor) if 0 < factor < math.inf:
                skills.haste *= factor
            case Hold(active, docking) if self._auto is not None:
                self._auto.join("docking", active and bool(docking))
            case Teamwork(source, active) if self._auto is not None:
                self._auto.join(source, active)
        return []
