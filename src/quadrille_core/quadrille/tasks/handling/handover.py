"""A hand-over: the receiver holds still with its tray low, and the giver docks and loads it."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from quadrille.body.tray import leg_box, tray_of, trunk_boxes
from quadrille.geometry import Pose2
from quadrille.messages.handling import Deal, Phase
from quadrille.messages.travel import Hold, Locate, Located
from quadrille.motion.processes.lean import Lean
from quadrille.tasks.concept import concept_of
from quadrille.tasks.handling import limbs, steps
from quadrille.tasks.handling.arm import Burden
from quadrille.tasks.handling.destinations import work_at
from quadrille.tasks.handling.grasps import aligned
from quadrille.tasks.handling.hands import HandlingError, Hands, Script
from quadrille.tasks.handling.stances import Solved, Work
from quadrille.tasks.handling.working import carry_out, rest
from quadrille.tasks.manner import Manner
from quadrille.world.cuboids import Cuboid, point3, pose_at, to_child
from quadrille.world.objects import Kind, Thing
from quadrille.world.resting import free_spots

BOX_NUMBERS = 6
HANDY_ALONG, HANDY_ACROSS = (-0.25, -0.12), (0.14, 0.23)  # shares of a tray, from its middle
MOVED = 0.08  # m: a receiver that reports itself this far from where it was has left


def locate(hands: Hands, peer: str) -> Script[Cuboid]:
    """The ground that a peer covers, by its last beacon."""
    end = hands.now + hands.settings.teamwork.lease
    while hands.now < end:
        hands.replies.pop((Located, peer), None)
        yield Locate(peer)
        located = yield from hands.reply(Located, peer, hands.settings.teamwork.period)
        if located is not None and located.pose is not None:
            return _footprint(hands, located.pose, hands.settings.stance.line_up)
        yield from hands.pause(hands.settings.teamwork.period)
    raise HandlingError(f"{peer} is not heard")


def await_partner(hands: Hands, peer: str, *phases: Phase) -> Script[Deal]:
    """Until it says one of those. Raises HandlingError if it refuses, stays busy or is silent."""
    settings = hands.settings.teamwork
    start = heard = hands.now
    while True:
        answer = hands.dealings.answer(hands.now, peer)
        heard = hands.now if answer else heard
        if answer and answer.phase in phases:
            return answer
        if answer and answer.phase is Phase.REFUSED:
            raise HandlingError(f"{peer} refuses: {answer.reason}", final=True)
        if hands.now > heard + settings.lease:
            raise HandlingError(f"{peer} does not answer")
        if hands.now > start + settings.patience * (
            1 if not answer or answer.phase is Phase.BUSY else 3
        ):
            raise HandlingError(f"{peer} is still busy after {hands.now - start:.0f} s")
        yield None


def offer(hands: Hands, peer: str, name: str) -> Script[None]:
    """Returns once the peer holds still. From then on the work is broken off if it does not."""
    if peer in hands.peer_boxes:
        return
    number, mass = next(hands.dealings.numbers), hands.thing(name).mass
    hands.dealings.mine[peer] = Deal(peer, number, Phase.OFFER, name, amount=mass)
    ready = yield from await_partner(hands, peer, Phase.READY)
    if len(ready.shape) < 2 * BOX_NUMBERS or len(ready.shape) % BOX_NUMBERS:
        raise HandlingError(f"{peer} did not say where its tray is")

    def check() -> None:
        answer = hands.dealings.answer(hands.now, peer)
        if answer is None or answer.phase is not Phase.READY:
            raise HandlingError(
                f"{peer} {'has been called away' if answer else 'has fallen silent'}"
            )
        if math.dist(answer.at.position, ready.at.position) > MOVED:
            raise HandlingError(f"{peer} has moved")
        hands.peer_boxes[peer] = _boxes(hands, answer)[1:]

    check()
    hands.check = check


def loading(hands: Hands, peer: str, thing: Thing, burden: Burden, legs: tuple[int, ...]) -> Work:
    """From alongside, facing either way."""
    ready = hands.dealings.answer(hands.now, peer)
    if ready is None or ready.phase is not Phase.READY:
        raise HandlingError(f"{peer} is not ready")
    tray, *links = _boxes(hands, ready)
    cargo = [
        Thing(str(n), Kind.BLOCK, box.size, 0.0, (0, 0, 0)).placed(box.pose)
        for n, box in enumerate(links)
    ]
    free = free_spots(aligned(thing, ready.at.yaw), tray, cargo, hands.settings.reach.room * 1.5)
    spots = [replace(spot, carrier="", limb="", support="") for spot in free]
    spots = [spot for spot in spots if _is_handy(tray, spot)] or spots
    if not spots:
        raise HandlingError(f"there is no room for {thing.name} on {peer}'s tray", final=True)
    work = work_at(f"reach {peer}'s tray", hands.scene, [spots, []], burden, ready.at.yaw, legs, ())
    settings = hands.settings.stance
    around = _footprint(hands, ready.at, settings.dock_gap - settings.clearance, links)
    return replace(work, ahead=False, sweeps=(around,))


def _is_handy(tray: Cuboid, spot: Thing) -> bool:
    """Clear of the edge, for errors of position, and where the receiver's own foot can get it."""
    x, y = to_child(tray.pose, spot.position)[:2] / tray.size[:2]
    return bool(HANDY_ALONG[0] < x < HANDY_ALONG[1] and HANDY_ACROSS[0] < abs(y) < HANDY_ACROSS[1])


def give(hands: Hands, peer: str, solved: Solved, manner: Manner) -> Script[None]:
    """It is the giver's until the gripper opens, and the receiver's once its tray feels it."""
    deal, ready = hands.dealings.mine[peer], hands.dealings.answer(hands.now, peer)
    spot = solved.moves[0].stage.leaves
    assert spot is not None and ready is not None
    x, y, _ = to_child(_boxes(hands, ready)[0].pose, spot.position)
    hands.dealings.mine[peer] = replace(deal, at=Pose2(x, y, spot.yaw - ready.at.yaw))
    yield from carry_out(hands, solved.leg, solved.moves, manner)
    hands.check = None
    yield from rest(hands, manner)
    lease = hands.settings.teamwork.lease
    if not (yield from hands.until(lambda: hands.thing(deal.object).carrier == peer, lease)):
        raise HandlingError(f"{peer} has not said that {deal.object} is on its tray", final=True)


def receive(hands: Hands, peer: str, offered: Deal) -> Script[None]:
    """For as long as the offer stands."""
    dealings, crouch = (
        hands.dealings,
        Lean(z=-hands.settings.stance.crouch * hands.model.standing_height),
    )
    dealings.mine[peer] = mine = Deal(peer, offered.number, Phase.COMING, offered.object)
    hands.docked, hands.anchor = "", None
    yield Hold(True, docking=peer)
    yield from limbs.lean(hands, crouch)
    hands.fixes.clear()
    yield from hands.take_bearings()
    while (deal := dealings.answer(hands.now, peer)) is not None:
        hands.beliefs.stowed[deal.object] = deal.at
        if dealings.mine[peer].phase is Phase.COMING or dealings.is_due(hands.now):
            hands.anchor = hands.anchor and hands.mean_fix()
            shape = _shape(hands, deal.object)
            dealings.mine[peer] = replace(mine, phase=Phase.READY, at=hands.here, shape=shape)
        yield None
    del dealings.mine[peer]
    hands.anchor = None
    yield from limbs.lean(hands, None)
    yield Hold(False)


def await_load(hands: Hands, step: steps.AwaitLoad) -> Script[None]:
    yield Hold(True)
    patience = hands.settings.teamwork.loading
    end = hands.now + patience
    while step.object not in hands.beliefs.load.tray:
        if hands.now > end:
            raise HandlingError(f"nobody loaded {step.object} in {patience:g} s", final=True)
        offers = (r for r in hands.dealings.requests(hands.now) if r[1].phase is Phase.OFFER)
        if (request := next(offers, None)) is not None and not refusal(hands, request[1]):
            yield from receive(hands, *request)
        yield None
    yield Hold(False)


def refusal(hands: Hands, deal: Deal) -> str:
    """Why it will never do what is asked, if so."""
    if deal.object not in hands.scene.things:
        return f"it knows of no {deal.object}"
    payload = concept_of(hands.robot).payload
    aboard = hands.beliefs.load.mass * (deal.object not in hands.beliefs.load.tray)
    if deal.phase is Phase.OFFER and aboard + deal.amount > payload:
        return f"{deal.object} would take its load past {payload:g} kg"
    return ""


def _shape(hands: Hands, expected: str) -> tuple[float, ...]:
    """Its tray, then its trunk, legs and cargo, as boxes over the ground that it stands on."""
    body, model = hands.estimate.body(), hands.model
    cargo = [hands.on_tray(name).bounds for name in hands.beliefs.load.tray if name != expected]
    legs = [leg_box(model, leg, body.angles) for leg in range(len(model.legs))]
    lift = (0.0, 0.0, model.standing_height + body.offset.z)
    boxes = (tray_of(model), *trunk_boxes(model), *legs, *cargo)
    return tuple(
        float(n) for box in boxes for n in (*(box.pose[:3, 3] + lift), *np.ptp(box.corners, axis=0))
    )


def _boxes(hands: Hands, ready: Deal) -> list[Cuboid]:
    map_from_ground = pose_at((*ready.at.position, hands.ground(ready.at)), ready.at.yaw)
    rows = np.reshape(ready.shape, (-1, BOX_NUMBERS))
    return [Cuboid(map_from_ground @ pose_at(row[:3]), point3(row[3:])) for row in rows]


def _footprint(hands: Hands, at: Pose2, margin: float, links: list[Cuboid] | None = None) -> Cuboid:
    """A peer's, which is taken for its own unless the peer's links are known to need more."""
    pose, size = pose_at((*at.position, hands.model.standing_height), at.yaw), hands.model.footprint
    halves = [np.abs(to_child(pose, box.corners)).max(axis=0)[:2] for box in links or ()]
    length, width = np.max([np.divide(size, 2), *halves], axis=0) * 2 + 2 * margin
    return Cuboid(pose, (length, width, 2 * hands.model.standing_height))
