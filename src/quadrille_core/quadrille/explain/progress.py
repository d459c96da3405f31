"""Answers questions about orders: the one under way, its arrival, the next and the finished."""

from __future__ import annotations

from quadrille.explain.inquiry import Answer, Inquiry, find_name, seconds
from quadrille.explain.reasons import stems
from quadrille.language.wording import listed
from quadrille.messages.orders import HELD, OrderStatus, Status

LISTED_ORDERS = 5


def doing(inquiry: Inquiry) -> Answer:
    """The order and the step under way, whom the robot gives way to, and its queue."""
    state = inquiry.memory.states.at(inquiry.time)
    if state is None:
        return inquiry.nothing("of what I was doing")
    outlook, orders = inquiry.memory.outlooks.at(inquiry.time), _orders(inquiry)
    am = "I am" if inquiry.asked_time is None else f"At {seconds(inquiry.time)} I was"
    running = next((order for _, order in orders if order.status is Status.RUNNING), None)
    if running is not None and not state.stopped:
        step = f', at the step "{running.step}"' if running.step not in ("", running.text) else ""
        said = [f'{am} carrying out "{running.text}"{step}.']
    elif (ended := [entry for entry in orders if entry[1].status.ended]) and any(
        state.doing == order.text for _, order in ended
    ):
        return Answer.of(f"Nothing. {_ending(*ended[-1])}")
    else:
        said = [f"{am} {state.doing or 'idle'}."]
        said += [_ending(*entry) for entry in ended[-1:]]
    if outlook is not None and outlook.yields_to:
        said.append(f"{am} giving way to {listed(outlook.yields_to)}.")
    if queued := [f'"{order.text}"' for _, order in orders if order.status is Status.QUEUED]:
        said.append(f"Queued: {listed(_first_few(queued))}.")
    return Answer.of(" ".join(said))


def arrival(inquiry: Inquiry) -> Answer:
    """When the robot expects to reach the end of its route."""
    orders = _orders(inquiry)
    running = next((order for _, order in orders if order.status is Status.RUNNING), None)
    if running is None:
        if ended := [entry for entry in orders if entry[1].status.ended]:
            return Answer.of(f"I have no order under way. {_ending(*ended[-1])}")
        return Answer.unknown(f"I have had no order to carry out{inquiry.by_then}.")
    outlooks = inquiry.memory.outlooks.until(inquiry.time)
    if not outlooks or not len(outlooks[-1][1].route):
        return Answer.unknown(f'I have no route under way. My step is "{running.step}".')
    since, outlook = outlooks[-1]
    due, (x, y) = max(since + outlook.eta, inquiry.time), outlook.route[-1]
    waits = f", after giving way to {listed(outlook.yields_to)}" if outlook.yields_to else ""
    expect = "I expect" if inquiry.asked_time is None else f"At {seconds(inquiry.time)} I expected"
    return Answer.of(
        f"{expect} to reach ({x:.1f}, {y:.1f}) in {due - inquiry.time:.0f} s, at {due:.0f} s"
        f'{waits}. That is the end of my route for "{running.step or running.text}".'
    )


def arrival_at(inquiry: Inquiry, words: str) -> Answer:
    """As `arrival`, but it says so if the route under way leads somewhere else."""
    answer, view = arrival(inquiry), inquiry.witness.view(inquiry.time)
    running = [order for _, order in _orders(inquiry) if order.status is Status.RUNNING]
    name = find_name(words, view.names) if view else None
    if name and running and answer.known and name not in running[0].step.split():
        return Answer.unknown(f"my present step does not lead to {name}. {answer.text}")
    return answer


def upcoming(inquiry: Inquiry) -> Answer:
    """The orders that wait their turn."""
    first_heard = dict.fromkeys(order.id for _, order in inquiry.memory.orders.until(inquiry.time))
    last = {order.id: order for _, order in _orders(inquiry)}
    orders = [last[key] for key in first_heard if key in last]
    orders.sort(key=lambda order: (not order.step, order.reason.startswith(HELD)))
    running = [f'"{order.text}"' for order in orders if order.status is Status.RUNNING]
    queued = [f'"{order.text}"' for order in orders if order.status is Status.QUEUED]
    after = f"After {listed(running)}" if running else "Next"
    if not queued:
        return Answer.of(f"{after} I have nothing queued." if running else "I have nothing queued.")
    return Answer.of(f"{after}: {', then '.join(_first_few(queued))}.")


def finished(inquiry: Inquiry, words: str) -> Answer:
    """What became of the last order that has those words."""
    wanted = stems(words) - stems("order")
    if not (found := [entry for entry in _orders(inquiry) if wanted <= stems(entry[1].text)]):
        return inquiry.nothing(f'of an order like "{words}"')
    time, order = found[-1]
    if not order.status.ended:
        return Answer.of(f'Not yet: "{order.text}" is {order.status.value}.')
    return Answer.of(f"{'Yes' if order.status is Status.DONE else 'No'}. {_ending(time, order)}")


def _orders(inquiry: Inquiry) -> list[tuple[float, OrderStatus]]:
    """The last report of each, the oldest first, less those that other robots have taken."""
    last = {order.id: (time, order) for time, order in inquiry.memory.orders.until(inquiry.time)}
    me = inquiry.memory.robot
    mine = (
        e for e in last.values() if e[1].status.ended or (e[1].robot == me and not e[1].returned)
    )
    return sorted(mine, key=lambda entry: entry[0])


def _first_few(orders: list[str]) -> list[str]:
    more = len(orders) - LISTED_ORDERS
    return orders[:LISTED_ORDERS] + [f"{more} more"] * (more > 0)


def _ending(time: float, order: OrderStatus) -> str:
    if order.status is Status.DONE:
        return f'I finished "{order.text}" at {seconds(time)}.'
    status = order.status.value.replace("_", " ")
    return f'"{order.text}" ended at {seconds(time)} ({status}: {order.reason.rstrip(".")}).'
