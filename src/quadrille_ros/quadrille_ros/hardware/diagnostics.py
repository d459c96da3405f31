"""Checks as diagnostic_msgs, and back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node
from std_msgs.msg import Header

from quadrille.onboard.check_result import Check, Severity
from quadrille_ros import topics

PERIOD = 1.0  # s
DEPTH = 10
HARDWARE = "quadrille/"  # and the robot's name


class Diagnostics:
    """The publisher of one node's checks, as a DiagnosticArray."""

    def __init__(self, node: Node, robot: str) -> None:
        self._node, self._robot = node, robot
        self._publisher = node.create_publisher(DiagnosticArray, topics.DIAGNOSTICS, DEPTH)

    def publish(self, checks: Iterable[Check]) -> None:
        statuses = [
            DiagnosticStatus(
                level=bytes([check.severity]),
                name=f"{self._node.get_fully_qualified_name()}: {check.name}",
                message=check.finding,
                hardware_id=HARDWARE + self._robot,
                values=[KeyValue(key="remedy", value=check.remedy)] if check.remedy else [],
            )
            for check in checks
        ]
        header = Header(stamp=self._node.get_clock().now().to_msg())
        self._publisher.publish(DiagnosticArray(header=header, status=statuses))


def read_checks(message: DiagnosticArray) -> Iterator[tuple[str, Check]]:
    """The checks of each robot's locomotion, in any namespace. Arming depends on no others."""
    for status in message.status:
        robot = status.hardware_id.removeprefix(HARDWARE)
        node, _, name = status.name.partition(": ")
        if robot != status.hardware_id and node.endswith(f"/{robot}/locomotion"):
            severity = Severity(min(status.level[0], Severity.ERROR))
            remedy = "".join(pair.value for pair in status.values if pair.key == "remedy")
            yield robot, Check(name, severity, status.message, remedy)
