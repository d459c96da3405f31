"""Parts of a robot's ROS interface, each on a node of its own with no fleet."""

from contextlib import closing
from unittest.mock import Mock

import pytest

pytest.importorskip("rclpy")

import quadrille_msgs.msg as wire
from diagnostic_msgs.msg import DiagnosticArray

from quadrille.messages.orders import CancelOrder
from quadrille.onboard.checks import Check, Severity
from quadrille_ros import network, topics
from quadrille_ros.hardware.diagnostics import Diagnostics, read_checks
from quadrille_ros.nodes.executor import ExecutorNode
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
