"""The orders that the page shows as cards."""

from __future__ import annotations

import math
import re
import threading
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from quadrille.console.server import Text
from quadrille.geometry import Pose2
from quadrille.language import address
from quadrille.messages.orders import Status
from quadrille.stage.operator import Key
from quadrille.stage.result import OrderRecord

LISTED_ORDERS = 30  # of each robot's that ended before the page was opened
_CLOSEST = re.compile(r'The closest order is "(.+)"\.')
_MISSPELT = re.compile(r'called "(.+?)"\. Did you mean "(.+?)"\?')


class OrderFeed:
    """Numbers the changes to orders, so that a page hears of each however long it was away."""

    def __init__(self) -> None:
        self._stamped: dict[Key, tuple[int, OrderRecord]] = {}
        self._revision, self._turn = 0, threading.Lock()

    def changes(self, orders: Mapping[Key, OrderRecord], after: int) -> dict[str, Any]:
        """The cards that changed `after` that revision, and the revision that they bring."""
        with self._turn:
            for key, order in orders.items():
                if key not in self._stamped or self._stamped[key][1] is not order:
                    self._revision += 1
                    self._stamped[key] = (self._revision, order)
            changed = {key: order for key, (at, order) in self._stamped.items() if at > after}
            revision = self._revision
        shown = changed if after else _without_old(changed)
        return {"revision": revision, "cards": [_card(*item) for item in shown.items()]}


def is_question(text: Text) -> bool:
    """The call by which the page decides what Enter does."""
    return address.is_question(text)


def goal_text(goal: Pose2) -> str:
    """An order to go to a pose, in English that a robot would also understand."""
    return f"go to ({goal.x:z.2f}, {goal.y:z.2f}) facing {math.degrees(goal.yaw):z.0f} degrees"


def suggestion(text: str, refusal: str) -> str:
    """The whole order that a refusal offers in place of `text`, or nothing."""
    if closest := _CLOSEST.search(refusal):
        return closest[1]
    if misspelt := _MISSPELT.search(refusal):
        wrong = rf"(?<!\w){re.escape(misspelt[1])}(?!\w)"
        mended, count = re.subn(wrong, lambda _: misspelt[2], text, flags=re.IGNORECASE)
        return mended if count else ""
    return ""


def _card(key: Key, order: OrderRecord) -> dict[str, Any]:
    offered = suggestion(order.text, order.reason) if order.status is Status.REFUSED else ""
    return {**asdict(order), "given_to": key[0], "suggestion": offered}


def _without_old(orders: Mapping[Key, OrderRecord]) -> dict[Key, OrderRecord]:
    later = Counter(order.robot for order in orders.values() if order.status.ended)
    kept = {}
    for key, order in orders.items():
        later[order.robot] -= order.status.ended
        if not order.status.ended or later[order.robot] < LISTED_ORDERS:
            kept[key] = order
    return kept
