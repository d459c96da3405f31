"""The verbs that take the robot somewhere."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from quadrille.body.model import load_model
from quadrille.geometry import Point, Pose2, wrap
from quadrille.language.refusal import RefusalError
from quadrille.language.slots import Slots
from quadrille.language.syntax import Noun, Phrase
from quadrille.limits import limits
from quadrille.messages.orders import PlanStep
from quadrille.messages.stairs import SeenTerrain
from quadrille.motion.motor_limits import top_speed
from quadrille.navigation.impasse import impasse
from quadrille.registry import Plugin
from quadrille.tasks import spaces
from quadrille.tasks.following import FollowRoutine
from quadrille.tasks.handling.goals import SIDES
from quadrille.tasks.items import OBJECT, OBSTACLE, PLACE, ROBOT, ZONE, Item, landmarks
from quadrille.tasks.manner import cruise_speed, take_manner, travel_speed
from quadrille.tasks.navigator import Navigator
from quadrille.tasks.planning_state import IncapableError, PlanningState
from quadrille.tasks.reference import find_all, find_one, is_a, is_unnamed_wall
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import (
    Advance,
    Face,
    Follow,
    Limit,
    Navigate,
    Patrol,
    Rotate,
    TravelOptions,
)
from quadrille.tasks.verbs.body import ready_to_walk
from quadrille.world.published_frames import PublishedFrames

BEARINGS = {"forward": 0.0, "left": math.pi / 2, "backward": math.pi, "right": -math.pi / 2}
_POINTS = ("east", "north east", "north", "north west", "west", "south west", "south", "south east")
COMPASS = {name: wrap(index * math.pi / 4) for index, name in enumerate(_POINTS)}
GAITS = {"walk": "walk", "trot": "trot", "run": "run"}
GAIT_MANNERS = {"walking": "walk", "trotting": "trot", "running": "run"}
IMPLIED_MANNERS = {"hurry": "quickly", "creep": "slowly"}
ARRIVING = ("", "to", "at", "in", "on", "towards", "for", "of")
STANDING_BY = ("beside", "by", *SIDES)
WALKABLE = ("platform", "ramp", "stairs", "rough")


def take_going(slots: Slots, scene: PlanningState) -> TravelOptions:
    manner, settings = take_manner(slots), executor_settings()
    gait = GAIT_MANNERS.get(slots.manner(*GAIT_MANNERS)) or GAITS.get(slots.verb, "")
    factor = settings.manner.speeds.get(IMPLIED_MANNERS.get(slots.verb, ""), manner.speed)
    speed = slots.amount("speed", "", "at", "with")
    if speed == 0:
        slots.refuse("it would never arrive at that speed")
    speed = speed or travel_speed(scene.robot, factor)
    tolerance = slots.amount("length", "in")
    if manner.exact or tolerance is not None:
        tolerance = max(tolerance or 0.0, settings.navigator.exact_tolerance)
    return TravelOptions(gait, speed, tolerance)


def take_angle(slots: Slots, *relations: str) -> float | None:
    """Takes an angle from the clause, in radians. A bare number is in degrees."""
    degrees = slots.amount("", *relations, signed=True)
    if degrees is not None:
        return math.radians(degrees)
    return slots.amount("angle", *relations, signed=True)


def go(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    going = take_going(slots, scene)
    steps = [*_to_places(slots, scene, going)] or [*_by_distance(slots, scene, going)]
    yield from ready_to_walk(scene)
    yield from steps


def patrol(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    going, times = take_going(slots, scene), slots.count()
    slots.manner("forever")
    slots.manner("back and forth")
    slots.name_modifiers()
    nouns = slots.nouns("", "between", "from", "to", "via", "over")
    stops = [step for noun in nouns for step in _arrive(noun, "to", scene, going)]
    for noun in slots.nouns("around"):
        stops += _around(noun, slots, scene, going)
    for noun in slots.nouns("along"):
        stops += [replace(step, passing=False) for step in _along(noun, scene, going)]
    if len(set(stops)) < 2:
        slots.lacks("two places to go between")
    yield from ready_to_walk(scene)
    yield Patrol(tuple(stops), times)


def follow(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    going = take_going(slots, scene)
    noun = slots.noun("", "behind", "after") or slots.lacks("whom to follow")
    if is_a(noun, "wall") or find_one(noun, scene, ROBOT, OBSTACLE, OBJECT).sort != ROBOT:
        slots.manner("side")
        yield from (*ready_to_walk(scene), *_along(noun, scene, going))
        return
    leader = _peer(find_one(noun, scene, ROBOT), scene)
    distance = slots.amount("length", "", "at", "by", "from", "of", "with")
    if distance is not None and distance < executor_settings().follow.nearest:
        raise RefusalError(f"a robot follows at {executor_settings().follow.nearest:g} m or more.")
    slots.particle("behind", "around")
    step = Follow(leader, distance or executor_settings().follow.distance, going)
    duration = slots.amount("time")
    yield from ready_to_walk(scene)
    yield step if duration is None else Limit((step,), duration)


def climb(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    going = take_going(slots, scene)
    down = slots.direction("up", "down") == "down" or slots.verb == "descend"
    slots.particle("from")
    yield from ready_to_walk(scene)
    if noun := slots.noun("over"):
        yield from _arrive(noun, "over", scene, going)
    elif (noun := slots.noun("from", *[""] * down)) or down:
        ground = find_one(noun, scene, OBSTACLE) if noun else _nearest_ground(scene)
        spot = spaces.end_of_stairs(ground, scene, "down")
        spot = spot or spaces.spot_by(ground, "beside", scene)
        yield _navigate(spot.position, None, "", scene, going)
    else:
        noun = slots.noun(*ARRIVING)
        item = find_one(noun, scene, OBSTACLE, PLACE) if noun else _nearest_ground(scene)
        if item.sort == OBSTACLE and any(
            obstacle.is_wall for obstacle in scene.site.obstacles if obstacle.name == item.name
        ):
            raise RefusalError(f"{item.name} is too high or too deep to climb.")
        yield _onto(item, "up", scene, going)


def _onto(item: Item, way: str, scene: PlanningState, going: TravelOptions) -> Navigate:
    """To its middle. No robot stops on stairs, so for those it is to one of their ends."""
    end = spaces.end_of_stairs(item, scene, way) if spaces.is_on_stairs(item, scene) else None
    return _navigate(end.position if end else _position(item), item.yaw, item.name, scene, going)


def _to_places(slots: Slots, scene: PlanningState, going: TravelOptions) -> Iterator[PlanStep]:
    if len(slots.parts) == 1:
        slots.name_modifiers()
    steps: list[PlanStep] = []
    if slots.has(*ARRIVING, *STANDING_BY):
        for noun in slots.nouns("from", "via"):
            steps += [_passing(step) for step in _arrive(noun, "to", scene, going)]
    for noun in slots.nouns("via"):
        solid = find_one(noun, scene).sort in (OBJECT, OBSTACLE)
        steps += _arrive(noun, "behind" if solid else "to", scene, going)
    for noun in slots.nouns("around", *[""] * (slots.verb == "circle")):
        steps += _around(noun, slots, scene, going)
    for noun in slots.nouns("along"):
        steps += _along(noun, scene, going)
    start = scene.pose
    if mark := slots.noun("away from"):
        away = spaces.bearing(_position(find_one(mark, scene)), start.position)
        step = _on_heading(away, distance := _distance(slots), scene, going)
        backing = slots.verb in ("back up", "step")
        steps.append(Advance(distance, wrap(away - start.yaw), going) if backing else step)
    elif mark := slots.noun("towards"):
        if (length := slots.amount("length")) is None:
            steps += _arrive(mark, "to", scene, going)
        else:
            heading = spaces.bearing(start.position, _position(find_one(mark, scene)))
            steps.append(_on_heading(heading, length, scene, going))
    while phrase := slots.phrase(*ARRIVING, *STANDING_BY, "over"):
        stairs = not phrase.relation and _are_stairs(phrase.nouns[0], scene)
        way = slots.direction("up", "down") if stairs else ""
        if not phrase.relation and phrase.nouns[0].head and steps:
            slots.parts.append(phrase)
            break
        if not phrase.relation and phrase.nouns[0].head and _has_a_way(slots):
            slots.parts.append(phrase)
            return
        for noun in phrase.nouns:
            steps += _arrive(noun, phrase.relation or way, scene, going)
    if steps:
        if slots.verb == "back up" and any(isinstance(step, Navigate | Follow) for step in steps):
            slots.refuse("a robot backs up by a distance, and faces forward on its way to a place")
        slots.said("back")
        slots.direction("up", "down", "out")
        slots.particle("over")
        yield from steps[:-1]
        yield from _finish(steps[-1], slots, scene, going)


def _are_stairs(noun: Noun, scene: PlanningState) -> bool:
    named = (item for item in landmarks(scene.site, scene.fleet) if item.name in noun.names)
    return is_a(noun, "stairs") or any(item.kind == "stairs" for item in named)


def _has_a_way(slots: Slots) -> bool:
    """Whether something other than a bare noun says where to go."""
    return any(getattr(part, "relation", "x") or not hasattr(part, "nouns") for part in slots.parts)


def _finish(
    last: PlanStep, slots: Slots, scene: PlanningState, going: TravelOptions
) -> Iterator[PlanStep]:
    """The last stop, with the heading that the order asks for."""
    yaw = take_angle(slots, "facing")
    if slots.particle("facing"):
        yaw = COMPASS.get(slots.direction(*COMPASS))
        if yaw is None:
            slots.lacks("what to face")
    target = find_one(noun, scene) if (noun := slots.noun("facing")) else None
    if target is not None and target.at is not None:
        yaw = spaces.bearing(scene.pose.position, target.at.position)
    if isinstance(last, Navigate):
        yield replace(last, passing=False, yaw=last.yaw if yaw is None else wrap(yaw))
    else:
        yield last
        if yaw is not None:
            yield Face(wrap(yaw), f"{math.degrees(yaw):g}°", going)
    if target is not None and target.at is None:
        yield Face(_peer(target, scene), target.name, going)
    scene.pose = scene.pose._replace(yaw=scene.pose.yaw if yaw is None else wrap(yaw))


def _by_distance(slots: Slots, scene: PlanningState, going: TravelOptions) -> Iterator[PlanStep]:
    sideways = slots.direction("sideways")
    direction = slots.direction(*BEARINGS, *COMPASS)
    slots.direction("up")
    slots.said("further")
    slots.said("farther")
    if sideways and direction not in ("left", "right"):
        slots.lacks("which side")
    direction = direction or {"back up": "backward", "advance": "forward"}.get(slots.verb, "")
    if slots.verb == "back up" and direction != "backward":
        slots.refuse(f'"{direction}" does not go with "back up"')
    if (duration := slots.amount("time")) is not None:
        speed = min(going.speed or cruise_speed(scene.robot), top_speed(scene.robot))
        crabbing = BEARINGS.get(direction, 0.0) != 0
        distance = duration * (min(speed, limits().motion.crab_speed) if crabbing else speed)
        going = replace(going, speed=speed)
    else:
        distance = _distance(slots, direction)
    if direction in COMPASS:
        yield _on_heading(COMPASS[direction], distance, scene, going)
        return
    turn = BEARINGS[direction or "forward"]
    scene.pose = scene.pose.compose(Pose2(distance * math.cos(turn), distance * math.sin(turn)))
    yield Advance(distance, turn, going)


def _distance(slots: Slots, direction: str = "away") -> float:
    settings = executor_settings().manner
    if (distance := slots.amount("length")) is not None:
        if direction not in ("left", "right"):  # "2 m slightly left" asks for a slant
            slots.manner("slightly")  # the amount says how much that is
        return distance
    if direction and not any(hasattr(part, "value") for part in slots.parts):
        if slots.manner("slightly") or slots.verb == "step":
            return settings.step
        if slots.verb == "back up" or direction == "away":
            return settings.stretch
    return slots.lacks("how far" if direction else "where to go")


def _arrive(
    noun: Noun, relation: str, scene: PlanningState, going: TravelOptions
) -> Iterator[PlanStep]:
    if len(noun.point) > 2:
        raise RefusalError(f'{noun.words} is no point of the floor. Say "(x, y) facing ANGLE".')
    for item in find_all(noun, scene):
        yield from arrive_at(item, relation, scene, going)


def arrive_at(
    item: Item, relation: str, scene: PlanningState, going: TravelOptions
) -> Iterator[PlanStep]:
    scene.it = (item.name,) if item.name else scene.it
    if item.sort == ROBOT or (item.carrier and item.carrier != scene.robot.name):
        if relation in SIDES:
            raise RefusalError(f'a robot moves, so say "go to {item.name}" or name a place.')
        peer = item.carrier or _peer(item, scene)
        yield Follow(peer, executor_settings().follow.nearest, going, meet=True)
    elif relation == "over":
        far = spaces.spot_by(item, "behind", scene).position
        yield _passing(_onto(item, "up", scene, going))
        yield _navigate(far, None, "", scene, going)
    elif relation not in STANDING_BY and (item.sort in (PLACE, ZONE) or item.kind in WALKABLE):
        yield _onto(item, relation, scene, going)
    else:
        spot = spaces.spot_by(item, relation, scene)
        words = f"the spot {relation} {item.name}" if relation in SIDES else item.name
        yield _navigate(spot.position, spot.yaw, words, scene, going)


def _around(noun: Noun, slots: Slots, scene: PlanningState, going: TravelOptions) -> list[Navigate]:
    """A whole lap, or on the way to somewhere only as much of one as leads past."""
    sense = slots.direction("clockwise", "anticlockwise")
    item = find_one(noun, scene, OBJECT, OBSTACLE, ZONE, PLACE)
    lap = spaces.way_around(item, scene, sense == "clockwise")
    goals = [part for part in slots.parts if isinstance(part, Phrase) and part.relation == "to"]
    onward = goals and goals[0].nouns and slots.verb not in ("circle", "patrol")
    if onward and (goal := find_all(goals[0].nouns[0], scene)[0].at):
        last = min(range(len(lap)), key=lambda index: math.dist(lap[index], goal.position))
        lap = lap[: last + 1] if sense else min(lap[: last + 1], lap[last:][::-1], key=len)
    return [replace(_navigate(point, None, "", scene, going), passing=True) for point in lap]


def _along(noun: Noun, scene: PlanningState, going: TravelOptions) -> list[Navigate]:
    if is_unnamed_wall(noun, scene):
        start, end = spaces.way_along_wall(scene)
    else:
        start, end = spaces.way_along(find_one(noun, scene, OBSTACLE, OBJECT, ZONE), scene)
    heading = spaces.bearing(start, end)
    return [_navigate(point, heading, "", scene, going) for point in (start, end)]


def _on_heading(
    heading: float, distance: float, scene: PlanningState, going: TravelOptions
) -> Navigate:
    end = scene.pose._replace(yaw=heading).compose(Pose2(distance, 0.0))
    return replace(_navigate(end.position, end.yaw, "", scene, going), relative=True)


def _navigate(
    goal: Point, yaw: float | None, name: str, scene: PlanningState, going: TravelOptions
) -> Navigate:
    if scene.site.edges and scene.latest(SeenTerrain) is None:
        footprint = load_model(scene.robot.model).footprint
        why = impasse(scene.site, footprint, scene.pose.position, goal)
        if why and not why.sheer:  # a bare edge is looked at first, for unmapped stairs
            raise IncapableError(f"{why.words(scene.robot.name)}.")
    scene.pose = Pose2(*goal, spaces.bearing(scene.pose.position, goal) if yaw is None else yaw)
    return Navigate(goal, yaw, name, going)


def _passing(step: PlanStep) -> PlanStep:
    return replace(step, passing=True, yaw=None) if isinstance(step, Navigate) else step


def _position(item: Item) -> Point:
    if item.at is None:
        raise RefusalError(f'a robot moves, so say "go to {item.name}" or name a place.')
    return item.at.position


def _peer(item: Item, scene: PlanningState) -> str:
    if item.name == scene.robot.name:
        raise IncapableError(f"{item.name} is the robot that has the order.")
    return item.name


def _nearest_ground(scene: PlanningState) -> Item:
    here = Item("", PLACE, at=scene.pose).outline
    ground = [item for item in landmarks(scene.site, scene.fleet) if item.kind in WALKABLE[:3]]
    if not ground:
        raise RefusalError("there is no platform, ramp or flight of stairs here.")
    return min(ground, key=lambda item: item.outline.distance(here))


GOING = ("go", *GAITS, *IMPLIED_MANNERS, "advance", "back up", "step", "circle")
PLUGIN = Plugin(
    verbs={"patrol": patrol, "follow": follow, "climb": climb, "descend": climb},
    routines={**dict.fromkeys((Navigate, Advance, Rotate, Face), Navigator), Follow: FollowRoutine},
    watched=(PublishedFrames, SeenTerrain),
)
