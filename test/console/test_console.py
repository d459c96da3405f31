"""The console: in a browser, its guards, and rule files that are saved while the fleet runs."""

import http.client
import json
import re
from email.message import Message

import pytest

from quadrille.console.access import TOKEN_VARIABLE, Access
from quadrille.console.console import Console
from quadrille.errors import InputError
from quadrille.messages.base import Decision
from quadrille.stage.rule_watch import RuleWatch
from support.browser import needs_chromium, open_page
from support.door import LOW_FIRST, MARKUP, ask, door_scenario
from support.fleets import Background, wait_until
from support.runs import open_run, order, quadrille


@needs_chromium
def test_select_a_robot_order_it_see_it_arrive_and_ask_it_why(tmp_path):
    scenario, out = door_scenario(tmp_path, orders=[]), tmp_path / "out"
    options = ("--transport", "local", "--listen", 0, "--out", out, "--real-time-factor", 6)
    with Background("up", scenario, *options) as job:
        url = job.wait_until(lambda: re.search(r"Console: (\S+)", job.output), "the console")[1]
        with open_page(url) as page:
            page.click("#pause")
            page.wait_for_selector("#pause:text('Resume')")
            for name, text in (("ada", "go to dock"), ("bo", "go to bench"), ("bo", MARKUP)):
                if page.inner_text("#addressee") != f"for {name}":
                    page.click(f".robot b:text-is('{name}')")
                page.fill("#words", text)
                with page.expect_response("**/v1/orders"):
                    page.click("#order")
            page.click("#pause")
            page.wait_for_selector(".order:has-text('go to bench') .done")
            page.click("#pause")
            page.fill("#words", "Why did you wait?")
            page.press("#words", "Enter")
            said = page.inner_text("#log .answer")
            assert "gave way to ada" in said
            assert '"rush goes first" (priority.rules:' in said
            assert MARKUP in page.inner_text("#log")
            assert page.locator("img").count() == 0
            assert "trot" in page.inner_text("#locomotion")
            assert "Support legs" in page.inner_text("#stance")
        assert "near bench" in quadrille("ask", "bo", "where are you?").stdout
        job.interrupt()
        job.finish()
    assert (out / "report.html").is_file()


@needs_chromium
def test_a_hung_link_is_shown_and_the_stop_is_repeated_until_it_is_confirmed(tmp_path):
    scenario = door_scenario(tmp_path, orders=[order("ada", "patrol dock and (2, 1)")])
    with Background(
        "up", scenario, "--transport", "local", "--listen", 0, "--out", tmp_path / "out"
    ) as job:
        url = job.wait_until(lambda: re.search(r"Console: (\S+)", job.output), "the console")[1]
        with open_page(url) as page:
            page.clock.install()
            page.reload()
            page.wait_for_selector("#link:text('Live')")
            page.route("**/*", lambda _: None)  # no request is ever answered, nor refused
            page.wait_for_event("request")
            page.clock.pause_at(page.evaluate("Date.now() / 1000 + 0.2"))
            page.click("#stop-all")
            page.clock.run_for(1800)
            assert "Link down" in page.inner_text("#link")
            assert page.is_visible("#alarm")
            assert "link to the fleet is down" in page.inner_text("#alarm")
            assert "stop is not confirmed by ada, bo" in page.inner_text("#alarm")
            assert "stopped" not in quadrille("status").stdout
            page.unroute_all(behavior="ignoreErrors")
            page.clock.resume()
            page.wait_for_selector("#alarm", state="hidden")
            assert quadrille("status").stdout.count("stopped") == 4  # as its state and its doing


class Served:
    def __init__(self, folder, access, orders=(), **keys):
        self.heard, self.rules = [], folder / "rules"
        self.rules.mkdir()
        self.watch = RuleWatch(self.heard.append)
        self.console = Console(access, self.watch, self.heard.append, ask=None)
        observers, scenario = [self.watch, self.console], door_scenario(folder, orders, **keys)
        self.run = open_run(scenario, folder / "out", observers, rules_dir=self.rules, stay_up=True)

    def request(self, path, body=None, **headers):
        link = http.client.HTTPConnection(self.console.url.split("/")[2], timeout=200)
        headers = {"Content-Type": "application/json", **headers}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        link.request("GET" if body is None else "POST", path, data, headers)
        response = link.getresponse()
        text = response.read().decode()
        link.close()
        return response.status, text

    def call(self, name, /, **body):
        status, text = self.request(f"/{name}", body)
        assert status == 200, text
        return json.loads(text)


def test_it_refuses_other_origins_and_bad_calls(tmp_path):
    served, go = Served(tmp_path, Access(port=0)), {"robot": "ada", "text": "go to dock"}
    with served.run as run:
        assert served.console.url.startswith("http://127.0.0.1:")
        for headers in (
            {"Origin": "http://other.example"},
            {"Origin": "null"},
            {"Origin": "http://127.0.0.1:1"},
            {"Host": "other.example", "Origin": "http://other.example"},
            {"Sec-Fetch-Site": "cross-site"},
        ):
            assert served.request("/order", go, **headers)[0] == 403
            assert served.request("/", **headers)[0] == 403
        assert served.request("/order", go, **{"Content-Type": "text/plain"})[0] == 415
        camera = b'{"camera": {"position": [NaN, 0, 0], "target": [0, 0, 0]}}'
        for path, body in [
            *(
                ("/order", body)
                for body in (b"{", b"[]", {}, {**go, "robot": "x"}, {**go, "text": 3})
            ),
            ("/order", {**go, "text": "\ud800"}),
            ("/look", camera),
        ]:
            assert served.request(path, body)[0] == 400
        run.step_to(0.2)
        assert not run.operator.orders
        assert served.request("/")[0] == 200


def test_a_token_is_needed_off_loopback(tmp_path, monkeypatch):
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)
    assert Access.parse(None) == Access("127.0.0.1", None, "")
    assert Access.parse("[::1]:90") == Access("::1", 90, "")
    public = Access.parse("0.0.0.0:9000")
    assert len(public.token) >= 24
    assert public.token != Access.parse("0.0.0.0:9000").token
    assert public.refusal(Message(), "")
    for bad in ("99999", "http://x", "a b"):
        with pytest.raises(InputError, match="--listen"):
            Access.parse(bad)
    served = Served(tmp_path, Access(port=0, token=public.token))
    with served.run:
        assert served.request("/")[0] == served.request("/?token=guess")[0] == 403
        assert served.request("/pause", {"paused": True})[0] == 403
        assert served.request(f"/?token={public.token}")[0] == 200
        assert served.request("/state", {}, Authorization=f"Bearer {public.token}")[0] == 200


def test_the_commands_and_the_camera_reach_the_fleet(tmp_path):
    served = Served(
        tmp_path, Access(port=0), [order("ada", "go to (1.8, 3.4)"), order("ada", "go to bench")]
    )
    with served.run as run:
        served.call("pace", robot="ada", faster=False)
        served.call("look", camera={"position": [4, -30, 30], "target": [4, 2, 0]})
        assert run.stage.switcher.camera.position == (4, -30, 30)
        run.step_to(1)
        explainer = run.transport.hosts["ada"].agent.reasoner.explainer
        assert explainer.memory.outlooks.at(1).speed == pytest.approx(0.6 / 1.25)
        firing = [
            r for r in served.call("state", robot="ada")["rules"]["locomotion"] if r["firing"]
        ]
        assert [rule["name"] for rule in firing] == ["trot"]
        served.call("cancel", robot="ada")
        served.call("latch", robot="bo", latched=True)
        run.step_to(1.5)
        state = served.call("state", robot="ada")
        assert state["orders"][0]["status"] == "cancelled"
        assert state["stopped"] == [False, True]


def rules_firing(served, ruleset="people"):
    rules = served.call("state", robot="ada")["rules"][ruleset]
    return {rule["name"] for rule in rules if rule["firing"]}


def test_a_later_decision_about_people_hides_no_rule_that_has_just_fired(tmp_path):
    served = Served(tmp_path, Access(port=0))
    with served.run as run:
        served.call("state")
        run.step_to(0.2)
        for time, rule, action in [
            (0.0, "someone is near", "slow down"),
            (0.1, "someone crosses its way", "give way"),
            (0.2, "they always have the way", "stop"),  # the guard's, which is in no file
        ]:
            served.console.on_message(run, "ada", Decision(time, "ada", "people", rule, action))
        assert rules_firing(served) == {"someone is near", "someone crosses its way"}


def rules_at(served, time, ruleset="people"):
    served.run.step_to(time - 0.2)
    served.call("state")  # the console takes snapshots only for a page that watches
    served.run.step_to(time)
    return rules_firing(served, ruleset)


def test_a_rule_shows_as_firing_for_as_long_as_it_slows_the_robot(tmp_path):
    site = {"floor": [14, 4], "obstacles": [], "people": [{"name": "pat", "path": [[3.5, 0.6]]}]}
    served = Served(tmp_path, Access(port=0), [order("ada", "go to (13, 3)")], **site)
    with served.run:
        assert rules_at(served, 6) == {"someone is near"}
        (rule,) = [r for r in served.call("state", robot="ada")["rules"]["people"] if r["firing"]]
        assert rule["last"] < 2
        assert rules_at(served, 16) == set()


def test_a_rule_shows_as_firing_for_as_long_as_the_robot_waits_by_it(tmp_path):
    people = [{"name": "pat", "path": [[4, 2]]}]
    served = Served(tmp_path, Access(port=0), [order("ada", "go to dock")], people=people)
    with served.run:
        assert "someone is in the only way" in rules_at(served, 15)


def test_an_obstacle_rule_shows_as_firing_for_as_long_as_it_slows_the_robot(tmp_path):
    gravel = {"name": "gravel", "rough": [6, 4, 0.04], "at": [6, 2]}
    orders = [order("ada", "go to (13, 3)")]
    served = Served(tmp_path, Access(port=0), orders, floor=[14, 4], obstacles=[gravel])
    with served.run:
        assert rules_at(served, 7, "obstacles") == {"rough ground"}
        rules = served.call("state", robot="ada")["rules"]["obstacles"]
        assert [rule["last"] < 3 for rule in rules if rule["firing"]] == [True]
        assert rules_at(served, 30, "obstacles") == set()


def test_a_saved_rule_file_takes_effect_and_a_broken_one_leaves_the_old_rules(tmp_path):
    served = Served(tmp_path, Access(port=0))
    with served.run as run:
        run.step_to(0.2)
        (served.rules / "priority.rules").write_text(LOW_FIRST)
        wait_until(lambda: "in force" in served.heard[-1], "the new rules")
        (served.rules / "priority.rules").write_text(LOW_FIRST.replace("my.priority", "my.priorty"))
        (problem,) = wait_until(lambda: served.call("state")["problems"], "the complaint")
        assert re.search(r'priority\.rules:4: .*Did you mean "my.priority"', problem)
        run.tell("ada", "go to dock")
        run.tell("bo", "go to bench")
        run.step_to(3)
        (served.rules / "priority.rules").unlink()
        wait_until(lambda: not served.call("state")["problems"], "the bundled rules")
    said = ask(tmp_path / "out", "ada", "why did you wait?")
    assert "I gave way to bo" in said
    assert "IF my.priority < peer.priority" in said


def test_the_complaint_about_a_misnamed_rule_file_goes_with_the_file(tmp_path):
    served = Served(tmp_path, Access(port=0))
    with served.run:
        for name in ("priorty.rules", "priority.txt", "priorty.rules"):
            (served.rules / name).write_text(LOW_FIRST)
            (problem,) = wait_until(lambda: served.call("state")["problems"], "the complaint")
            assert name in problem
            (served.rules / name).unlink()
            wait_until(lambda: not served.call("state")["problems"], "its end")


def test_saving_is_under_the_access_rules_and_a_stale_page_commands_nothing(tmp_path):
    served, place = Served(tmp_path, Access(port=0)), {"name": "gate", "x": 1, "y": 1}
    with served.run as run:
        before = run.scenario.path.read_bytes()
        assert served.request("/save_place", place, Origin="http://other.example")[0] == 403
        assert served.request("/save_place", {**place, "x": 1e300})[0] == 400
        assert served.request("/save_place", place, **{"Quadrille-Instance": "old"})[0] == 409
        assert run.scenario.path.read_bytes() == before
        served.call("save_place", **place)
        assert [mark["name"] for mark in served.call("state")["saved"]] == ["gate"]


def test_an_old_order_ends_on_its_card_and_one_that_is_not_due_can_be_cancelled(tmp_path):
    orders = [order("ada", "wait 100 s"), order("bo", "go to (7, 3)", time=1)]
    served = Served(tmp_path, Access(port=0), orders)
    with served.run as run:
        assert served.call("state")["starting"]
        served.call("cancel", robot="bo", order="scenario-2")
        assert served.request("/cancel", {"robot": "bo", "order": "scenario-1"})[0] == 400
        for _ in range(40):
            served.call("order", robot="ada", text="flibber")
        run.step_to(3)
        state = served.call("state")
        assert not state["starting"]
        assert not state["cancelling"]
        statuses = [card["status"] for card in state["cards"]]
        assert statuses == ["running", "cancelled", *["refused"] * 30]
        assert run.stage.poses()["bo"].position == pytest.approx((6.2, 2), abs=0.02)
        served.call("cancel", robot="ada", order="scenario-1")
        run.step_to(3.5)
        (card,) = served.call("state", revision=state["revision"])["cards"]
        assert (card["id"], card["status"]) == ("scenario-1", "cancelled")


def test_a_zone_that_an_order_closes_is_shown_closed(tmp_path):
    served = Served(tmp_path, Access(port=0))
    with served.run as run:
        closing = Decision(0.0, "ada", "route", "a zone is closed", "keep out", {"zone": "bay"})
        assert served.call("state")["closed"] == []
        served.console.on_message(run, "ada", closing)
        assert served.call("state")["closed"] == ["bay"]


def test_a_refusal_offers_a_whole_order(tmp_path):
    served = Served(tmp_path, Access(port=0))
    with served.run as run:
        for text in ("trot to Dokc then sit", "goo to bench"):
            served.call("order", robot="ada", text=text)
        run.step_to(1)
        offered = [card["suggestion"] for card in served.call("state")["cards"]]
        assert offered == ["trot to dock then sit", "go to bench"]
