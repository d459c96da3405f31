"""run.mcap, report.html and the video."""

import csv
import json
import shutil
import signal

import numpy as np
import pytest
from mcap.reader import NonSeekingReader
from PIL import Image, ImageChops
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from scipy.spatial.transform import Rotation

from quadrille.body.model import load_model
from quadrille.errors import InputError
from quadrille.messages.orders import Order
from quadrille.report import cdr, replay, video
from quadrille.report.records import full_records
from quadrille.report.settings import report_settings
from quadrille.report.snapshots import take_snapshot
from support.bags import decoded, joint_tracks
from support.browser import needs_chromium, open_page
from support.door import FORMULA, MARKUP, ask, door_scenario
from support.fleets import Background
from support.runs import ROOT, Records, open_run


@pytest.fixture(scope="module")
def door(tmp_path_factory):
    folder = tmp_path_factory.mktemp("door")
    block = {"name": FORMULA, "kind": "block", "size": [0.1] * 3, "mass": 0.1, "at": [0.5, 0.5]}
    places = {"dock": [7, 2], "bench": [1, 2], MARKUP: [7, 3]}
    scenario, out = door_scenario(folder, places=places, objects=[block]), folder / "out"
    with open_run(scenario, out, full_records(out)) as run:
        run.send("ada", Order("markup", MARKUP))
        run.step_to_end()
    return Records(scenario, out)


def test_two_independent_readers_decode_every_message(door):
    messages = decoded(door.folder)
    with AnyReader([door.folder / "run.mcap"]) as reader:
        others = [reader.deserialize(data, c.msgtype) for c, _, data in reader.messages()]
        assert reader.message_count == len(others) == sum(map(len, messages.values()))
    made = [m for name in ("ada", "bo") for _, m in messages[f"/{name}/reasoner/decisions"]]
    assert sorted(m.rule for m in made) == sorted(d["rule"] for d in door.decisions)
    assert messages["/bo/robot_description"][0][1].data == load_model("default").urdf


def test_the_schemas_are_those_of_jazzy_and_of_quadrille_msgs():
    known = get_typestore(Stores.ROS2_JAZZY).fielddefs
    own = (ROOT / "src/quadrille_msgs/msg/Decision.msg").read_text()
    known = known | get_types_from_msg(own, cdr.DECISION)
    for kind in (cdr.TF, cdr.JOINT_STATE, cdr.STRING, cdr.DECISION):
        for name, (_, fields) in get_types_from_msg(cdr.schema(kind), kind).items():
            assert fields == known[name][1]


def test_tf_agrees_with_the_poses_and_the_joint_states(door):
    messages, model = decoded(door.folder, ["/tf", "/tf_static"]), load_model("default")
    times, joints = joint_tracks(door.folder, "ada")
    assert len(times) == len(door.tracks["ada"])
    assert np.ptp(joints["FL_calf_joint"]) > 0.2
    time, moving = messages["/tf"][77]
    edges = [*moving.transforms, *messages["/tf_static"][0][1].transforms]
    parents = {edge.child_frame_id: edge for edge in edges}
    assert len(parents) == len(edges)

    def in_frame(top, frame):
        point = np.zeros(3)
        while frame != top:
            shift, turn = parents[frame].transform.translation, parents[frame].transform.rotation
            point = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).apply(point)
            point, frame = (
                np.add(point, (shift.x, shift.y, shift.z)),
                parents[frame].header.frame_id,
            )
        return point

    assert in_frame("map", "ada/base_link")[:2] == pytest.approx(
        door.position("ada", time), abs=1e-3
    )
    foot = model.links.poses(np.array([joints[name][77] for name in model.joint_names]))["FL_foot"]
    assert in_frame("ada/base_link", "ada/FL_foot") == pytest.approx(foot[:3, 3], abs=1e-4)


def test_a_killed_run_can_be_read_and_asked(tmp_path):
    out = tmp_path / "out"
    arguments = ("--out", out, "--transport", "local", "--real-time-factor", 2)
    with Background("run", door_scenario(tmp_path), *arguments) as job:
        job.wait_for_time(out, 5)
        job.process.send_signal(signal.SIGKILL)
        job.process.wait()
    assert not json.loads((out / "summary.json").read_text())["complete"]
    messages = decoded(out)
    assert messages["/bo/joint_states"][-1][0] > 2
    with (out / "run.mcap").open("rb") as file:
        assert len(list(NonSeekingReader(file).iter_messages())) == sum(map(len, messages.values()))
    with AnyReader([out / "run.mcap"]) as reader:
        assert len(list(reader.messages())) == sum(map(len, messages.values()))
    assert "gave way to ada" in ask(out, "bo", "why did you wait?")


def test_records_that_are_cut_anywhere_can_be_asked(door, tmp_path):
    for share in (0.5, 0.99):
        copy = shutil.copytree(door.folder, tmp_path / str(share))
        for path in copy.iterdir():
            path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
        assert "I am at" in ask(copy, "bo", "where are you?")
        assert ask(copy, "bo", "are you stable?").startswith(("Yes", "Not", "I don't know"))
    assert "gave way to ada" in ask(copy, "bo", "why did you wait?")


def test_a_formula_stays_text_in_the_poses(door):
    with (door.folder / "poses.csv").open(newline="") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    assert rows.keys() == {"ada", "bo", f"'{FORMULA}"}
    assert rows[f"'{FORMULA}"]["level"] == ""
    assert f"{FORMULA} is at (0.50, 0.50, 0.05)" in ask(door.folder, "bo", f"where is {FORMULA}?")


@needs_chromium
def test_the_report_replays_and_a_decision_jumps_to_its_moment(door):
    with open_page((door.folder / "report.html").as_uri()) as page:
        assert MARKUP in page.inner_text("#rows")
        assert MARKUP in page.inner_text("#list")
        assert page.locator("img").count() == 0
        assert f"{door.least_gap():.2f} m" in page.inner_text("#figures")
        before = page.locator("#view").screenshot()
        page.locator(".decision", has_text='finished the step "go to dock"').click()
        assert float(page.input_value("#scrubber")) == pytest.approx(
            door.orders[0]["ended"], abs=0.1
        )
        assert page.locator("#view").screenshot() != before
        page.select_option("#robot", "bo")
        page.fill("#search", "gave way")
        page.locator(".decision").first.click()
        assert "rush goes first" in page.inner_text(".decision.open")


def test_a_long_run_keeps_a_bounded_replay_and_its_least_distance(tmp_path, monkeypatch):
    small = report_settings().model_copy(update={"replay_numbers": 1000})
    monkeypatch.setattr(replay, "report_settings", lambda: small)
    with open_run(door_scenario(tmp_path), tmp_path / "out") as run:
        kept = replay.Replay(run.stage)
        while run.time < 10:
            kept.add_shot(take_snapshot(run.stage))
            assert sum(row.size for row in kept.rows) < 1100
            run.step()
    kept.finish()
    assert np.ptp(np.diff(kept.times[:-1])) < 1e-6
    records = Records(tmp_path / "scenario.yaml", tmp_path / "out")
    assert min(kept.gaps) == pytest.approx(records.least_gap(), abs=0.002)


@pytest.mark.parametrize("suffix", [".gif", ".mp4"])
def test_a_video_shows_the_robots_moving(tmp_path, monkeypatch, suffix):
    if suffix == ".mp4" and not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not on PATH")
    settings = report_settings()
    few = settings.video.model_copy(update={"size": (320, 180), "frame_rate": 2})
    monkeypatch.setattr(
        video, "report_settings", lambda: settings.model_copy(update={"video": few})
    )
    out, path = tmp_path / "out", tmp_path / f"a{suffix}"
    with open_run(door_scenario(tmp_path), out, full_records(out, path)) as run:
        run.step_to(3)
    if suffix == ".mp4":
        assert path.read_bytes()[4:8] == b"ftyp"
        return
    with Image.open(path) as film:
        first = film.convert("RGB")
        film.seek(film.n_frames - 1)
        moved = ImageChops.difference(first, film.convert("RGB")).crop((0, 50, 320, 140))
        assert (film.n_frames, film.size) == (7, (320, 180))
        assert moved.getbbox()


@pytest.mark.parametrize(("name", "advice"), [("a.avi", ".gif or .mp4"), ("no/a.gif", "folder")])
def test_a_video_that_cannot_be_written_is_refused_before_the_run(tmp_path, name, advice):
    with pytest.raises(InputError, match=advice):
        full_records(tmp_path / "out", tmp_path / name)
