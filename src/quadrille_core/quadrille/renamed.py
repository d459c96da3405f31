"""The released names of all that has been moved or renamed. They still import, with a warning."""

from __future__ import annotations

import functools
import importlib
import inspect
import re
import sys
import warnings
from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, NamedTuple

# A row is a released module, then "> HOME" if it has moved, then OLD=NEW or OLD=MODULE:NEW for each
# name that has changed, and (OLD=NEW) for each parameter of its functions that has. Modules are
# under `quadrille`, unless they begin with that word.
TABLE = """
agent.navigation > agent.traffic.traffic Navigation=Traffic
agent.part > component Brief=RobotContext Part=Component
agent.planner (brief=context)
agent.reasoner > agent.agent
agent.reporter > agent.status_reporter NO_ERRAND=NO_OWN_MOTION Work=Workload Reporter=StatusReporter
agent.sight > agent.sensing
agent.sight.errands > agent.sensing.sensor_requests Errands=SensorRequests
agent.sight.footing > agent.sensing.obstacle_rules Footing=ObstacleRules
agent.sight.lookahead > agent.sensing.view_limiter Lookahead=ViewLimiter
agent.sight.peers > agent.sensing.peers
agent.sight.retreat > agent.sensing.retreat
agent.sight.sight > agent.sensing.perception Sight=Perception
agent.switchboard > agent.message_bus Switchboard=MessageBus
agent.tendering > agent.auction Caller=Auctioneer Bidder=agent.bidder:Bidder
agent.traffic.calls > agent.traffic.negotiation_client Call=NegotiationCall Calls=NegotiationClient
agent.traffic.conditions PACES=agent.traffic.speeds:PACES
agent.traffic.driver > agent.traffic.trajectory_manager Driver=TrajectoryManager
    STRIDE=navigation.timed_routes:STRIDE
agent.traffic.helm > agent.traffic.direct_control Helm=DirectControl
agent.traffic.herald > agent.traffic.beacon_publisher Herald=BeaconPublisher
agent.traffic.knot_leader Untied=JointPlanResult SENDING=agent.traffic.plan_leader:SENDING
    REPEAT_PERIOD=agent.traffic.plan_leader:REPEAT_PERIOD
agent.traffic.lookout > agent.traffic.scan_monitor Lookout=ScanMonitor
agent.traffic.mind > agent.traffic.state SLOWEST=agent.traffic.speeds:SLOWEST Mind=TrafficState
agent.traffic.neighbours Self=OwnState IMMOBILE=agent.traffic.peer_table:IMMOBILE
agent.traffic.pilot > agent.traffic.goal_manager Pilot=GoalManager
agent.traffic.searcher > agent.traffic.route_client Pending=PendingSearch Searcher=RouteClient
agent.traffic.traffic NOTED_STOP=agent.traffic.steering:NOTED_STOP
    RESTING_TOLERANCE=agent.traffic.steering:RESTING_TOLERANCE
agent.traffic.searches Request=RouteRequest Found=RouteResult
bench.movingai FLEETS=bench.planners:FLEETS PLANNERS=bench.planners:PLANNERS
body.solids transform_points=spatial:to_parent (a_from_b=parent_from_child)
choreography.chart > choreography.timeline_chart
choreography.checks > choreography.motion_checks Inspector=MotionChecker
choreography.faculty > component Faculty=Component
choreography.flocking Simulation=FlockSimulation
choreography.formations Stage=FormationMove Marshal=FormationPlanner
choreography.group_plan Request=GroupRequest Planned=GroupPlanResult
choreography.joining Recruit=InvitationHandler
choreography.mixing Mixer=CueMixer
choreography.repertoire > choreography.plugin
choreography.scripts Onstage=ActiveCast
choreography.show Gliding=PathProgress
choreography.style Demeanour=CurrentStyle Temperament=StyleManager
console.server Server=ConsoleServer LONGEST_REQUEST=console.gate:LONGEST_REQUEST
    SAFE_HEADERS=console.gate:SAFE_HEADERS Text=console.orders:Text
language.cybele.effects Posture=ScheduledPosture
language.cybele.expressions Frame=Scope
language.cybele.score Reading=RobotReading
messages.motion Survey=GroundMap
messages.travel Glide=FollowPath Bearing=RouteStyle Errand=OwnMotion Course=TrajectoryCommand
motion.carriage > motion.trunk_controller Carriage=TrunkController
motion.conductor > motion.command_arbiter Conductor=CommandArbiter
motion.dynamic.footwork > motion.dynamic.footsteps Timing=SwingTiming Outlook=FootstepInputs
    Footwork=FootstepPlanner
motion.dynamic.mpc Horizon=MpcHorizon
motion.dynamic.vectors roll_pitch_yaw=spatial:roll_pitch_yaw (quaternion=rotation)
motion.governor > motion.velocity_limiter Governor=VelocityLimiter
motion.ground SLOPE_SAMPLES=motion.ground_preview:SLOPE_SAMPLES
    Going=motion.ground_preview:GroundAhead FLAT=motion.ground_preview:FLAT
    going_along=motion.ground_preview:going_along Lookahead=motion.ground_preview:GroundPreview
motion.legwork > motion.mechanism_switcher Legwork=MechanismSwitcher
motion.processes bit_of=motion.process:bit_of
motion.trunk STILL=geometry:STILL ease=geometry:ease
navigation.backing (chart=planning_map)
navigation.chart > navigation.planning_map Chart=PlanningMap chart_of=planning_map_of
navigation.follower Follower=TrajectoryFollower
navigation.joint_plans (chart=planning_map)
navigation.shaping Launch=StartState Manner=PathOptions (chart=planning_map) (launch=start_state)
navigation.smoothing Ground=SmoothingMap
navigation.timing Pace=MotionBounds
onboard.briefing > onboard.robot_context brief_for=context_for (installation=hardware)
onboard.charging > tasks.charging Gauge=tasks.endurance:ChargeGauge
onboard.checks (installation=hardware)
onboard.drives Walker=GatedLocomotion
onboard.installation > onboard.hardware_config Installation=HardwareConfig
    check_interface=quadrille_go2.network:check_interface
onboard.legs > onboard.joint_sequencer Phase=JointPhase Legs=JointSequencer
onboard.liaison > onboard.locomotion_proxy Liaison=LocomotionProxy
onboard.mirror > onboard.locomotion_proxy Mirror=LocomotionProxy
onboard.plan > onboard.launch_plan LAST_DOMAIN=body.adapter:LAST_DOMAIN (installation=hardware)
onboard.process Ending=ShutdownSignal
onboard.pulse > onboard.link_messages Numbered=NumberedCommand Frame=LocomotionFrame Pulse=Heartbeat
onboard.ranging > agent.sensing.scan_filter Ranging=ScanFilter
onboard.readings > body.readings
onboard.repertoire > built_in
onboard.settings > body.hardware_settings
onboard.sliding > stage.sliding
perception.features Kind=FeatureKind
perception.outlook > perception.observed_space Prospect=ClearStretch Outlook=ObservedSpace
report.board > report.fleet_state Board=FleetState
report.shots > report.snapshots Shot=FleetSnapshot take_shot=take_snapshot
rules.vocabulary Truth=Boolean
stage.director > stage.level_switcher Director=LevelSwitcher
stage.gazebo.scenery Scenery=SdfScenery
stage.gazebo.server Server=GazeboServer
stage.gazebo.wire Verb=Opcode
stage.objects.yard > stage.objects.object_world Yard=ObjectWorld
stage.posed_body > stage.kinematic_body PosedBodySettings=KinematicBodySettings
    PosedBody=KinematicBody
tasks.carrying Carrier=HandlingPlanner
tasks.concept Capability=world.role_format:Capability
tasks.decomposition way_length=tasks.estimates:way_length
tasks.following Follower=FollowRoutine
tasks.forecast > tasks.planning_state Forecast=PlanningState
tasks.handling.charts > tasks.handling.limb_trajectories UnreachableError=OutOfReachError
    Stage=LimbGoal Move=LimbMove Charter=LimbTrajectoryGenerator
tasks.handling.clasping (hands=context)
tasks.handling.courses > tasks.handling.push_paths (hands=context)
tasks.handling.dealings > tasks.handling.peer_requests Dealings=PeerRequests
tasks.handling.destinations (hands=context)
tasks.handling.faculty > tasks.handling.skill_runner Undertake=RunSkill Outcome=SkillResult
    Handling=SkillRunner
tasks.handling.fetching (hands=context)
tasks.handling.finding (hands=context)
tasks.handling.footwork > tasks.handling.walking STILL=geometry:STILL (hands=context)
tasks.handling.guiding (hands=context)
tasks.handling.handover (hands=context)
tasks.handling.hands > tasks.handling.context Raised=tasks.handling.raised_limbs:RaisedLimb
    Hands=ManipulationContext
tasks.handling.limbs (hands=context)
tasks.handling.pushing (hands=context)
tasks.handling.repertoire > tasks.handling.plugin Undertaking=SkillRoutine
tasks.handling.screwing (hands=context)
tasks.handling.stances Work=LimbTask Floor=StanceObstacles
tasks.handling.swinging (hands=context)
tasks.handling.working (hands=context)
tasks.performance > tasks.composites Performance=SequenceRoutine Planning=TaskRoutine
    Repeating=RepeatRoutine Limiting=TimeLimitRoutine SideBySide=ParallelRoutine
tasks.repertoire > registry Repertoire=Registry repertoire=registry
tasks.routine Context=RoutineContext
tasks.steps Going=TravelOptions
tasks.verbs.objects await_load=tasks.verbs.deliveries:await_load
tasks.verbs.pushing move=tasks.verbs.states:move drive=tasks.verbs.states:drive
    achieve=tasks.verbs.states:achieve
world.cuboids pose_at=spatial:pose_at angles_of=spatial:angles_of
world.loading MAX_AREA=world.site_loading:MAX_AREA MAX_SIDE=world.site_loading:MAX_SIDE
world.scenario Push=PushFault Halt=HaltFault Partition=PartitionFault
world.sdf_world MAX_BYTES=world.sdf_files:MAX_BYTES MAX_TAGS=world.sdf_files:MAX_TAGS
world.troupe_format > world.style_format
quadrille_go2.adapter > onboard.adapter (installation=hardware) (ending=shutdown)
quadrille_go2.joints joints_of=quadrille_go2.low_state:joints_of
    battery_of=quadrille_go2.low_state:battery_of overheated=quadrille_go2.low_state:overheated
quadrille_go2.standin.robot HEIGHT=quadrille_go2.standin.sport:HEIGHT
    LONGEST_CATCH_UP=quadrille_go2.standin.motors:LONGEST_CATCH_UP
quadrille_ros.depth_launch sensor_argument=quadrille_ros.launching:sensor_argument
quadrille_ros.hardware.locomotion (installation=hardware) (ending=shutdown)
quadrille_ros.hardware.reasoning (installation=hardware) (ending=shutdown)
quadrille_ros.hardware.sensor FLOATS=onboard.clouds:FLOATS MOST_POINTS=onboard.clouds:MOST_POINTS
quadrille_ros.hardware.standin > quadrille_ros.standin.base STRIDES=stage.ray_caster:STRIDES
    TOUCH=stage.ray_caster:TOUCH
quadrille_ros.hardware.state > quadrille_ros.nodes.state
quadrille_ros.hardware.trials > quadrille_ros.standin.trials
quadrille_ros.host > runtime.host
quadrille_ros.launched_stage Outcome=StageExit
quadrille_ros.launching path_argument=quadrille_ros.launch_plan:path_argument
    read_options=quadrille_ros.launch_plan:read_options
quadrille_ros.nodes.locomotion > quadrille_ros.nodes.state LocomotionNode=StatePublisher
"""


def _in_full(module: str) -> str:
    return module if module.startswith("quadrille") else f"quadrille.{module}"


class _Row(NamedTuple):
    home: str
    names: dict[str, str]  # the new for each old
    parameters: dict[str, str]


@functools.cache
def _rows() -> dict[str, _Row]:
    """By released module."""
    rows = {}
    for module, *rest in map(str.split, re.split(r"\n(?! )", TABLE.strip())):
        home = rest[1] if rest[0] == ">" else module
        names = dict(word.split("=") for word in rest if "=" in word and word[0] != "(")
        parameters = dict(word[1:-1].split("=") for word in rest if word[0] == "(")
        rows[_in_full(module)] = _Row(_in_full(home), names, parameters)
    return rows


def _look_up(module: str, name: str) -> Any:
    """The `__getattr__` of a module in the table."""
    home, names, parameters = _rows()[module]
    if name not in names and (home == module or name.startswith("__")):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    elsewhere, _, new = names.get(name, name).rpartition(":")
    home = _in_full(elsewhere or home)
    found = getattr(importlib.import_module(home), new)
    warnings.warn(f"{module}.{name} is now {home}.{new}", DeprecationWarning, stacklevel=2)
    return _with_old_keywords(found, parameters)


def _with_old_keywords(thing: Any, parameters: dict[str, str]) -> Any:
    """A function that has any of those parameters, made to take their old names too."""
    own = inspect.signature(thing).parameters if parameters and inspect.isfunction(thing) else ()
    if not (renamed := {old: new for old, new in parameters.items() if new in own}):
        return thing

    @functools.wraps(thing)
    def call(*arguments: Any, **keywords: Any) -> Any:
        again = {}
        for old in renamed.keys() & keywords.keys():
            message = f"{thing.__module__}.{thing.__name__}'s {old} is now {renamed[old]}"
            warnings.warn(message, DeprecationWarning, stacklevel=2)
            again[renamed[old]] = keywords.pop(old)
        return thing(*arguments, **keywords, **again)

    vars(call)["renamed_parameters"] = renamed
    return call


class _Loader(SourceFileLoader):
    """Gives a module of the table its old names. One that has moved has no file to run."""

    def exec_module(self, module: ModuleType) -> None:
        row, contents = _rows()[self.name], vars(module)
        contents["__getattr__"] = functools.partial(_look_up, self.name)
        if not self.path:
            warnings.warn(f"{self.name} is now {row.home}", DeprecationWarning, stacklevel=2)
            return
        super().exec_module(module)
        for name in [name for name in contents if not name.startswith("_")]:
            contents[name] = _with_old_keywords(contents[name], row.parameters)


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith("quadrille") or name not in _rows():
            return None
        if _rows()[name].home != name:
            return ModuleSpec(name, _Loader(name, ""), is_package=True)
        if (spec := PathFinder.find_spec(name, path)) is not None and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder())
