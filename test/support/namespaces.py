"""Network namespaces on a bridge that is in one too, so the machine's own is untouched."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

SUBNET = "192.0.2"  # set aside for documentation, and with no route out of the namespaces


def run(*words, text=None):
    subprocess.run(words, input=text, text=True, check=True, capture_output=True)


class Machine:
    def __init__(self, name, number):
        self.namespace, self.address = f"quadrille-{os.getpid()}-{name}", f"{SUBNET}.{number}"
        self.prefix = ("ip", "netns", "exec", self.namespace)

    def ip(self, words):
        run("ip", "-n", self.namespace, *words.split())

    def lose(self, percent):
        """Of the packets that reach it by its radio. 100 cuts it off both ways."""
        drop = "drop" if percent == 100 else f"numgen random mod 100 < {percent} counter drop"
        incoming = f'iifname "radio" {drop};' if percent else ""
        outgoing = 'oifname "radio" drop;' if percent == 100 else ""
        rules = f"""flush ruleset
        table netdev radio {{
          chain heard {{ type filter hook ingress device "radio" priority 0; {incoming} }}
        }}
        table ip radio {{ chain sent {{ type filter hook output priority 0; {outgoing} }}
        }}"""
        run(*self.prefix, "nft", "-f", "-", text=rules)


@contextmanager
def machines(names):
    for program, package in (("ip", "iproute2"), ("nft", "nftables")):
        if shutil.which(program) is None:
            pytest.skip(f"{package} is not installed")
    hub, made = Machine("hub", 0), {n: Machine(n, i) for i, n in enumerate(names, 1)}
    with ExitStack() as stack:
        try:
            for machine in (hub, *made.values()):
                run("ip", "netns", "add", machine.namespace)
                stack.callback(run, "ip", "netns", "delete", machine.namespace)
            hub.ip("link add air up type bridge")
            for name, machine in made.items():
                hub.ip(f"link add to-{name} type veth peer name radio netns {machine.namespace}")
                hub.ip(f"link set to-{name} master air up")
                machine.ip(f"address add {machine.address}/24 dev radio")
                machine.ip("link set radio up")
                machine.ip("link set lo up")
                machine.lose(0)
        except subprocess.CalledProcessError as error:
            pytest.skip(f"network namespaces cannot be made here: {error.stderr.strip()}")
        yield made


@contextmanager
def inside(machine):
    """Moves this thread, and so the sockets, threads and processes that it makes, into one."""
    import ctypes

    enter = ctypes.CDLL(None).setns
    with open("/proc/thread-self/ns/net") as home, open(f"/run/netns/{machine.namespace}") as there:  # noqa: PTH123
        assert enter(there.fileno(), 0) == 0
        try:
            yield
        finally:
            enter(home.fileno(), 0)
