"""Geometric and semantic answers."""

import re
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
import pytest

from quadrille.body.model import load_model
from quadrille.explain.memory import Memory
from quadrille.explain.questions import answer
from quadrille.explain.stance import reachable_areas
from quadrille.explain.view import View
from quadrille.geometry import Pose2
from quadrille.messages.console import Outlook
from quadrille.report.records import full_records
from quadrille.spatial import pose_at
from quadrille.tasks.semantics import net_of
from quadrille.world.objects import Kind, Thing
from quadrille.world.scenario import Obstacle, Shape, Site
from support.door import ask
from support.runs import open_run, order, robot, write_scenario

MODEL = load_model("default")
DECK = Obstacle("deck", Shape.PLATFORM, (2.0, 2.0, 0.1), Pose2(5.0, 5.0, 0.3))


def standing(x=2.0, y=1.0, yaw=0.0, ground=0.0, angles=MODEL.standing_pose, **more):
    pose = pose_at((x, y, ground + MODEL.standing_height), yaw)
    return View(MODEL, Site(obstacles=(DECK,)), pose, angles, **more)


@dataclass
class Witness:
    seen: View | None = None
    memory: Memory = field(default_factory=lambda: Memory("ada"))
    fleet = ("ada", "bo", "cy")
    now = 10.0

    def view(self, time):
        return self.seen

    def __call__(self, question):
        return answer(self, question).text


def wrench_at(centre):
    return {"wrench": Thing("wrench", Kind.TOOL, (0.04, 0.04, 0.04), 0.2, tuple(centre))}


def test_a_peer_is_placed_relative_to_the_heading():
    says = Witness(standing(yaw=np.pi / 2, peers={"bo": Pose2(5.0, 1.0)}, ages={"bo": 7.0}))
    assert "(5.00, 1.00), 3.00 m to my right. I last heard from it 7 s ago" in says("Where's bo?")
    assert says("where is cy?") == "I don't know: I have not heard from cy."


def test_it_reaches_what_forward_kinematics_reaches_and_no_farther():
    view, rng = standing(yaw=1.0), np.random.default_rng(0)
    for _ in range(10):
        foot = MODEL.kinematics.feet(MODEL.standing_pose + rng.uniform(-0.3, 0.3, 12))[0]
        far = MODEL.legs[0].shoulder + np.array([0.6, 0.0, 0.0])
        for point, verdict in ((foot, "Yes."), (far, "Not as I stand.")):
            x, y, z, _ = view.map_from_trunk @ [*point, 1]
            asked = f"can you reach ({x:.3f}, {y:.3f}, {z:.3f}) with your left front leg?"
            assert Witness(view)(asked).startswith(verdict)


def test_grasping_needs_a_gripper_on_that_leg_and_holding_needs_it_closed():
    foot = standing().frames.lookup("map", MODEL.legs[0].gripper).translation
    says = Witness(standing(things=wrench_at(foot)))
    assert says("can you grasp the wrench with your left front leg?").startswith("Yes.")
    assert "no gripper" in says("can you grasp the wrench with your left hind leg?")
    assert says("are you holding the wrench?").startswith("No.")
    holds = Witness(standing(things=wrench_at(foot), facts={"held.0": "wrench"}))
    assert holds("are you holding the wrench?").startswith("Yes, in my left front gripper")
    assert says("are you holding the spanner?").startswith("I don't know")


@pytest.mark.parametrize(("x", "verdict"), [(5.0, "Yes."), (3.95, "Partly."), (2.0, "No.")])
def test_on_top_counts_the_feet(x, verdict):
    assert Witness(standing(x, 5.0, ground=0.1))("are you on top of the deck?").startswith(verdict)


def test_stability_follows_the_legs_that_are_down():
    assert Witness(standing())("are you stable?").startswith("Yes. I stand on all four legs")
    feet = MODEL.standing_feet + np.outer([1, 0, 1, 0], [0, 0, 0.06])
    lifted = standing(angles=MODEL.kinematics.inverse(feet))
    assert "I am on my right front and right rear legs" in Witness(lifted)("are you stable?")
    assert (len(lifted.stance.polygon), len(lifted.stance.predicted)) == (2, 4)
    assert Witness(standing(angles=None))("are you stable?").startswith("I don't know")


def test_the_corners_of_a_reachable_area_are_within_the_leg_s_length():
    view = standing(0.0, 0.0)
    areas = reachable_areas(MODEL, view.map_from_trunk, view.stance)
    for leg, area in zip(MODEL.legs, areas, strict=True):
        reaches = np.linalg.norm(
            np.add(area, (0, 0, leg.foot_radius - MODEL.standing_height)) - leg.hip, axis=1
        )
        assert 0.8 * sum(leg.lengths) < reaches.max() < 1.05 * sum(leg.lengths)


def test_the_paper_s_example_meets_at_grasp_and_screw():
    screw = type("Screw", (SimpleNamespace,), {})
    step = screw(object="screw", implement="screwdriver", container="toolbox", limb="FL")
    says = Witness()
    says.memory.note(3.0, Outlook(np.zeros((0, 2)), step="screw", net=net_of(step, "ada").links))
    said = says("what is the relationship between ada and the screwdriver?")
    assert said.startswith("Activation from ada and from screwdriver meets at Grasp and Screw.")
    assert "meets at Contained In" in says("how is the screw related to the toolbox?")
    assert says("what is the relationship between you and the ball?").startswith("I don't know")
    assert says("what is the relationship between you and the screw at 1 s").startswith("I don't")


def test_a_live_robot_and_its_records_agree(tmp_path):
    robots = [robot("ada", 2, 2, level="kinematic"), robot("bo", 5, 4, level="kinematic")]
    scenario = write_scenario(
        tmp_path, robots, [order("ada", "go to dock")], places={"dock": [3, 2]}
    )
    out, questions = tmp_path / "out", ("where is bo?", "are you stable?", "where are you?")
    with open_run(scenario, out, full_records(out)) as run:
        run.step_to(6)
        explainer = run.transport.hosts["ada"].agent.reasoner.explainer
        said = {question: explainer.answer(question).text for question in questions}
        related = explainer.answer("what is the relationship between you and the dock?").text
        assert not explainer.answer("where is bo at 1 s?").known
    for question, text in said.items():
        pair = [re.findall(r"-?\d+\.\d+", words) for words in (text, ask(out, "ada", question))]
        assert pair[0]
        assert np.allclose(*np.array(pair, dtype=float), atol=0.08)
    assert "meets at Go" in related
    assert ask(out, "ada", "what is the relationship between you and the dock?") == related
    assert "(2.00, 2.00)" in ask(out, "ada", "where are you at 0 s?")
