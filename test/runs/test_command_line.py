"""The `quadrille` command, in processes of its own."""

import math
import signal
import subprocess
import sys
import time

import psutil
import pytest

from quadrille.cli.main import main
from support.runs import COMMAND, ROOT, Records, order, quadrille, robot, write_scenario

ADA = robot("ada", 1, 3)
LOCAL = ("--transport", "local")


@pytest.fixture
def call(monkeypatch, capsys):
    """The command in this process, which is quicker."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["quadrille", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        return exit_.value.code, *capsys.readouterr()

    return call


@pytest.fixture
def endless(tmp_path):
    """Starts a run that would take an hour, and returns once its robot has been walking."""
    started = []

    def start(level):
        orders = [order("ada", "walk forward 1 m"), order("ada", "wait 3600 seconds")]
        scenario = write_scenario(tmp_path, [ADA], orders, time_limit=4000)
        options = ["--out", tmp_path / "out", "--level", level, "--real-time-factor", "5"]
        command = [*COMMAND, "run", scenario, *LOCAL, *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(process := psutil.Popen(command, **pipes))
        poses = tmp_path / "out" / "poses.csv"
        while not poses.exists() or poses.read_text().count("\n") < 30:
            assert process.poll() is None, process.communicate()
            time.sleep(0.05)
        return process, Records(scenario, tmp_path / "out")

    yield start
    for process in started:
        if process.poll() is None:
            process.terminate()
            process.communicate()


def test_the_same_seed_gives_the_same_records_in_another_process(tmp_path):
    robots = [robot("ada", 2, 3), robot("bo", 3.5, 1.5, math.pi / 2)]
    orders = [order("ada", "go to (5, 3)"), order("bo", "go to (3.5, 4.5)")]
    scenario = write_scenario(tmp_path, robots, orders, faults=[{"loss": 0.2, "delay": 0.2}])

    def records(seed, hashing):
        out = tmp_path / f"{seed}-{hashing}"
        arguments = ("run", scenario, *LOCAL, "--seed", seed, "--out", out)
        done = quadrille(*arguments, env={"PYTHONHASHSEED": hashing})
        assert done.returncode == 0, done.stdout + done.stderr
        return [(out / name).read_bytes() for name in ("poses.csv", "decisions.jsonl")]

    assert records(1, "1") == records(1, "2") != records(2, "1")


def test_a_failed_order_exits_with_1_and_its_text_stays_plain_text(tmp_path, call, monkeypatch):
    place = "yard [bold]" + "far " * 30 + "[/x]"
    scenario = write_scenario(
        tmp_path, [ADA], [order("ada", f"go to {place}")], time_limit=1, places={place: [9, 3]}
    )
    monkeypatch.chdir(tmp_path)
    status, out, err = call("run", scenario, *LOCAL)
    assert status == 1
    assert f"ada    go to {place}  timed_out" in out
    assert "\x1b" not in out + err
    [folder] = (tmp_path / "runs").iterdir()
    assert f"Records: runs/{folder.name}" in out


@pytest.mark.parametrize(("text", "advice"), [("go to dokc", '"dock"'), ("fly", "closest order")])
def test_a_bad_order_exits_with_2_and_its_line_before_anything_is_written(
    tmp_path, call, text, advice
):
    scenario = tmp_path / "plant.yaml"
    scenario.write_text(
        "format: 1\nfloor: [6, 6]\nplaces: {dock: [4, 4]}\nrobots: [{name: ada, at: [1, 1, 0]}]\n"
        f"orders:\n  - {{robot: ada, do: go to dock}}\n  - {{robot: ada, do: {text}}}\n"
    )
    status, out, err = call("run", scenario, "--out", tmp_path / "out")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(f"{scenario}:7: order for ada") and advice in err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--transport", "locla"], 'Did you mean "local"'),
        (["--rules", "absent"], "absent"),
        (["--seed", "-1"], "--seed"),
        (["--level", "heroic"], "kinematic"),
        (["--real-time-factor", "nan"], "above 0"),
        (["--out", "."], "scenario.yaml"),
    ],
)
def test_a_bad_option_exits_with_2(tmp_path, call, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    status, _, err = call("run", write_scenario(tmp_path, [ADA]), *LOCAL, *options)
    assert status == 2 and cause in err
    assert [path.name for path in tmp_path.iterdir()] == ["scenario.yaml"]


def test_help_loads_no_heavy_library():
    done = quadrille("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "typer" in loaded
    assert not loaded & {"numpy", "pydantic", "pinocchio", "rclpy", "lark"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_run_and_completes_the_records(endless, number):
    process, records = endless("keyframe")
    process.send_signal(number)
    _, err = process.communicate()
    assert process.returncode == 1 and "Interrupted" in err and "Traceback" not in err
    assert records.summary["complete"] and records.statuses[-1] == "cancelled"
    assert records.tracks["ada"].t[-1] == pytest.approx(records.summary["sim_time"], abs=0.041)


def test_a_killed_run_leaves_readable_records(endless):
    process, records = endless("keyframe")
    process.kill()
    process.communicate()
    assert not records.summary["complete"] and len(records.orders) == 2
    assert records.tracks["ada"].t[-1] > 1


@pytest.mark.gazebo
@pytest.mark.parametrize("victim", ["gazebo", "run"])
def test_no_process_outlives_ctrl_c_or_a_killed_gazebo(endless, victim):
    process, records = endless("dynamic")
    children = process.children(recursive=True)
    assert children
    if victim == "gazebo":
        children[-1].kill()
    else:
        process.send_signal(signal.SIGINT)
    _, err = process.communicate()
    assert process.returncode == 1 and "Traceback" not in err
    assert ("Gazebo" in records.summary["error"]) == ("Gazebo" in err) == (victim == "gazebo")
    assert records.statuses[-1] == ("failed" if victim == "gazebo" else "cancelled")
    assert set(records.tracks["ada"].level) == {"dynamic"}
    assert not [c for c in children if c.is_running() and c.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.gazebo
@pytest.mark.ros
def test_the_demo_negotiates_over_ros_with_a_robot_in_gazebo(tmp_path):
    done = quadrille("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    [folder] = (tmp_path / "runs").iterdir()
    assert folder.name in done.stdout
    records = Records(ROOT / "config" / "demo.yaml", folder)
    records.assert_success()
    assert records.summary["transport"] == "ros"
    assert set(records.tracks["ada"].level) == {"dynamic"}
    met = {
        frozenset((d["robot"], *d["peers"]))
        for d in records.decisions
        if d["ruleset"] == "priority"
    }
    assert met >= {frozenset(("ada", "bo")), frozenset(("cy", "di"))}


def test_a_disk_that_takes_no_more_ends_the_run_with_the_cause(tmp_path):
    scenario = write_scenario(tmp_path, [ADA], [order("ada", "wait 50 seconds")])
    command = [*COMMAND, "run", scenario, *LOCAL, "--out", tmp_path / "out"]
    small_files = ["sh", "-c", 'ulimit -f 16 && exec "$@"', "sh"]
    done = subprocess.run([*small_files, *command], capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "cannot write" in done.stderr and "Traceback" not in done.stderr
    assert Records(scenario, tmp_path / "out").statuses == ["failed"]
