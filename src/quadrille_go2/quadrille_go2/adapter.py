"""The adapter's process. The vendor's topics have no namespace, so each robot has its own.

It never loads rclpy, and it outlives locomotion: if that dies, this halts or damps the robot.
"""

from __future__ import annotations

import time

from quadrille.onboard.channel import Channel
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille.onboard.kinds import BodyKind
from quadrille.onboard.process import ShutdownSignal, ask_for_priority, run_process
from quadrille_go2.gait import VendorGait
from quadrille_go2.joints import JointControl
from quadrille_go2.network import Network

FAREWELL = 0.1  # s for the last command to leave


def adapt(hardware: HardwareConfig, shutdown: ShutdownSignal) -> None:
    network = Network(hardware.interface, hardware.vendor_domain)
    by_joints = hardware.body is BodyKind.GO2_JOINTS
    body = JointControl(network) if by_joints else VendorGait(network)
    channel = Channel(hardware.socket("body"), listen=False)
    ask_for_priority()
    due = time.monotonic()
    try:
        while not shutdown.is_overdue(channel.connected):
            channel.wait(due - time.monotonic())
            now = time.monotonic()
            for command in channel.receive()[-1:]:
                body.obey(now, command)
            if now >= due:
                due = max(due + body.period, now + body.period / 2)
                channel.connect()
                if (reading := body.read(now)) is not None:
                    channel.send(reading)
    finally:
        body.leave(time.monotonic())
        time.sleep(FAREWELL)


if __name__ == "__main__":
    run_process(adapt)
