"""Control of a robot on its feet: one plan a frame, and inverse dynamics at each step between."""

from __future__ import annotations

import itertools

import numpy as np

from quadrille.geometry import Array, Twist2
from quadrille.messages.body import NO_OFFSET, JointCommand, Offset
from quadrille.motion.dynamic.balance import Balance
from quadrille.motion.dynamic.cadence import Cadence
from quadrille.motion.dynamic.climbing import Climbing
from quadrille.motion.dynamic.contact import ContactObserver
from quadrille.motion.dynamic.estimator import Estimator
from quadrille.motion.dynamic.footsteps import FootstepInputs, FootstepPlanner, SwingTiming
from quadrille.motion.dynamic.heavy_legs import gait_of, mpc_settings
from quadrille.motion.dynamic.plane import Plane
from quadrille.motion.dynamic.reference import Centroid, Reference
from quadrille.motion.dynamic.reflexes import Reflexes
from quadrille.motion.dynamic.schedule import NEVER, Step, foot_motion
from quadrille.motion.dynamic.settings import dynamics_settings
from quadrille.motion.dynamic.support import Support, margin, polygon
from quadrille.motion.dynamic.vectors import shortened
from quadrille.motion.dynamic.whole_body import WholeBody
from quadrille.motion.gait import GaitClock
from quadrille.motion.mechanism import ALL_SUPPORT, Intent, LimbCommand, LimbCommands
from quadrille.spatial import roll_pitch_yaw


class Upright:
    """Controls a robot on its feet: it plans steps and forces, and gives joint commands."""

    def __init__(
        self,
        body: WholeBody,
        estimator: Estimator,
        clock: GaitClock,
        offset: Offset,
        contacts: ContactObserver,
    ) -> None:
        """Takes over a robot whose trunk has that offset."""
        model, settings = body.robot, dynamics_settings()
        self._body, self._estimator, self._settings = body, estimator, settings
        self._height, self.offset = model.standing_height, offset
        self.reflexes = Reflexes(body, contacts, settings.reflexes)
        self.cadence = Cadence(model, clock, settings.stepping, self.reflexes)
        self.support = Support(model.standing_height, settings.support)
        self.balance = Balance(body, mpc_settings(body), contacts, self.reflexes)
        self._climbing = Climbing(model, settings.stairs)
        self._footsteps = FootstepPlanner(model, settings.stepping, self._climbing)
        self.plane = Plane(estimator.footing)
        self.plane.follow(estimator.footing, 1.0)
        height = float(body.centre[2] - model.standing_feet[0, 2])
        self.reference = Reference(
            self._centroid(), offset, body.centre, height, settings.reference
        )
        self.contact = np.array(clock.contacts())
        self.acceleration: Array = np.zeros(6)  # that the last command was to give the centre
        self._overhang = 0j  # from the centre to the centre of gravity, smoothed
        self._rest: Array | None = None  # the unrolled footing, while it takes no step
        self._rested_without: int | None = None
        self._felt = False

    def plan(self, intent: Intent, erect: bool, frame: float, tick: float) -> None:
        """Plans a `frame`, in control steps of `tick`. Unless `erect` it starts no step."""
        self._climbing.find_flight(intent.ground, self._estimator.footing)
        self.plane.stepped = self._climbing.treads is not None
        self._correct_odometry(intent, frame)
        self.support.keep_place(self._estimator.footing)
        body, reference, footing = self._centroid(), self.reference, self._estimator.footing
        may_stagger = erect or self.cadence.clock.running
        busy = self._travels(intent.twist) or (may_stagger and self._staggers(body))
        stepping = busy and self.support.lifted is None
        reference.advance(intent.twist if self.support.lifted is None else Twist2(), frame)
        standing = not (stepping or self.cadence.clock.running)
        if not standing:
            reference.restrain(body, frame)
        timings = self._time_steps(intent, body, stepping, frame)
        for leg, timing in enumerate(timings):
            landed = not self.contact[leg] and (timing is None or timing.lift > 0)
            if landed and leg != self.support.lifted:
                footing[leg] = self._estimator.feet(self._body.limbs)[leg]
        if abs(body.travel - reference.velocity) > self._settings.stepping.drag_speed:
            self._ground_dragged_feet()
        overhang = self._shift_weight(intent, body, standing, busy, frame)
        inputs = FootstepInputs(body, reference, self.plane, intent.ground)
        steps = self._footsteps.steps(timings, footing, self.cadence.clearance, inputs)
        if not standing:
            share = min(frame / self._settings.reference.slope_time, 1.0)
            self.plane.follow(self._footsteps.lie(steps, footing, inputs), share)
        if (lifted := self.support.lifted) is not None:
            x, y, z = footing[lifted].tolist()
            steps[lifted] = Step(-NEVER / 4, NEVER / 4, NEVER, x, y, z, z)
        self._steps = np.fromiter(itertools.chain(*steps), float).reshape(4, -1)
        self.balance.replan(self._steps, footing, inputs, overhang, tick)

    def command(self, age: float, period: float) -> JointCommand:
        """The command for a control step that starts `age` seconds into the plan."""
        estimator, limbs = self._estimator, self._body.limbs
        planned, forces, self.acceleration = self.balance.take(age, period)
        feet, velocity = estimator.feet(limbs), estimator.velocity
        self.contact = self.reflexes.feel(self._steps, planned, feet, age, period)
        motion = foot_motion(
            self._steps, self.contact, estimator.footing, feet, velocity, age, period
        )
        forces = self.reflexes.react(self.contact, feet, forces, motion)
        return self._body.command(self.contact, forces, self.acceleration, motion)

    def limb_commands(self, asked: LimbCommands) -> LimbCommands:
        """For the leg that is off the ground: what is asked of it, or else its way back."""
        lifted, estimator = self.support.lifted, self._estimator
        if lifted is None:
            return ALL_SUPPORT
        command = asked[lifted]
        if command is None or self.support.returning:
            home = estimator.footing - estimator.position
            home[:, 2] += np.hypot(*(home - self._body.limbs.feet)[:, :2].T)  # so it does not drag
            home = home @ self._body.odom_from_trunk
            angles = self._body.robot.kinematics.inverse(home).reshape(4, 3)[lifted]
            command = LimbCommand(angles, np.zeros(3), np.zeros(3))
        return tuple(command if leg == lifted else None for leg in range(4))

    def _centroid(self) -> Centroid:
        limbs, rotation = self._body.limbs, self._body.odom_from_trunk
        x, y, z = (rotation @ self._body.centre).tolist()
        east, north, up = self._estimator.position.tolist()
        vx, vy, vz = self._estimator.velocity.tolist()
        p, q, r = limbs.angular_velocity.tolist()
        return Centroid(
            complex(east + x, north + y),
            up + z,
            complex(vx + q * z - r * y, vy + r * x - p * z),
            vz + p * y - q * x,
            rotation,
            limbs.angular_velocity,
            roll_pitch_yaw(limbs.orientation)[2],
        )

    def _correct_odometry(self, intent: Intent, frame: float) -> None:
        """Corrects the estimate: feet at rest do not creep, and those near the ground are on it."""
        estimator, footsteps, settings = self._estimator, self._footsteps, self._settings.estimator
        correction = np.zeros(3)
        landing = sum(self.contact.tolist()) + (self.support.lifted is not None) < 4
        if self.cadence.clock.running or self.cadence.hopping or landing or not self._felt:
            self._rest = None
        elif self._rest is None or self.support.lifted != self._rested_without:
            self._rest, self._rested_without = estimator.unrolled, self.support.lifted
        else:
            down = [leg for leg in range(4) if leg != self._rested_without]
            estimator.move((self._rest - estimator.unrolled)[down].sum(axis=0) / len(down))
            return
        share = min(frame / self._settings.reference.slope_time, 1.0) if self._felt else 1.0
        footsteps.feel(estimator.footing, intent.ground, share)
        if not self._felt and intent.ground is not None:  # it may have started on a platform
            correction[2] = -footsteps.misfit
        elif abs(footsteps.misfit) < settings.floor_tolerance * self._height:
            correction[2] = -footsteps.misfit * frame / settings.floor_time
        estimator.move(correction)
        self.plane.lift(correction.item(2))
        footsteps.misfit += correction.item(2)
        self._felt = True

    def _ground_dragged_feet(self) -> None:
        """A hard shove drags feet into the air, where they must not be taken for higher ground."""
        for foot in () if self.plane.stepped else self._estimator.footing:
            foot[2] = min(foot[2], self.plane.height_at(complex(*foot[:2])))

    def _travels(self, twist: Twist2) -> bool:
        return max(twist.speed, abs(twist.yaw_rate)) > self._settings.stepping.least_speed

    def _staggers(self, body: Centroid) -> bool:
        """Whether it could not come to rest without another step."""
        settings, footing = self._settings.stepping, self._estimator.footing
        place, velocity, _ = self.reference.stance(body)
        if self.cadence.clock.running and abs(velocity) > settings.settled_speed:
            return True
        if self.support.lifted is not None:
            capture = body.over + self._overhang + self._footsteps.fall_time * body.travel
            room = margin(polygon(footing, self.support.lifted), capture)
            return room < -settings.lost_margin * self._height
        x, y, _ = (footing.sum(axis=0) / 4).tolist()
        capture = place + self._footsteps.fall_time * velocity
        return abs(capture - complex(x, y)) > settings.balance_margin * self._height

    def _time_steps(
        self, intent: Intent, body: Centroid, stepping: bool, frame: float
    ) -> list[SwingTiming | None]:
        cadence, reference = self.cadence, self.reference
        if self.support.lifted is None:
            cadence.ask_hop(intent.hop)
        gait = gait_of(self._body, intent.gait, intent.stride)
        speed = abs(reference.velocity)
        period = self._climbing.stride_time(body.over, reference.velocity, cadence.clock)
        roughness, stagger = self._footsteps.roughness, abs(body.travel - reference.velocity)
        timings = cadence.advance(frame, stepping, gait, speed, roughness, period, stagger)
        reference.sway, reference.sway_rate = cadence.sway
        reference.rise = cadence.rise if cadence.hopping else None
        return timings

    def _shift_weight(
        self, intent: Intent, body: Centroid, standing: bool, busy: bool, frame: float
    ) -> complex | None:
        """Settles the trunk's offset and the free leg. Returns the overhang, if it stands."""
        support, reference, estimator = self.support, self.reference, self._estimator
        standing &= not self.cadence.hopping
        asked = [leg for leg, limb in enumerate(intent.limbs) if limb is not None]
        wanted = support.free if support.free in asked else min(asked, default=None)
        wanted = wanted if standing and not busy else None
        lean, overhang, weight = complex(intent.trunk.x, intent.trunk.y), None, None
        if standing:
            x, y, _ = (estimator.position + self._body.centre_of_mass()).tolist()
            overhang = complex(x, y) - body.over
            share = min(frame / self._settings.support.overhang_time, 1.0)
            self._overhang += share * (overhang + self.balance.payload_lever - self._overhang)
            feet = estimator.feet(self._body.limbs)
            support.free_leg(wanted, estimator.footing, feet, body.over + self._overhang, frame)
            if asked or lean or support.lifted is not None:
                moved = complex(*reference.displacement(intent.trunk)[:2])
                weight = reference.position + reference.heading * moved + self._overhang
        most = self._settings.stepping.most_lean * self._height
        excess = 0j if standing else (lean - shortened(lean, most)) * reference.heading
        support.weigh(wanted, estimator.footing, weight, excess, frame)
        lean += support.shift * reference.heading.conjugate()
        offset = Offset(lean.real, lean.imag, *intent.trunk[2:])
        self.offset = offset if any(offset) else NO_OFFSET  # which its readers pass over
        reference.lean(self.offset, frame)
        return overhang
