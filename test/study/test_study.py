"""`quadrille study`: its rows wherever it runs, resuming, and its statistics."""

import csv
import ipaddress
import json
import math
import signal
import subprocess
from dataclasses import replace
from functools import partial

import psutil
import pytest
from scipy import stats

from quadrille.body.model import load_model
from quadrille.catalogue import open_scenario
from quadrille.errors import InputError
from quadrille.messages.body import Level
from quadrille.study.comparison import TURNAROUND, Comparison, Estimate
from quadrille.study.fleet_sizes import with_fleet_of
from quadrille.study.measures import Row, measure
from quadrille.study.page import study_page
from quadrille.study.study_folder import StudyFolder
from quadrille.study.trials import plan_trials
from support.runs import COMMAND, box, order, quadrille, robot, run_scenario, write_scenario

SLOW = (
    "CONTROL first match\nRULE slow\n IF terrain is flat\n THEN activate walk WITH most = 0.3 m/s\n"
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "slow").mkdir()
    (folder / "slow" / "locomotion.rules").write_text(SLOW)
    demand = {"between": ["a", "b"], "per_hour": 900, "until": 8}
    keys = {"places": {"a": [2, 1], "b": [3, 1]}, "demand": demand, "faults": [{"loss": 0.2}]}
    return write_scenario(folder, [robot("ada", 1, 2)], floor=[6, 5], **keys)


def arguments(site, out, *more):
    grid = ("--seeds", 2, "--robots", "1,2", "--rules", site.parent / "slow")
    return ["study", site, *grid, "--level", "keyframe", "--out", site.parent / out, *more]


def table(site, out, *more):
    done = quadrille(*arguments(site, out, *more))
    assert done.returncode == 0, done.stderr
    return (site.parent / out / "study.csv").read_text(), done


@pytest.fixture(scope="module")
def on_one_core(site):
    return table(site, "one", "--jobs", 1)[0]


def test_there_is_a_row_for_each_run_and_the_rules_are_in_force(on_one_core):
    rows = {(r["rules"], r["robots"], r["seed"]): r for r in csv.DictReader(on_one_core.split())}
    assert list(rows) == [(r, n, s) for r in ("bundled", "slow") for n in "12" for s in "01"]
    usual, slow = rows["bundled", "1", "1"], rows["slow", "1", "1"]
    assert int(usual["done"]) == int(usual["orders"]) == int(slow["orders"]) > 0
    assert float(slow["turnaround"]) > 1.2 * float(usual["turnaround"])


def test_two_cores_give_the_same_rows_even_after_an_interruption(site, on_one_core):
    command = [*COMMAND, *map(str, arguments(site, "two", "--jobs", 2))]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as first:
        next(line for line in first.stderr if line.startswith("[1/8"))
        workers = psutil.Process(first.pid).children()
        first.send_signal(signal.SIGINT)
        assert "Runs missing" in first.stderr.read()
    assert first.returncode == 1 and not psutil.wait_procs(workers, timeout=60)[1]
    with (site.parent / "two" / "study.jsonl").open("a") as journal:
        journal.write('\n{"key": "cut sh')
    rows, second = table(site, "two", "--jobs", 2)
    assert "Kept from before" in second.stderr and rows == on_one_core


def test_a_dask_cluster_gives_the_same_rows(site, on_one_core):
    distributed = pytest.importorskip("distributed")
    anywhere = "127.0.0.1:0"  # its HTTP servers would otherwise listen on every interface
    loopback = {"dashboard_address": anywhere, "worker_dashboard_address": anywhere}
    with distributed.LocalCluster(n_workers=2, host="127.0.0.1", **loopback) as cluster:
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        hosts = {c.laddr.ip for p in family for c in p.net_connections() if c.status == "LISTEN"}
        assert hosts and all(ipaddress.ip_address(host).is_loopback for host in hosts)
        assert table(site, "dask", "--dask", cluster.scheduler_address)[0] == on_one_core
        assert cluster.scheduler.n_tasks == 8


def test_a_row_agrees_with_the_records_of_the_same_run(tmp_path):
    orders = [order("ada", "go to (3, 1)"), order("ada", "sit", time=2), order("anyone", "sit")]
    path = write_scenario(tmp_path, [robot("ada", 1, 1), robot("bo", 1, 4)], orders)
    records = run_scenario(path, tmp_path / "out", level=Level.KEYFRAME)
    row = measure(plan_trials(open_scenario(path), [0], [], [], Level.KEYFRAME)[0])
    started, ended = (sum(o[key] for o in records.orders) for key in ("started", "ended"))
    end = records.summary["sim_time"]
    assert row.waiting == pytest.approx((started - 2) / 3, abs=0.02)
    assert row.turnaround == pytest.approx((ended - 2) / 3, abs=0.02)
    assert row.throughput == pytest.approx(3 / end * 3600, rel=0.01)
    assert row.utilisation == pytest.approx((ended - started) / (2 * end), abs=0.02)


def test_a_kept_run_is_not_used_once_its_inputs_change(site, tmp_path):
    def key(path=site, config=None, rules=SLOW):
        (tmp_path / "locomotion.rules").write_text(rules)
        return plan_trials(open_scenario(path, config), [0], [tmp_path], [], None)[1].key

    edited = tmp_path / "edited.yaml"
    edited.write_text(site.read_text().replace("900", "901"))
    wider = {"traffic": {"guard": {"gap": 0.2}}}
    assert len({key(), key(), key(edited), key(config=wider), key(rules=f"{SLOW}\n")}) == 4


def test_a_kept_run_is_not_used_once_a_file_that_a_robots_files_name_changes(site, tmp_path):
    body = tmp_path / "body.xacro"
    (dog := tmp_path / "dog.xacro").write_text(
        '<robot name="dog" xmlns:xacro="http://www.ros.org/wiki/xacro">'
        '<xacro:include filename="body.xacro"/></robot>'
    )
    manifest = {"onnx": "net.onnx", "joints": load_model("default").joint_names}
    manifest |= {"default_pose": [0] * 12, "kp": 20, "kd": 1, "action_scale": 1}
    manifest |= {"observation": ["command"], "command_limits": [1, 1, 1]}
    scenario, policy = open_scenario(site), tmp_path / "policy.json"
    ada = replace(scenario.robots[0], model=str(dog), controller=policy, mechanism="policy")

    def key(mass="7.2", rate=50, weights="first"):
        body.write_text(load_model("default").urdf.replace('"7.2"', f'"{mass}"'))
        policy.write_text(json.dumps(manifest | {"rate": rate}))
        (tmp_path / "net.onnx").write_text(weights)
        load_model.cache_clear()  # as in the next `quadrille study`
        return plan_trials(replace(scenario, robots=(ada,)), [0], [], [], None)[0].key

    assert len({key(), key(), key(mass="9"), key(rate=25), key(weights="retrained")}) == 4


def test_added_robots_start_where_the_last_could_walk_and_dropped_ones_take_their_orders(tmp_path):
    robots, wall = [robot("ada", 8, 1), robot("bo", 3, 3)], box("wall", 4, 3, 0.05, 6)
    faults = [{"halt": "bo", "time": 1}]
    path = write_scenario(tmp_path, robots, [order("bo", "sit")], obstacles=[wall], faults=faults)
    scenario = open_scenario(path)
    larger, smaller = with_fleet_of(scenario, 4), with_fleet_of(scenario, 1)
    assert [spec.name for spec in larger.robots] == ["ada", "bo", "robot3", "robot4"]
    assert all(0.5 < spec.at.x < 3.5 for spec in larger.robots[1:])
    assert not smaller.orders and not smaller.faults.halts
    with pytest.raises(InputError, match="there is room for"):
        with_fleet_of(scenario, 40)


def test_a_folder_of_other_files_or_of_a_running_study_is_refused(tmp_path):
    running = StudyFolder(tmp_path / "busy")
    with pytest.raises(InputError, match="another study"):
        StudyFolder(tmp_path / "busy")
    running.close()
    with pytest.raises(InputError, match='holds "busy"'):
        StudyFolder(tmp_path)


def made_up(rules, robots, times):
    row = Row(rules, robots, 0, 600.0, 10, 10, 60.0, 0.0, 0.0, 0.0, 0.0, 0.5)
    return [replace(row, seed=i, waiting=t, turnaround=t + 20) for i, t in enumerate(times)]


def test_intervals_are_scipys_and_pairing_finds_what_the_seeds_would_hide():
    usual, mine = [30, 90, 150, 60], [27, 88, 146, 57]
    rows = made_up("usual", 2, usual) + made_up("<mine>", 2, mine)
    rows += made_up("usual", 4, [9, 12, 15, 10]) + made_up("<mine>", 4, [11, 10, 16, 9])
    comparison = Comparison(rows, ["usual", "<mine>"], max_wait=60)
    change = comparison.change(TURNAROUND, "<mine>", 2)
    expected = stats.ttest_rel(mine, usual).confidence_interval()
    assert (change.mean - change.margin, change.mean + change.margin) == pytest.approx(expected)
    two, four = comparison.on_rules()
    assert "is better than" in two and "not clearly different" in four
    assert all("is 4 robots" in verdict for verdict in comparison.on_sizes())
    assert Estimate.of([5.0, None]) == Estimate(5.0, math.inf)
    page = study_page("<site>", comparison, 16)
    assert "&lt;mine&gt;" in page and "<mine>" not in page and "<site>" not in page
