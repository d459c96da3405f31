"""A node with ROS 2's managed lifecycle."""

# mypy: disable-error-code="no-untyped-call"
from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lifecycle_msgs.srv import ChangeState
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.parameter import Parameter

from quadrille_ros.nodes.parameters import declare_settings
from quadrille_ros.nodes.refusal import QUIET
from quadrille_ros.session import Session


class ManagedNode(LifecycleNode):
    """A lifecycle node of a real robot.

    It starts configured and inactive. `consent` gives any reason not to activate it.
    """

    def __init__(
        self, session: Session, name: str, robot: str, consent: Callable[[], str] = str
    ) -> None:
        lean = [Parameter("start_type_description_service", value=False)]
        super().__init__(
            name, namespace=f"/{robot}", context=session.context, parameter_overrides=lean
        )
        self.active = False
        self.refusal = ""  # why it was last not activated
        self._consent = consent
        for service in self.services:
            if service.srv_type is ChangeState:
                service.callback = _refusing_invalid(service.callback)
        declare_settings(self, name)
        session.adopt(self)
        self.trigger_configure()

    def log_start(self) -> None:
        """Writes the process's first line of log, for which rclpy inspects every module.

        That takes 0.1 s, so a first warning in mid-stride would trip a watchdog.
        """
        self.get_logger().info("started")

    def activate(self) -> bool:
        state = self._state_machine.current_state[1]
        if state == "inactive":
            self.trigger_activate()
        elif state == "unconfigured":
            command = f"ros2 lifecycle set {self.get_fully_qualified_name()} configure"
            self.refusal = f"it is not configured. Run: {command}"
        elif not self.active:
            self.refusal = "its node was shut down. Restart the robot's software."
        return self.active

    def deactivate(self) -> None:
        if self.active:
            self.trigger_deactivate()

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.refusal = self._consent()
        self.active = not self.refusal
        if self.refusal:
            self.get_logger().warning(f"not activated: {self.refusal}", throttle_duration_sec=QUIET)
        return TransitionCallbackReturn.SUCCESS if self.active else TransitionCallbackReturn.FAILURE

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.active = False
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_deactivate


def _refusing_invalid(change: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Wraps `change` to refuse an invalid transition, on which rclpy would end the process."""

    def guarded(request: ChangeState.Request, response: ChangeState.Response) -> Any:
        try:
            return change(request, response)
        except RuntimeError:
            return ChangeState.Response(success=False)

    return guarded
