from quadrille.messages.orders import CancelOrder, OrderStatus, Status
from quadrille.stage.operator import Operator
from quadrille.world.scenario import OrderSpec

LIVE = {"ada", "bo"}


def given(operator, now, live=LIVE):
    return {order.text: order for _, order in operator.tick(now, live)}


def report(operator, now, robot, order, status=Status.DONE):
    operator.hear(now, OrderStatus(robot, order.id, order.text, status))


def statuses(operator):
    return [record.status for record in operator.orders.values()]


def test_orders_wait_for_their_time_and_their_turn():
    operator = Operator([OrderSpec("ada", "one", time=2), OrderSpec("ada", "two")], 60)
    assert not given(operator, 1.96)
    first = given(operator, 2)
    assert list(first) == ["one"]
    assert not given(operator, 3)
    report(operator, 4, "ada", first["one"], Status.FAILED)
    assert list(given(operator, 4)) == ["two"]


def test_after_waits_for_earlier_listed_orders_alone():
    specs = [OrderSpec("ada", "one"), OrderSpec("bo", "two", after="ada"), OrderSpec("ada", "3")]
    operator = Operator(specs, 60)
    first = given(operator, 0)
    assert list(first) == ["one"]
    assert first["one"].awaited_by == ("bo",)
    report(operator, 1, "ada", first["one"])
    assert {text: order.awaited_by for text, order in given(operator, 1).items()} == {
        "two": (),
        "3": (),
    }


def test_a_halt_fails_all_but_the_orders_for_after_the_restart():
    specs = [OrderSpec("ada", "one"), OrderSpec("ada", "two"), OrderSpec("ada", "3", time=9)]
    operator = Operator(specs, 60)
    first = given(operator, 0)["one"]
    operator.lose(2, "ada", "ada halted", back_at=8)
    report(operator, 2.1, "ada", first)
    assert statuses(operator) == ["failed", "failed", "queued"]
    assert list(given(operator, 9)) == ["3"]


def test_the_time_limit_spares_orders_from_elsewhere():
    operator = Operator([OrderSpec("ada", "one")], 5)
    first = given(operator, 0)["one"]
    operator.hear(1, OrderStatus("bo", "from-a-terminal", "two", Status.RUNNING))
    assert operator.tick(5, LIVE) == [("ada", CancelOrder(first.id))]
    report(operator, 5, "ada", first, Status.CANCELLED)
    assert operator.tick(6, LIVE) == []
    assert statuses(operator) == ["timed_out", "running"]
