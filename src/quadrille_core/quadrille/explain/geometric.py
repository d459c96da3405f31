"""Answers questions of place, reach and balance by visiting the forest of frames."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable
from typing import Concatenate, ParamSpec

import numpy as np

from quadrille.body.tree import TRUNK
from quadrille.errors import nearest
from quadrille.explain.inquiry import ARTICLE, Answer, Inquiry, find_name, seconds
from quadrille.explain.settings import explain_settings
from quadrille.explain.stance import LEG_WORDS
from quadrille.explain.view import View
from quadrille.geometry import Array
from quadrille.language.wording import listed
from quadrille.world.frames import MAP
from quadrille.world.scenario import Shape

NUMBER = r"([-+]?(?:\d{1,9}\.?\d*|\.\d+))(?: ?m)?"
POINT = re.compile(
    rf"(?:the )?(?:point|place)? ?[(\[]?{NUMBER}[, ]+{NUMBER}(?:[, ]+{NUMBER})?[)\]]?"
)
BEARINGS = ("ahead", "ahead and to my left", "to my left", "behind and to my left", "behind me",
            "behind and to my right", "to my right", "ahead and to my right")  # fmt: skip
NEAR = 1.5  # m within which a place is worth naming
STALE = 2.0  # s after which the age of a peer's position is worth saying

Arguments = ParamSpec("Arguments")


class UnknownError(Exception):
    """Ends an answer with "I don't know"."""


def viewing(
    answer: Callable[Concatenate[Inquiry, View, Arguments], str],
) -> Callable[Concatenate[Inquiry, Arguments], Answer]:
    """Gives an answering function the View of the time that is asked about."""

    @functools.wraps(answer)
    def viewed(inquiry: Inquiry, /, *words: Arguments.args, **more: Arguments.kwargs) -> Answer:
        if (view := inquiry.witness.view(inquiry.time)) is None:
            return Answer.unknown(
                f"I keep no record of where things were at {seconds(inquiry.time)}. "
                "Ask the run's records, with --run."
            )
        try:
            text = answer(inquiry, view, *words, **more)
        except UnknownError as error:
            return Answer.unknown(str(error))
        return Answer(
            text if inquiry.asked_time is None else f"As of {seconds(inquiry.time)}: {text}"
        )

    return viewed


@viewing
def where(inquiry: Inquiry, view: View, words: str) -> str:
    if words in ("you", "i", inquiry.memory.robot.lower()):
        pose = view.frames.lookup(MAP, TRUNK)
        x, y, _ = pose.translation
        heading = math.degrees(math.atan2(pose.matrix[1, 0], pose.matrix[0, 0]))
        return f"I am at ({x:.2f}, {y:.2f}){_near(view, TRUNK)}, facing {round(heading)}°."
    name = named(inquiry, view, words)
    frame, thing = view.names[name], view.things.get(name)
    if thing is not None and thing.missing:
        raise UnknownError(f"I looked for {name} where I believed it was, and it is not there.")
    x, y, z = view.frames.lookup(MAP, frame).translation
    ahead, left, _ = view.frames.lookup(TRUNK, frame).translation
    bearing = BEARINGS[round(math.atan2(left, ahead) / math.tau * 8) % 8]
    at, context = f"({x:.2f}, {y:.2f})", _near(view, frame)
    if thing is not None:
        at = f"{'about ' * thing.rough}({x:.2f}, {y:.2f}, {z:.2f})"
        if thing.carrier:
            context = f", carried by {thing.carrier}"
        elif thing.support:
            context = f", {'in' if thing.inside else 'on'} {thing.support}"
    elif frame.startswith("published/"):
        at = f"({x:.2f}, {y:.2f}, {z:.2f})"
    age = view.ages.get(name, 0.0)
    heard = f" I last heard from it {age:.0f} s ago." if age > STALE else ""
    return f"{name} is at {at}{context}, {math.hypot(ahead, left):.2f} m {bearing}.{heard}"


@viewing
def nearest_robot(inquiry: Inquiry, view: View, words: str) -> str:
    """Which robot is nearest to something, in a straight line."""
    me = inquiry.memory.robot
    target = me if words in ("", "you") else named(inquiry, view, words)
    frames = {me: TRUNK, **{name: view.names[name] for name in view.peers}}
    there = _origin(view, MAP, frames.pop(target, "") or view.names[target])[:2]
    gaps = {name: math.dist(_origin(view, MAP, frame)[:2], there) for name, frame in frames.items()}
    if not gaps:
        raise UnknownError("I have heard from no other robot.")
    name = min(gaps, key=gaps.__getitem__)
    unheard = [
        peer
        for peer in inquiry.witness.fleet
        if peer != me and (peer not in view.peers or view.ages.get(peer, 0.0) > STALE)
    ]
    doubt = f" I have no recent word from {listed(unheard)}." if unheard else ""
    who, what = "I am" if name == me else f"{name} is", "me" if target == me else target
    return f"{who} nearest to {what}, at {gaps[name]:.1f} m in a straight line.{doubt}"


@viewing
def holding(inquiry: Inquiry, view: View, words: str) -> str:
    held = {leg: name for leg in range(4) if (name := view.facts.get(f"held.{leg}"))}
    tray = [str(name) for key, name in view.facts.items() if key.startswith("tray.")]
    if words in ("", "anything", "something"):
        load = [f"{name} in my {LEG_WORDS[leg]} gripper" for leg, name in held.items()]
        load += [f"{name} on my tray" for name in tray]
        return f"I have {listed(load)}." if load else "I am holding nothing."
    name = named(inquiry, view, words)
    if name in tray:
        return f"Not in a gripper: {name} is on my tray."
    grippers = {i: leg.gripper for i, leg in enumerate(view.model.legs) if leg.gripper}
    if not grippers:
        return "No. I have no gripper."
    gaps = {leg: gap_to(view, name, link) for leg, link in grippers.items()}
    leg = next((leg for leg in held if held[leg] == name), min(gaps, key=gaps.__getitem__))
    gripper = f"my {LEG_WORDS[leg]} gripper"
    if held.get(leg) == name:
        return f"Yes, in {gripper}, whose frame is {gaps[leg]:.2f} m from it."
    if gaps[leg] <= explain_settings().grip:
        return f"No. It is {gaps[leg]:.2f} m from {gripper}, which is not closed on it."
    return f"No. {name} is {gaps[leg]:.2f} m from {gripper}, the nearer one."


@viewing
def reach(inquiry: Inquiry, view: View, verb: str, words: str, limb: str) -> str:
    legs, grasp = _legs(limb), verb not in ("reach", "touch")
    if point := POINT.fullmatch(words):
        x, y, z = (float(number or 0) for number in point.groups())
        name, target = f"({x:g}, {y:g}, {z:g})", view.frames.lookup(TRUNK, MAP).apply((x, y, z))
    else:
        name = named(inquiry, view, words)
        target = view.frames.lookup(TRUNK, view.names[name]).translation
        if grasp and (name not in view.things or view.things[name].fixed):
            return f"No. {name} is not something that can be picked up."
    if grasp and not (able := [leg for leg in legs if view.model.legs[leg].gripper]):
        return (
            f"No. {f'My {LEG_WORDS[legs[0]]} leg has' if len(legs) == 1 else 'I have'} no gripper."
        )
    kinematics, aim = view.model.kinematics, np.tile(target, (4, 1))
    misses = np.linalg.norm(kinematics.feet(kinematics.inverse(aim)) - aim, axis=1)
    leg = min(able if grasp else legs, key=lambda index: float(misses[index]))
    own = view.model.legs[leg]
    measure = (
        f"{name} is {math.dist(target, own.shoulder):.2f} m from the shoulder of my "
        f"{LEG_WORDS[leg]} leg, which is {sum(own.lengths):.2f} m long"
    )
    if misses[leg] > explain_settings().reach:
        return (
            f"Not as I stand. {measure}. Within its joints' limits the foot falls "
            f"{misses[leg]:.2f} m short, so I would have to move my trunk."
        )
    if grasp and (held := view.facts.get(f"held.{leg}")) and held != name:
        return f"Not yet: that gripper holds {held}. {measure}."
    return f"Yes. {measure}, and its joints' limits allow it."


@viewing
def on_top(inquiry: Inquiry, view: View, words: str) -> str:
    name = named(inquiry, view, words)
    obstacle = next((o for o in view.site.obstacles if o.name == name), None)
    frame = view.names[name]
    if obstacle is None:
        distance = math.hypot(*view.frames.lookup(frame, TRUNK).translation[:2])
        there = distance <= view.model.footprint.radius and name in view.site.places
        return f"{'Yes' if there else 'No'}. My trunk is {distance:.2f} m from {name}."
    half = np.array(obstacle.size[:2]) / 2
    feet = np.array([_origin(view, frame, leg.foot)[:2] for leg in view.model.legs])
    outside = np.linalg.norm(np.maximum(np.abs(feet) - half, 0.0), axis=1)
    over = [words for words, gap in zip(LEG_WORDS, outside, strict=True) if gap == 0]
    if not over:
        return f"No. My nearest foot is {outside.min():.2f} m from {name}."
    on = "over" if obstacle.shape is Shape.HOLE else "on"
    height = f"my trunk is {_origin(view, frame, TRUNK)[2]:.2f} m above the floor"
    if len(over) == len(feet):
        return f"Yes. All four of my feet are {on} {name}, and {height}."
    return (
        f"Partly. I have my {listed(over)} {'feet' if over[1:] else 'foot'} {on} {name}; {height}."
    )


@viewing
def stable(inquiry: Inquiry, view: View) -> str:
    if view.facts.get("fallen"):
        return "No. I have fallen."
    if (stance := view.stance) is None:
        raise UnknownError("my joints were not recorded then.")
    legs = [words for words, down in zip(LEG_WORDS, stance.support, strict=True) if down]
    if not legs:
        return "Not statically: none of my feet is on the ground."
    bearing = "all four legs" if len(legs) == 4 else f"my {listed(legs)} leg{'s' * (len(legs) > 1)}"
    if stance.margin > 0:
        return (
            f"Yes. I stand on {bearing}, and my centre of gravity is {stance.margin:.2f} m "
            "inside the polygon of stability."
        )
    shape = "polygon of stability" if len(legs) > 2 else "line of support"
    return (
        f"Not statically. I am on {bearing}, and my centre of gravity is {-stance.margin:.2f} m "
        f"off the {shape}, so my balance depends on my next step."
    )


def named(inquiry: Inquiry, view: View, words: str) -> str:
    """The name in the View that the words mean. Raises UnknownError."""
    if words in ("it", "that", "this"):
        for _, outlook in reversed(inquiry.memory.steps.until(inquiry.time)):
            for link in outlook.net:
                if link.role == "object" and link.target in view.things:
                    return link.target
        raise UnknownError('I cannot tell what "it" is, since none of my steps had an object.')
    if (name := find_name(words, view.names)) is not None:
        return name
    if (peer := find_name(words, inquiry.witness.fleet)) is not None:
        raise UnknownError(f"I have not heard from {peer}.")
    kind = ARTICLE.sub("", words)
    alike = [o.name for o in view.site.obstacles if o.shape == kind]
    alike += [name for name, thing in view.things.items() if thing.kind == kind]
    if alike:
        return min(alike, key=lambda name: math.hypot(*_origin(view, TRUNK, view.names[name])))
    guess = nearest(kind, view.names)
    hint = f' Did you mean "{guess}"?' if guess else ""
    raise UnknownError(f'I know of nothing called "{kind}".{hint}')


def _legs(limb: str) -> list[int]:
    """Those that the words allow: "front" is two of them, and no word is all."""
    said = set(
        re.findall(r"\w+", re.sub(r"\b(?:hind|back)\b", "rear", limb.replace("fore", "front ")))
    )
    for code, words in zip(("fl", "fr", "rl", "rr"), LEG_WORDS, strict=True):
        said |= {*words.split()} if code in said else set()
    said &= {"left", "right", "front", "rear"}
    if not (legs := [i for i, words in enumerate(LEG_WORDS) if said <= {*words.split()}]):
        raise UnknownError(f"which leg that is. Mine are the {listed(LEG_WORDS)}.")
    return legs


def _origin(view: View, target: str, source: str) -> Array:
    if not view.frames.can_lookup(target, source):
        raise UnknownError("my joints were not recorded then.")
    return np.array(view.frames.lookup(target, source).translation)


def gap_to(view: View, name: str, link: str) -> float:
    """From a link's frame to the surface of an object, or else to the named frame."""
    half = np.array(view.things[name].size) / 2 if name in view.things else 0.0
    return float(
        np.linalg.norm(np.maximum(np.abs(_origin(view, view.names[name], link)) - half, 0))
    )


def _near(view: View, frame: str) -> str:
    distances = {
        name: math.hypot(*view.frames.lookup(f"places/{name}", frame).translation[:2])
        for name in view.site.places
        if frame != f"places/{name}"
    }
    name = min(distances, key=distances.__getitem__, default="")
    return f", near {name}" if name and distances[name] < NEAR else ""
