"""Random orders to a dynamic robot, many of them cut short by the next."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from quadrille.bench.figure import Figure
from quadrille.bench.physical import FALLEN_TILT, ROBOT, require_gazebo, solo
from quadrille.bench.trial import make_scenario
from quadrille.messages.body import Level
from quadrille.messages.orders import CancelOrder, Status
from quadrille.stage.options import RunOptions
from quadrille.stage.run import Run

SUMMARY = "Thirty simulated minutes of random orders to a dynamic robot, counting its falls"

FLOOR, BORDER = 30.0, 4.0  # m
PATIENCE = (0.5, 9.0)  # s after which an order that is still running is cancelled
JOURNEYS = ("walk", "trot", "trot", "run", "run", "go")
MANOEUVRES = (
    "turn left",
    "turn right 150 degrees",
    "step left 0.6 m",
    "step right 0.6 m",
    "back up 1 m",
    "sit",
    "lie down",
    "stand up",
    "hop",
)


def random_order(rng: np.random.Generator) -> str:
    if rng.random() < 0.5:
        return str(rng.choice(MANOEUVRES))
    x, y = rng.uniform(BORDER, FLOOR - BORDER, 2)
    return f"{rng.choice(JOURNEYS)} to ({x:.1f}, {y:.1f})"


def endure(duration: float, seed: int = 0) -> Iterator[Figure]:
    content = {**solo((FLOOR, FLOOR), (FLOOR / 2, FLOOR / 2, 0.0), ""), "orders": []}
    scenario = make_scenario({**content, "time_limit": 2 * duration})
    rng = np.random.default_rng(seed)
    falls, down, distance = 0, False, 0.0
    with Run(scenario, RunOptions(None, "local", seed, Level.DYNAMIC, stay_up=True)) as run:
        body = run.stage.bodies[ROBOT]
        while run.time < duration:
            order, deadline = run.tell(ROBOT, random_order(rng)), run.time + rng.uniform(*PATIENCE)
            while run.time < deadline and not _has_ended(run, order):
                before = body.truth
                run.step()
                truth, was_down = body.truth, down
                down = max(abs(truth.roll), abs(truth.pitch)) > FALLEN_TILT
                falls += down and not was_down
                distance += float(np.hypot(truth.x - before.x, truth.y - before.y))
            run.send(ROBOT, CancelOrder(order))
    statuses = [order.status for order in run.result().orders]
    note = f"{len(statuses)} orders, {statuses.count(Status.DONE)} left to finish, {distance:.0f} m"
    yield Figure(f"falls in {duration / 60:g} simulated minutes", falls, at_most=0, note=note)
    lost = statuses.count(Status.FAILED) + statuses.count(Status.REFUSED)
    yield Figure("orders that failed or were refused", lost, at_most=0)


def measure(quick: bool) -> Iterator[Figure]:
    require_gazebo()
    return endure(60.0 if quick else 1800.0)


def _has_ended(run: Run, order: str) -> bool:
    record = run.operator.orders.get((ROBOT, order))
    return record is not None and record.status.ended
