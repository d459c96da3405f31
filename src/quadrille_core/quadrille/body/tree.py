"""Checks that a URDF's tree is a quadruped's, and brings it to the form that the rest expects."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

from quadrille.errors import InputError, unknown_name

TRUNK = "base_link"
LEG_COUNT = 4
JOINTS_PER_LEG = 3
NUMBER_COUNTS = {  # by element and attribute
    "origin": {"xyz": 3, "rpy": 3},
    "axis": {"xyz": 3},
    "limit": dict.fromkeys(("lower", "upper", "effort", "velocity"), 1),
    "mass": {"value": 1},
    "inertia": dict.fromkeys(("ixx", "ixy", "ixz", "iyy", "iyz", "izz"), 1),
    "box": {"size": 3},
    "cylinder": {"radius": 1, "length": 1},
    "sphere": {"radius": 1},
    "mesh": {"scale": 3},
}
QUADRUPED = "A quadruped has four legs on its trunk, each a chain of three revolute joints."


def name_of(element: Element) -> str:
    return element.get("name", "")


def link_of(joint: Element, end: str) -> str:
    """The name of a joint's "parent" or "child" link."""
    element = joint.find(end)
    return "" if element is None else element.get("link", "")


def numbers(element: Element | None, key: str, default: tuple[float, ...]) -> tuple[float, ...]:
    """An attribute that holds as many numbers as `default` does."""
    if element is None or (text := element.get(key)) is None:
        return default
    try:
        values = tuple(map(float, text.split()))
    except ValueError:
        values = ()
    if len(values) != len(default) or not all(map(math.isfinite, values)):
        raise InputError(f'<{element.tag} {key}="{text}"> must be {len(default)} number(s).')
    return values


def normalise(robot: Element) -> list[list[Element]]:
    """Names the root TRUNK and locks what is not a leg. Returns each leg's joints, hip first."""
    _check_numbers(robot)
    _make_trunk_the_root(robot, _root(robot))
    legs = _legs(robot)
    in_legs = {joint for leg in legs for joint in leg}
    for joint in robot.findall("joint"):
        if joint in in_legs:
            _check_motor(joint)
        else:
            joint.set("type", "fixed")
            for mimic in joint.findall("mimic"):
                joint.remove(mimic)
    return legs


def attach_frame(robot: Element, name: str, xyz: str, rpy: str) -> None:
    """Adds a massless link to the trunk."""
    SubElement(robot, "link", name=name)
    joint = SubElement(robot, "joint", name=f"{name}_joint", type="fixed")
    SubElement(joint, "parent", link=TRUNK)
    SubElement(joint, "child", link=name)
    SubElement(joint, "origin", xyz=xyz, rpy=rpy)


def _check_numbers(robot: Element) -> None:
    for part in (*robot.findall("link"), *robot.findall("joint")):
        try:
            for element in part.iter():
                for key, count in NUMBER_COUNTS.get(element.tag, {}).items():
                    numbers(element, key, (0,) * count)
        except InputError as error:
            raise InputError(f'{part.tag} "{name_of(part)}": {error.message}') from None


def _root(robot: Element) -> str:
    links = [name_of(link) for link in robot.findall("link")]
    joints = robot.findall("joint")
    children = [link_of(joint, "child") for joint in joints]
    for names, fault in (
        (links, 'two links are called "{}". Rename one.'),
        (map(name_of, joints), 'two joints are called "{}". Rename one.'),
        (children, 'link "{}" is the child of two joints. A URDF must be a tree.'),
    ):
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(fault.format(twice[0]))
    for joint in joints:
        for end in ("parent", "child"):
            if (link := link_of(joint, end)) not in links:
                raise InputError(f'joint "{name_of(joint)}": {unknown_name("link", link, links)}')
    roots = [link for link in links if link not in children]
    if len(roots) != 1:
        found = ", ".join(roots) or "none"
        raise InputError(f"exactly one link, the trunk, must have no parent. Found: {found}.")
    return roots[0]


def _make_trunk_the_root(robot: Element, root: str) -> None:
    """Drops a `world` or `base_footprint` above the trunk, and gives the trunk Nav2's name."""
    links = {name_of(link): link for link in robot.findall("link")}
    while root != TRUNK:
        below = [joint for joint in robot.findall("joint") if link_of(joint, "parent") == root]
        if len(below) != 1 or not (TRUNK in links or below[0].get("type") == "floating"):
            break
        robot.remove(links[root])
        robot.remove(below[0])
        root = link_of(below[0], "child")
    names = {TRUNK: root, root: TRUNK}  # a `base_link` that hangs from the trunk swaps with it
    for name in names.keys() & links.keys():
        links[name].set("name", names[name])
    for element in robot.iter():
        for key in ("link", "reference"):
            if (name := element.get(key, "")) in names:
                element.set(key, names[name])


def _legs(robot: Element) -> list[list[Element]]:
    below: dict[str, list[Element]] = defaultdict(list)
    for joint in robot.findall("joint"):
        below[link_of(joint, "parent")].append(joint)

    def moving(link: str) -> Iterator[Element]:
        """The nearest joints under a link that are not fixed."""
        for joint in below[link]:
            if joint.get("type") == "fixed":
                yield from moving(link_of(joint, "child"))
            else:
                yield joint

    limbs = [[joint] for joint in moving(TRUNK)]
    for limb in limbs:
        while (following := next(moving(link_of(limb[-1], "child")), None)) is not None:
            limb.append(following)
    legs = [limb for limb in limbs if len(limb) == JOINTS_PER_LEG]
    if len(legs) != LEG_COUNT:
        found = ", ".join(f"{name_of(limb[0])} ({len(limb)})" for limb in limbs) or "none"
        raise InputError(
            f"not a quadruped: it has {len(legs)} legs of three joints, not 4. {QUADRUPED} "
            f"Limbs found, with their numbers of joints: {found}."
        )
    return legs


def _check_motor(joint: Element) -> None:
    name, kind, limit = name_of(joint), joint.get("type"), joint.find("limit")
    if kind not in ("revolute", "continuous"):
        raise InputError(f'leg joint "{name}" is {kind}. {QUADRUPED}')
    if limit is None or min(numbers(limit, key, (0,))[0] for key in ("effort", "velocity")) <= 0:
        raise InputError(f'leg joint "{name}" needs a <limit> with effort and velocity above 0.')
    if kind == "continuous":
        joint.set("type", "revolute")
        limit.attrib.update(lower=str(-math.tau), upper=str(math.tau))
    if numbers(limit, "lower", (0,)) >= numbers(limit, "upper", (0,)):
        raise InputError(f'leg joint "{name}" cannot move: its <limit> needs lower < upper.')
    if not any(numbers(joint.find("axis"), "xyz", (1, 0, 0))):
        raise InputError(f'leg joint "{name}" has an <axis> of zero length.')
