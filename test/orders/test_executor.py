"""The planner and the executor, with the test in the place of the other two nodes."""

import gc

import pytest

from quadrille.agent.executor import Executor
from quadrille.agent.message_bus import MessageBus
from quadrille.agent.planner import Planner
from quadrille.component import RobotContext
from quadrille.geometry import Pose2, Twist2
from quadrille.messages.base import Decision
from quadrille.messages.body import Estimate, Level
from quadrille.messages.motion import Assume, Fell
from quadrille.messages.orders import (
    CancelOrder,
    Order,
    OrderStatus,
    RobotStatus,
    Stop,
    Suspend,
    TaskStarted,
)
from quadrille.messages.travel import CancelGoto, Goto, GotoProgress, GotoResult, Hold, OwnMotion
from quadrille.world.scenario import Place, RobotSpec, Site

START, DOCK = Pose2(1, 1, 0), Pose2(5, 2, 1.0)


class Bench:
    def __init__(self):
        site = Site(floor=(10, 6), places={"dock": Place(DOCK.position, DOCK.yaw)})
        context = RobotContext(RobotSpec("ada", START), site)
        self.board = MessageBus([Planner(context), Executor(context)])
        self.now, self.said = 0.0, []

    def give(self, *messages):
        self.said += self.board.deliver(self.now, *messages)

    def stand(self, pose=START, seconds=0.04, ready=True, speed=0.0, **more):
        for _ in range(round(seconds / 0.04)):
            self.give(Estimate(pose, Twist2(speed), Level.KINEMATIC, ready, 0, 0.0, **more))
            self.said += self.board.tick(self.now)
            self.now += 0.04

    def arrive(self, pose):
        self.stand(pose)
        self.give(GotoResult(self.all(Goto)[-1].id, arrived=True))

    def arrive_as(self, goto):
        self.stand(Pose2(*goto.goal, goto.yaw or 0.0))
        self.give(GotoResult(goto.id, arrived=True))

    def all(self, kind):
        return [message for message in self.said if isinstance(message, kind)]

    def order(self, id_):
        return [report for report in self.all(OrderStatus) if report.id == id_][-1]


@pytest.fixture
def ada():
    return Bench()


@pytest.fixture
def walking(ada):
    ada.give(Order("a", "go to dock", awaited_by=("bo",)), Order("b", "go to (2, 2)"))
    ada.stand()
    return ada


def test_an_order_is_held_with_the_reason_until_the_robot_is_ready(ada):
    ada.give(Order("a", "go to dock"))
    ada.stand(seconds=20, ready=False)
    assert (ada.order("a").status, ada.all(Goto)) == ("queued", [])
    assert "ready" in ada.order("a").reason
    ada.stand()
    assert ada.order("a").status == "running"


def test_orders_run_in_turn(walking):
    [goto] = walking.all(Goto)
    assert (goto.goal, goto.yaw, goto.awaited_by) == (DOCK.position, DOCK.yaw, ("bo",))
    walking.arrive(DOCK)
    walking.stand(DOCK)
    assert [walking.order(id_).status for id_ in "ab"] == ["done", "running"]
    assert walking.all(Goto)[-1].goal == (2, 2)


def test_a_refusal_does_not_wait_for_the_queue(walking):
    walking.give(Order("c", "go to dokc"))
    assert walking.order("c").status == "refused"
    assert '"dock"' in walking.order("c").reason
    assert walking.order("a").status == "running"


@pytest.mark.parametrize("short", [Pose2(4.8, 2, 1.0), Pose2(5, 2, 1.2)])
def test_a_claimed_arrival_is_checked_then_corrected_then_failed(walking, short):
    for _ in range(3):
        assert walking.order("a").status == "running"
        walking.arrive(short)
    assert len(walking.all(Goto)) == 3
    assert walking.order("a").status == "failed"
    assert "0.20" in walking.order("a").reason


def test_a_failure_has_the_reason_and_a_decision_and_the_next_order_runs(walking):
    walking.give(GotoResult(walking.all(Goto)[0].id, arrived=False, reason="bo blocks the door"))
    walking.stand()
    assert walking.order("a").reason == "bo blocks the door"
    [decision] = [found for found in walking.all(Decision) if found.ruleset == "executor"]
    assert (decision.rule, decision.facts["reason"]) == ("order_failed", "bo blocks the door")
    assert walking.order("b").status == "running"


def test_cancelling_brakes_and_a_late_result_ends_nothing(walking):
    first = walking.all(Goto)[0].id
    walking.give(CancelOrder("a"))
    walking.stand()
    walking.give(GotoResult(first, arrived=False, reason="cancelled"))
    assert walking.all(CancelGoto) == [CancelGoto(first)]
    assert [walking.order(id_).status for id_ in "ab"] == ["cancelled", "running"]


def test_cancelling_a_queued_order_leaves_the_running_one(walking):
    walking.give(CancelOrder("b"), CancelOrder("unheard of"))
    assert [walking.order(id_).status for id_ in "ab"] == ["running", "cancelled"]
    assert not walking.all(CancelGoto)


def test_a_stop_ends_all_and_refuses_more_and_a_release_moves_nothing(walking):
    walking.give(Stop(True), Order("c", "go to dock"))
    walking.stand()
    assert [walking.order(id_).status for id_ in "abc"] == ["cancelled", "cancelled", "refused"]
    assert walking.all(RobotStatus)[-1].stopped
    walking.give(Stop(False))
    walking.stand(seconds=2)
    assert len(walking.all(Goto)) == len(walking.all(CancelGoto)) == 1
    walking.give(Order("d", "go to dock"))
    walking.stand()
    assert walking.order("d").status == "running"


def test_a_repeated_order_is_answered_and_not_run_again(ada):
    ada.give(Order("a", "go to dock"), Order("a", "go to dock"))
    ada.stand()
    ada.arrive(DOCK)
    ada.said.clear()
    ada.give(Order("a", "go to dock"))
    ada.stand(DOCK, seconds=1)
    assert (ada.order("a").status, ada.all(Goto)) == ("done", [])


def test_forward_is_from_where_the_step_starts(ada):
    ada.give(Order("a", "wait 1 second"), Order("b", "walk forward 2 m"))
    ada.stand(seconds=0.96)
    assert ada.order("a").status == "running"
    ada.stand(Pose2(3, 1, 1.5708), seconds=0.12)
    assert ada.all(Goto)[0].goal == pytest.approx((3, 3), abs=1e-3)


def test_progress_is_reported_about_twice_a_second(walking):
    id_ = walking.all(Goto)[0].id
    walking.give(GotoProgress(id_, 4.0, 8.0), GotoProgress(id_, 1.0, 2.0))
    walking.said.clear()
    walking.stand(seconds=10)
    assert 18 <= len(walking.all(RobotStatus)) <= 21
    assert walking.order("a").progress == 0.75


def test_an_order_fails_when_the_robot_stays_unable_to_walk(walking):
    walking.stand(seconds=11, ready=False)
    assert "unable to walk" in walking.order("a").reason
    assert walking.all(CancelGoto)


def test_settled_means_still_and_not_making_room(ada):
    def settled(**how):
        ada.stand(**how)
        return ada.all(RobotStatus)[-1].settled

    assert settled()
    assert not settled(speed=0.3)
    ada.give(OwnMotion(True, "making room for bo"))
    assert not settled()
    ada.give(OwnMotion(False))
    assert settled()


def test_a_fall_fails_the_orders_only_if_the_robot_stays_down(walking):
    walking.give(Fell("it rolled over"))
    walking.stand(seconds=4, ready=False, fallen=True)
    walking.stand()
    assert walking.order("a").status == "running"
    walking.stand(seconds=11, ready=False, fallen=True)
    for id_ in "ab":
        assert walking.order(id_).reason == "ada fell and cannot get up: it rolled over"


def test_it_holds_its_ground_only_while_it_works_there(ada):
    ada.give(Order("a", "sit, then stand, then go to dock"))
    ada.stand()
    for _ in range(2):
        assert ada.all(Hold)[0] == ada.all(Hold)[-1] == Hold(True)
        ada.stand(reached=(ada.all(Assume)[-1],))
    assert ada.said.index(ada.all(Hold)[-1]) < ada.said.index(ada.all(Goto)[0])
    assert ada.all(Hold)[-1] == Hold(False)


def test_a_suspended_step_carries_on_to_the_same_goal(ada):
    ada.give(Order("a", "walk forward 2 m"))
    ada.stand()
    ada.give(Suspend("charging"))
    ada.stand(Pose2(2, 1, 0), seconds=1)
    assert (len(ada.all(CancelGoto)), ada.order("a").reason) == (1, "charging")
    ada.give(Suspend(""))
    assert [goto.goal for goto in ada.all(Goto)] == [(3, 1), (3, 1)]


def test_a_resumed_order_skips_the_tasks_that_were_done(ada):
    ada.give(Order("a", "go to (2, 2), go to dock, walk 1 m", resume_at=1))
    ada.stand()
    ada.arrive(DOCK)
    assert ada.all(Goto)[0].goal == DOCK.position
    assert ada.all(TaskStarted) == [TaskStarted("a", 1, True), TaskStarted("a", 2, False)]


def test_stop_and_something_else_replaces_the_orders_without_latching(walking):
    walking.give(Order("c", "stop and go to (3, 3)"))
    walking.stand()
    assert [walking.order(id_).status for id_ in "abc"] == ["cancelled", "cancelled", "running"]
    assert walking.all(Goto)[-1].goal == (3, 3)


def test_it_means_what_the_last_order_named(ada):
    ada.give(Order("a", "face the dock"), Order("b", "go to it"))
    ada.stand()
    ada.arrive(START._replace(yaw=ada.all(Goto)[0].yaw))
    ada.stand()
    assert ada.all(Goto)[-1].goal == DOCK.position


def test_each_step_is_recorded_with_its_outcome_and_its_net(walking):
    walking.arrive(DOCK)
    [step] = [found for found in walking.all(Decision) if found.ruleset == "plan"]
    assert (step.rule, step.facts["net"]) == ("step_done", "Go(agent=ada, destination=dock)")


def test_an_endless_patrol_takes_no_more_memory(ada):
    def memory_after(laps):
        for _ in range(2 * laps):
            ada.stand()
            goto = ada.all(Goto)[-1]
            ada.said.clear()
            ada.arrive_as(goto)
        gc.collect()
        return len(gc.get_objects())

    ada.give(Order("a", "patrol dock and (2, 2)"))
    before, after = memory_after(20), memory_after(300)
    assert after - before < 100
