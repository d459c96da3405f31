"""A local transport whose robots have locomotion behind the link that it has on hardware."""

import tempfile
from dataclasses import replace
from pathlib import Path

from quadrille.agent.agent import Agent
from quadrille.agent.locomotion import Locomotion
from quadrille.agent.message_bus import MessageBus
from quadrille.messages.body import Actuation, Sense
from quadrille.messages.orders import Stop
from quadrille.onboard.channel import Channel
from quadrille.onboard.latch import StopLatch
from quadrille.onboard.link_messages import NumberedCommand
from quadrille.onboard.locomotion_proxy import LocomotionProxy
from quadrille.onboard.reasoner_proxy import ReasonerProxy
from quadrille.stage.local import LocalTransport


class SplitAgent:
    """No object is shared by its halves, and the body's own readings reach locomotion alone."""

    def __init__(self, context, folder):
        self.context, self.crossed = context, set()
        self._proxy, self._far_proxy = LocomotionProxy(context, StopLatch(folder)), ReasonerProxy()
        self._reasoner = Agent(context, self._proxy)
        self._locomotion = MessageBus([Locomotion(context)])
        self._far = Channel(folder / "link", listen=True)
        self._near = Channel(folder / "link", listen=False)
        assert self._near.connect()
        assert self._far.connect()

    def deliver(self, now, *messages):
        said = []
        for message in messages:
            if isinstance(message, Sense):
                said += self._from_locomotion(now, self._locomotion.deliver(now, message))
                message = replace(message, imu=None, joints=None, odometry=None, fix=None)
            said += self._from_reasoner(now, self._reasoner.deliver(now, message))
        return said

    def delivering(self, now, messages, said):
        said += self.deliver(now, *messages)
        yield

    def ticking(self, now, said):
        said += self._from_reasoner(now, self._reasoner.tick(now))
        for item in self._far.receive():
            if isinstance(item, NumberedCommand | Stop):
                command = item if isinstance(item, Stop) else self._far_proxy.inward(item)
                self.crossed.add(type(command))
                said += self._from_locomotion(now, self._locomotion.deliver(now, command))
        said += self._from_locomotion(now, self._locomotion.tick(now))
        yield

    def close(self):
        self._near.close()
        self._far.close()

    def _from_reasoner(self, now, said):
        self._near.send(*self._proxy.outward(now, said))
        return said

    def _from_locomotion(self, now, said):
        for_the_body = [each for each in said if isinstance(each, Actuation)]
        others = (each for each in said if not isinstance(each, Actuation))
        self._far.send(*(self._far_proxy.outward(now, each) for each in others))
        given = self._proxy.inward(self._near.receive())
        return for_the_body + given + self._from_reasoner(now, self._reasoner.deliver(now, *given))


class SplitTransport(LocalTransport):
    def __init__(self, stage):
        super().__init__(stage)
        self._folder = tempfile.TemporaryDirectory()

    def start(self, context):
        super().start(context)
        folder = Path(tempfile.mkdtemp(dir=self._folder.name))
        self.hosts[context.robot.name].agent = SplitAgent(context, folder)

    def close(self):
        for host in self.hosts.values():
            host.agent.close()
        self._folder.cleanup()
