"""Parts of a robot's ROS interface, each on a node of its own with no fleet."""

from contextlib import closing
from unittest.mock import Mock, patch

import pytest

pytest.importorskip("rclpy")

import quadrille_msgs.msg as wire
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray
from quadrille_msgs.action import Perform
from rclpy.action import ActionClient
from rclpy.task import Task

from quadrille.messages.orders import CancelOrder, OrderStatus, Status
from quadrille.onboard.check_result import Check, Severity
from quadrille_ros import network, topics
from quadrille_ros.hardware.diagnostics import Diagnostics, read_checks
from quadrille_ros.nodes.executor import ExecutorNode, PerformServer
from quadrille_ros.session import Session

PATIENCE = 30.0  # s


@pytest.fixture
def session():
    domain = network.private_domain()
    with closing(domain.lock), Session(domain.id) as session:
        yield session


def test_a_cancellation_keeps_its_reason(session):
    node, host = session.node("executor", "/ada", plain=True), Mock()
    host.name = "ada"
    ExecutorNode(node, host)
    cancels = node.create_publisher(wire.CancelOrder, topics.cancel("ada"), 1)
    assert session.spin_until(cancels.get_subscription_count, PATIENCE)
    cancels.publish(wire.CancelOrder(id="a", reason="the door is shut"))
    assert session.spin_until(lambda: host.post.called, PATIENCE)
    host.post.assert_called_once_with(CancelOrder("a", "the door is shut"))


def answer_to(session, call):
    assert session.spin_until(call.done, PATIENCE)
    return call.result()


def send_goal(session, **fields):
    """The goal's handle, and the host of the `perform` server that has accepted it."""
    node, host = session.node("executor", "/ada", plain=True), Mock()
    host.name = "ada"
    PerformServer(node, host, host.post, Perform, "perform")
    client = ActionClient(node, Perform, "perform")
    assert session.spin_until(client.server_is_ready, PATIENCE)
    return answer_to(session, client.send_goal_async(Perform.Goal(**fields))), host


@pytest.mark.parametrize(
    ("status", "outcome"),
    [
        (Status.DONE, GoalStatus.STATUS_SUCCEEDED),
        (Status.CANCELLED, GoalStatus.STATUS_CANCELED),
        (Status.FAILED, GoalStatus.STATUS_ABORTED),
    ],
)
def test_a_goal_executes_until_its_order_ends_and_ends_as_that_does(session, status, outcome):
    goal, host = send_goal(session, text="sit")
    assert session.spin_until(lambda: goal.status == GoalStatus.STATUS_EXECUTING, PATIENCE)
    order, report = host.post.call_args.args[0], host.watch.call_args.args[1]
    if status is Status.CANCELLED:
        answer_to(session, goal.cancel_goal_async())
        host.post.assert_called_with(CancelOrder(order.id))
    report(OrderStatus("ada", order.id, order.text, status, "why"))
    ended = answer_to(session, goal.get_result_async())
    assert (ended.status, ended.result.report.reason) == (outcome, "why")


def test_a_malformed_goal_is_aborted_with_the_cause(session):
    goal, host = send_goal(session, goal=[wire.Pose2(x=float("nan"))])
    ended = answer_to(session, goal.get_result_async())
    assert (ended.status, ended.result.report.status) == (GoalStatus.STATUS_ABORTED, "refused")
    assert "nan" in ended.result.report.reason
    host.post.assert_not_called()


def test_an_open_goal_does_not_keep_its_process_busy(session):
    goal, _ = send_goal(session, text="sit")
    assert session.spin_until(lambda: goal.status == GoalStatus.STATUS_EXECUTING, PATIENCE)
    with patch.object(Task, "__call__", autospec=True, side_effect=Task.__call__) as runs:
        session.spin_for(0.3)
    assert runs.call_count < 10


@pytest.mark.parametrize(
    ("namespace", "name", "counts"),
    [("/ada", "locomotion", True), ("/site/ada", "locomotion", True), ("/ada", "planner", False)],
)
def test_doctor_reads_locomotion_s_checks_in_any_namespace(session, namespace, name, counts):
    node, heard = session.node(name, namespace, plain=True), []
    node.create_subscription(DiagnosticArray, topics.DIAGNOSTICS, heard.append, 1)
    diagnostics, check = Diagnostics(node, "ada"), Check("link", Severity.ERROR, "no", "Mend it.")
    assert session.spin_until(lambda: diagnostics.publish([check]) or heard, PATIENCE)
    assert list(read_checks(heard[0])) == [("ada", check)] * counts
