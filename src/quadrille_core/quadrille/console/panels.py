"""What the console's page is told of the fleet and of the selected robot, as JSON."""

from __future__ import annotations

import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from quadrille.console.orders import LISTED_ORDERS
from quadrille.errors import InputError
from quadrille.explain.condition import rule_fact
from quadrille.explain.reasons import latest
from quadrille.explain.wording import action_words
from quadrille.messages.base import Decision
from quadrille.messages.console import Outlook, RuleText
from quadrille.report.fleet_state import FleetState
from quadrille.report.scenery import outlook_json
from quadrille.report.snapshots import FleetSnapshot
from quadrille.rules.library import parse_ruleset
from quadrille.stage.run import Run
from quadrille.world.power import battery_settings

STARTING = "starting"  # what a robot is doing until its software first reports
STANDING = Outlook(np.zeros((0, 2)))  # of a robot that has given no outlook yet
RECENT = 3.0  # s for which a decision about a passing event counts as firing


def fleet_panel(run: Run, board: FleetState, shot: FleetSnapshot, since: float) -> dict[str, Any]:
    """The whole fleet's state, with only the outlooks from `since` on."""
    statuses = run.operator.robots.copy()
    charges, reserve = run.stage.batteries.charges, battery_settings().reserve
    silent = {name: STARTING for name in board.names if name in run.live or not shot.time}
    return {
        "starting": bool(silent) and not statuses,
        "batteries": [charges.get(name) for name in board.names],
        "reserve": reserve,
        "time": shot.time,
        "paused": run.pacer.paused,
        "trunks": shot.trunks.round(3),
        "angles": shot.angles.round(3),
        "objects": shot.objects.round(3),
        "heads": shot.head_angles.round(2),
        "lights": shot.lights.round(2),
        "levels": shot.levels,
        "doing": [
            statuses[name].doing if name in statuses else silent.get(name) for name in board.names
        ],
        "stopped": [name in statuses and statuses[name].stopped for name in board.names],
        "speech": [board.speech(name, shot.time) for name in board.names],
        "outlooks": {
            name: outlook_json(time, outlook)
            for name, (time, outlook) in board.outlooks.copy().items()
            if time >= since
        },
    }


def robot_panel(run: Run, board: FleetState, shot: FleetSnapshot, robot: str) -> dict[str, Any]:
    stance, reach = board.stance(shot, robot)
    orders = [order for (name, _), order in run.operator.orders.copy().items() if name == robot]
    margin = stance.margin if math.isfinite(stance.margin) else None
    return {
        "stance": {**asdict(stance), "reach": [area.round(3) for area in reach], "margin": margin},
        "orders": [asdict(order) for order in orders[-LISTED_ORDERS:]],
    }


def rules_panel(board: FleetState, robot: str, now: float, saved: RuleText) -> list[dict[str, Any]]:
    """Each rule of the file, with when it last fired and whether it is firing."""
    path = Path(saved.file)
    stem = path.stem.lower()
    made = board.decisions(robot, stem)
    _, outlook = board.outlooks.get(robot, (now, STANDING))
    firing = _firing(stem, made, outlook, now)
    last = {decision.rule: decision for decision in made}
    try:
        rules = parse_ruleset(saved.text, path).rules
    except InputError:
        return []
    return [
        {
            "name": rule.name,
            "source": f"{path.name}:{rule.line}",
            "text": rule.text,
            "firing": rule.name in firing,
            "last": last[rule.name].t if rule.name in last else None,
            "action": action_words(last[rule.name]) if rule.name in last else "",
        }
        for rule in rules
    ]


def _firing(stem: str, made: list[Decision], outlook: Outlook, now: float) -> set[str]:
    """The names of the rules that are in force, from a ruleset's decisions."""
    recent = [decision for decision in made if now - decision.t <= RECENT]
    if stem == "locomotion":  # a skill stays in force until the journey ends
        return {decision.rule for decision in latest(made) if outlook.speed}
    if stem == "priority":  # a verdict holds until the next, while the conflict lasts
        return {decision.rule for decision in latest(made if outlook.conflicts else recent)}
    prefix = rule_fact(stem, "")  # rules on people and obstacles are recorded only as they begin
    firing = {key.removeprefix(prefix) for key in outlook.facts if key.startswith(prefix)}
    firing |= {decision.rule for decision in recent}
    return firing
