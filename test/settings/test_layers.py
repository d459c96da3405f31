"""Which layer has the last word, what a mistake is told, and what `config` and a run show."""

import json

import pytest

from quadrille import api
from quadrille.catalogue import check_config, kinds, open_config, open_scenario
from quadrille.cli.meanings import Meanings
from quadrille.data import settings_files, settings_source
from quadrille.errors import InputError
from quadrille.limits import limits
from quadrille.navigation.settings import settings
from quadrille.tasks.concept import concept_of
from quadrille.world.config import Config, read_layers
from support.runs import ROOT, order, quadrille, robot, write_scenario

PAIR = [robot("ada", 2, 3), robot("bo", 8, 3)]


def folder_of(parent, **files):
    (folder := parent / "config").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.yaml").write_text(text)
    return folder


def nested(key, value):
    for step in reversed(key.split(".")):
        value = {step: value}
    return value


def test_the_scenario_comes_after_the_folder_and_the_rest_stays(tmp_path, monkeypatch):
    folder = folder_of(tmp_path, traffic="Guard:\n  gap: 0.3\n  silence: 4\n  reaction:\n")
    monkeypatch.setenv("QUADRILLE_CONFIG", str(folder))
    open_scenario(write_scenario(tmp_path, PAIR, config=nested("traffic.guard.gap", 0.4)))
    guard = settings().guard
    assert (guard.gap, guard.silence, guard.reaction, guard.lookahead) == (0.4, 4, 0.3, 1.3)


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("trafic", "guard: {gap: 1}", None, 'Did you mean "traffic"?'),
        ("traffic", "guard:\n  gap: 1\n  silense: 3", 3, 'Did you mean "silence"?'),
        ("traffic", "guard:\n  tolerance:\n    dinamic: 0.1", 3, 'Did you mean "dynamic"?'),
        ("traffic", "\nguard: 1", 2, "traffic.guard: expected keys and values"),
        ("traffic", "guard:\n  gap: 1 m", 2, "traffic.guard.gap: expected a number"),
        ("traffic", "guard:\n  gap: -1", 2, "must be more than 0"),
        ("traffic", "guard:\n  gap: .nan", 2, "expected a"),
        ("traffic", "guard:\n  gap: 1\n  GAP: 2", 3, "given twice"),
        ("limits", "motion:\n\n  crab_speed: 0", 3, 'must be at least 0.05, not "0"'),
        ("battery", "reserve: 15", 1, "must be at most 1"),
        ("battery", "reserve: 0.95", 1, "must be more than reserve"),
        ("report", "video:\n  size: [640]", 2, "too short"),
        ("gaits", "gaits:\n  trott: {period: 0.5}", 2, 'Did you mean "trot"?'),
        ("gaits", "gaits:\n  trot: {duty: 0.3}", 2, "every foot must be down"),
        ("styles", "styles:\n  calm:\n    pase: 1", 3, 'Did you mean "pace"?'),
        ("roles", "robots:\n  ada:\n    skills: [travle]", 3, 'Did you mean "travel"?'),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, name, text, line, words):
    with pytest.raises(InputError) as caught:
        open_config(folder_of(tmp_path, **{name: text}))
    assert (caught.value.path.name, caught.value.line) == (f"{name}.yaml", line)
    assert words in caught.value.message


def test_a_file_that_would_not_be_read_is_refused(tmp_path):
    (tmp_path / "traffic.yaml.txt").write_text("guard: {gap: 1}")
    with pytest.raises(InputError, match=r"Call it traffic\.yaml"):
        open_config(tmp_path)


@pytest.mark.parametrize(
    ("key", "value", "other"),
    [
        ("traffic.guard.docking_gap", 0.2, "guard.gap = 0.15"),
        ("traffic.tracking.braking", 1.5, "motion.acceleration = 1"),
        ("limits.motion.acceleration", 0.5, "tracking.braking = 0.8"),
        ("traffic.guard.tolerance.dynamic", 0.01, "rest_error"),
        ("traffic.guard.reaction", 0.1, "rates.reasoner"),
        ("traffic.guard.lookahead", 0.1, "guard.reaction"),
        ("traffic.guard.latest_message", 0.1, "rates.reasoner"),
        ("traffic.guard.silence", 1.2, "latest_message"),
        ("traffic.radio.quiet_period", 2, "guard.silence"),
        ("traffic.radio.busy_period", 1, "quiet_period"),
        ("traffic.guard.creep_speed", 0.5, "guard.gap"),
        ("traffic.guard.docking_speed", 0.3, "docking_gap"),
        ("traffic.radio.neighbourhood", 5, "top_speed"),
        ("scanner.range", 3, "top_speed"),
        ("hardware.ranging.range", 3, "top_speed"),
        ("locomotion.top_speed", 4, "scanner.range"),
        ("limits.motion.cruise_speed", 2.8, "scanner.range"),
        ("traffic.guard.gap", 7.5, "scanner.range"),
        ("limits.rates.frame", 0.05, "rates.control"),
    ],
)
def test_what_would_void_the_guard_is_refused_with_the_values_that_clash(key, value, other):
    with pytest.raises(InputError, match="void the guard") as caught:
        open_config(nested(key, value))
    assert f"{key} = {value}" in str(caught.value) and other in str(caught.value)


def test_a_short_sensor_will_do_for_slow_robots_alone(tmp_path):
    short = nested("scanner.range", 3)
    slow = [robot("ada", 2, 3, speed=0.5), robot("bo", 8, 3, speed=0.5)]
    open_scenario(write_scenario(tmp_path, slow, config=short))
    with pytest.raises(InputError, match="top speed of 2 m/s"):
        open_scenario(write_scenario(tmp_path, [*slow, robot("cy", 5, 1, speed=2)], config=short))


@pytest.mark.parametrize("bad", [{"traffic": {"guard": {"gap": -1}}}, {"report": {"colour": 1}}])
def test_settings_that_are_refused_leave_the_earlier_ones_in_force(tmp_path, bad):
    good = open_scenario(write_scenario(tmp_path, PAIR, config=nested("traffic.guard.gap", 0.4)))
    with pytest.raises(InputError):
        open_scenario(write_scenario(tmp_path, PAIR, config=bad))
    assert settings_source() is good.config


def test_the_bundled_settings_meet_every_condition():
    from quadrille.world.guard_conditions import _clashes, _Figures

    assert not list(_clashes(_Figures(Config()), [None, None]))


def test_starts_within_a_user_s_gap_are_refused(tmp_path):
    scenario = api.load_scenario(write_scenario(tmp_path, [robot("ada", 2, 3), robot("bo", 2, 4)]))
    with pytest.raises(InputError, match=r'"ada" and "bo" start 0\.6\d m apart'):
        api.run(scenario, config=nested("traffic.guard.gap", 1))


def test_a_role_in_the_scenario_has_the_last_word(tmp_path):
    robots = [robot("ada", 2, 3, role="courier"), robot("bo", 8, 3, role={"skills": ["travel"]})]
    config = {"roles": {"robots": {"ada": {"role": "guard", "payload": 1}}}}
    path = write_scenario(tmp_path, robots, [order("bo", "sit")], config=config)
    ada = concept_of(open_scenario(path).robots[0])
    assert (ada.role, ada.payload, ada.preferred_limb) == ("courier", 1, "FR")
    [refused] = api.run(api.load_scenario(path)).orders
    assert refused.status == "refused" and 'lacks the skill "posture"' in refused.reason


def test_every_file_is_checked():
    pytest.importorskip("quadrille_go2")
    assert kinds().keys() == settings_files().keys()
    check_config(Config(read_layers(Config().record())))


@pytest.mark.parametrize("name", settings_files())
def test_every_setting_has_a_meaning(name):
    meanings = Meanings(name)
    assert not [key for key in Config().entries(name) if not meanings.of(key)]


def test_config_prints_value_source_and_meaning(tmp_path):
    folder = folder_of(tmp_path, limits="motion:\n  cruise_speed: 0.4\n")
    scenario = write_scenario(tmp_path, PAIR, config=nested("traffic.guard.gap", 0.4))
    done = quadrille("config", scenario, "--config", folder, "limits", "traffic.yaml", "--json")
    rows = {row.pop("key"): tuple(row.values()) for row in json.loads(done.stdout)}
    assert rows["limits.motion.cruise_speed"][:2] == (0.4, f"{folder / 'limits.yaml'}:2")
    assert rows["traffic.guard.gap"][1].startswith(f"{scenario}:")
    assert rows["traffic.guard.silence"][:2] == (2.5, "bundled")
    assert "unheard" in rows["traffic.guard.silence"][2]
    assert {key.partition(".")[0] for key in rows} == {"limits", "traffic"}


def test_check_takes_a_folder_or_a_file_and_stop_ignores_bad_settings(tmp_path):
    folder = folder_of(tmp_path, traffic="guard: {gap: 0.4}", limb_planner="resolution: 0.02")
    done = quadrille("check", folder, folder / "limb_planner.yaml", ROOT / "config" / "roles.yaml")
    assert [line.split()[-2] for line in done.stdout.splitlines()] == ["2", "1", "0"], done.stderr
    folder_of(tmp_path, gazebo="wall_heigth: 2")
    env = {"QUADRILLE_CONFIG": str(folder)}
    done = quadrille("run", write_scenario(tmp_path, PAIR), "--out", tmp_path / "out", env=env)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert done.stderr.startswith(f"{folder / 'gazebo.yaml'}:1: ")
    for command in (["stop"], ["release"], ["status", "--wait", 0]):
        bad, plain = quadrille(*command, env=env), quadrille(*command)
        assert (bad.returncode, bad.stderr) == (plain.returncode, plain.stderr)


def test_a_run_s_record_repeats_it_and_can_be_asked(tmp_path):
    path = write_scenario(tmp_path, PAIR[:1], [order("ada", "go to (4, 3)")])
    scenario, out = api.load_scenario(path), tmp_path / "out"
    first = api.run(scenario, out=out, config=nested("limits.motion.cruise_speed", 0.3))
    record = json.loads((out / "settings.json").read_text())
    assert record["limits"]["motion"]["cruise_speed"] == 0.3 != limits().motion.cruise_speed
    again = api.run(scenario, out=out, config=out / "settings.json")
    assert (again.tracks["ada"] == first.tracks["ada"]).all()
    answer = quadrille("ask", "--run", out, "ada", "where are you?")
    (out / "settings.json").unlink()
    assert answer.stdout == quadrille("ask", "--run", out, "ada", "where are you?").stdout != ""
