"""Decomposition by the scene, the rules of the world and the conceptual model."""

from dataclasses import replace

import pytest

from quadrille.language.refusal import RefusalError, UnableError
from quadrille.motion.motor_limits import top_speed
from quadrille.tasks.handling.scene import Scene
from quadrille.tasks.semantics import net_of
from quadrille.world.frames import Transform
from quadrille.world.published_frames import PublishedFrames
from support.orders import forecast, plan_of, steps_of
from support.runs import ROOT


def kinds(text, scene=None):
    return [type(step).__name__ for step in steps_of(text, scene)]


def test_get_and_convey_is_the_papers_twelve_steps():
    steps = steps_of("Get the wrench and convey it to bo")
    assert [type(step).__name__ for step in steps] == [
        *("GoNear", "LineUp", "FollowSide", "Identify", "PlanPath", "Grasp", "Place"),
        *("GoNear", "FollowSide", "PlanPath", "Grasp", "Place"),
    ]
    assert [steps[index].target for index in (0, 7)] == ["toolbox", "bo"]
    assert [steps[index].goal.destination for index in (6, 11)] == ["ada", "bo"]


@pytest.mark.parametrize(
    ("text", "first", "then"),
    [
        ("sit, then go to the dock", "stand up", "go to dock"),
        ("get the key", "open lid", "grasp key"),
        ("put the ball in the chest", "open lid", "place ball in chest"),
        ("pick up the ball, then pick up the wrench", "place ball on ada", "grasp wrench"),
        ("pick up the ball, then go to the dock", "place ball on ada", "go to dock"),
        ("pick up the blue block", "place green_block beside blue_block", "grasp blue_block"),
    ],
)
def test_the_rules_of_the_world_put_steps_first(text, first, then):
    steps = plan_of(text).split(" | ")
    assert steps.index(first) < steps.index(then)


def test_editing_the_rules_changes_the_plan(tmp_path):
    rules = (ROOT / "rules" / "world.rules").read_text(encoding="utf-8")
    edited = rules.replace("AND container_closed", "AND container_closed AND false")
    (tmp_path / "world.rules").write_text(edited, encoding="utf-8")
    assert "Swing" not in kinds("get the key", forecast(rules_dir=tmp_path))


def test_what_holds_already_is_not_done_again():
    assert kinds("the wrench should be in the toolbox") == ["Verify"]
    assert kinds("open the chest and get the key").count("Swing") == 1
    assert kinds("stack the blocks").count("Identify") == 1


def test_states_that_are_given_together_are_checked_together():
    last = steps_of("the ball should be in the toolbox and the wrench should be on the bench")[-1]
    assert [goal.source for goal in last.goals] == ["ball", "wrench"]


@pytest.mark.parametrize(
    ("robot", "text", "reason"),
    [
        ("cy", "go to the dock and pick up the wrench", "no gripper.*wait to be loaded"),
        ("cy", "open the door", "no gripper"),
        ("ada", "pick up the beam", "gripper opens to"),
        ("ada", "pick up the bench", "cannot lift bench"),
        ("ada", "push the beam 1 m", "with ROBOT"),
        ("ada", "fetch the wrench from bay 2", "no wrench at Bay_2. wrench is in toolbox"),
        ("ada", "fetch the hammer", "there is no hammer"),
        ("ada", "give the wrench to bo, then put it on the bench", "bo has wrench"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(robot, text, reason):
    with pytest.raises(UnableError, match=reason):
        steps_of(text, forecast(robot))


def test_a_body_that_takes_only_a_velocity_travels_and_does_not_reach():
    scene = forecast()
    scene.robot = replace(scene.robot, joint_control=False)
    assert kinds("go to the dock", scene) == ["Navigate"]
    for text in ("pick up the ball", "wave", "raise the left front leg"):
        with pytest.raises(UnableError, match="no control of its joints"):
            steps_of(text, scene)


def test_the_payload_counts_what_is_on_the_tray():
    scene = forecast()
    scene.items["ball"] = replace(scene.items["ball"], mass=scene.concept.payload - 0.1)
    with pytest.raises(UnableError, match="payload"):
        steps_of("get the ball and the wrench", scene)


def test_a_robot_without_a_gripper_pushes_or_is_loaded():
    assert kinds("move the ball to the dock", forecast("cy")) == ["Push"]
    text = "wait to be loaded with the wrench, then carry it to the dock"
    assert kinds(text, forecast("cy")) == ["AwaitLoad", "Navigate"]


def test_the_preferred_limb_is_used_unless_the_order_names_one():
    assert steps_of("pick up the ball")[-1].limb == forecast().concept.preferred_limb == "FR"
    assert steps_of("pick up the ball with your left leg")[-1].limb == "FL"


def test_the_net_of_the_papers_screwing_step():
    net = net_of(steps_of("Use the screwdriver to screw a screw in the wall")[-1], "ada")
    roles = [net.target("Screw", role) for role in ("agent", "object", "implement")]
    assert roles == ["ada", "screw", "screwdriver"]
    assert [net.target("Cause", role) for role in ("event", "result")] == ["Move", "Motion"]
    assert net.target("Grasp", "object") == net.target("Motion", "object") == "screwdriver"
    assert net.target("Grasp", "implement") == net.target("Move", "object")
    assert net.target("Contained In", "location") == "wall"


def test_a_walk_for_a_time_goes_no_farther_than_the_robot_can_in_that_time():
    [fast], [slow] = (steps_of(f"walk forward at {speed} m/s for 2 s") for speed in (9, 0.2))
    assert fast.distance == pytest.approx(2 * top_speed(forecast().robot))
    assert slow.distance == pytest.approx(0.4)


def test_a_hop_that_is_too_high_is_refused():
    assert steps_of("hop 5 cm")[0].height == pytest.approx(0.05)
    with pytest.raises(UnableError, match=r"can hop at most 0\.\d\d m"):
        plan_of("hop 2 m")


def test_a_point_is_nothing_to_knock_on():
    with pytest.raises(RefusalError, match="does not say what to knock on"):
        plan_of("knock on (2, 3) then go to it")


def test_a_published_frame_is_a_spot_to_put_things_and_not_a_robot_to_hand_them_to():
    scene = forecast(heard={PublishedFrames: PublishedFrames({"tag": Transform((4.0, 2.0, 0.0))})})
    goal = steps_of("put the red block at the tag", scene)[-1].goal
    assert goal.point == (4, 2)
    assert not goal.names_robot(Scene.told(scene.site))
