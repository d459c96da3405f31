"""Fast DDS settings for a fleet on Wi-Fi."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from ipaddress import IPv4Address
from xml.etree import ElementTree

from quadrille.data import data_root
from quadrille.errors import InputError

NAMESPACE = "http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles"


def wifi_profile(own: str, peers: Sequence[str]) -> str:
    """config/dds_wifi.xml for the machine at `own`, with the other machines at `peers`."""
    own, *others = dict.fromkeys(map(_address, (own, *peers)))
    ElementTree.register_namespace("", NAMESPACE)
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    root = ElementTree.fromstring((data_root() / "config" / "dds_wifi.xml").read_bytes(), parser)
    (known,) = root.iter(f"{{{NAMESPACE}}}initialPeersList")
    for other in others:
        known.append(locator := copy.deepcopy(known[0]))
        next(locator.iter(f"{{{NAMESPACE}}}address")).text = other
    for address in root.iter(f"{{{NAMESPACE}}}address"):
        address.text = own if address.text == "OWN" else address.text
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode")


def _address(text: str) -> str:
    try:
        address = IPv4Address(text)
    except ValueError:
        raise InputError(f'"{text}" is not an IPv4 address.') from None
    if address.is_multicast or address.is_unspecified or address.is_loopback:
        raise InputError(
            f"{text} is not one machine's address on a network. `ip address` lists them."
        )
    return str(address)
