"""A test's own node on a fleet's domain."""

from collections import defaultdict
from unittest import mock

from rcl_interfaces.srv import GetParameters
from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage

from quadrille.world.frames import FrameForest, Transform
from quadrille_ros import network
from quadrille_ros.session import Session
from support.fleets import PATIENCE

LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
NODES = ("planner", "executor", "reasoner", "locomotion")
FEET = ("FL_foot", "FR_foot", "RL_foot", "RR_foot")


def unused_domain():
    """From the low end, since runs that start meanwhile take theirs from the high end."""
    with mock.patch.object(network, "SPARE_DOMAINS", sorted(network.SPARE_DOMAINS)[20:]):
        domain = network.private_domain()
    domain.release()
    return domain.id


class Listener(Session):
    def __init__(self, domain):
        super().__init__(domain)
        self.own = self.node("_test", plain=True)

    def until(self, condition):
        assert self.spin_until(condition, PATIENCE), "gave up waiting"

    def collect(self, kind, topic, qos=100):
        heard = []
        self.own.create_subscription(kind, topic, heard.append, qos)
        return heard

    def first(self, kind, topic, qos=100):
        heard = self.collect(kind, topic, qos)
        self.until(lambda: heard)
        return heard[0]

    def publisher(self, kind, topic, subscribers=1):
        publisher = self.own.create_publisher(kind, topic, 100)
        self.until(lambda: publisher.get_subscription_count() >= subscribers)
        return publisher

    def call(self, kind, service, **fields):
        client = self.own.create_client(kind, service)
        self.until(client.service_is_ready)
        call = client.call_async(kind.Request(**fields))
        self.until(call.done)
        return call.result()

    def uses_sim_time(self, node):
        response = self.call(GetParameters, f"{node}/get_parameters", names=["use_sim_time"])
        return response.values[0].bool_value

    def forest(self, namespace, leaves):
        """The frames on NAMESPACE/tf once all `leaves` hang from `map`, and each one's parents."""
        frames, parents = FrameForest(), defaultdict(set)

        def hear(message):
            for edge in message.transforms:
                at, q = edge.transform.translation, edge.transform.rotation
                transform = Transform((at.x, at.y, at.z), (q.x, q.y, q.z, q.w))
                frames.set(edge.header.frame_id, edge.child_frame_id, transform)
                parents[edge.child_frame_id].add(edge.header.frame_id)

        self.own.create_subscription(TFMessage, f"{namespace}/tf", hear, 100)
        self.own.create_subscription(TFMessage, f"{namespace}/tf_static", hear, LATCHED)
        self.until(lambda: all(frames.can_lookup("map", leaf) for leaf in leaves))
        return frames, parents
