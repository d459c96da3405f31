"""The example plugin, installed by pip into a folder of its own and used through the command."""

import os
import subprocess
import sys
import tomllib

import pytest

from support.runs import ROOT, Records, order, quadrille, robot, write_scenario

pytest.importorskip("hatchling")
ORDER = "smell at the valve for 4 s"


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps"]
    example = ROOT / "examples" / "quadrille_sniff"
    subprocess.run([*pip, "--no-build-isolation", "--target", folder, example], check=True)
    return {"PYTHONPATH": os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])}


@pytest.fixture
def scenario(tmp_path):
    ada = robot("ada", 1, 3, level="kinematic")
    return write_scenario(tmp_path, [ada], [order("ada", ORDER)], places={"valve": [3, 3]})


def test_without_it_the_verb_is_unknown(scenario):
    refused = quadrille("check", scenario)
    assert refused.returncode == 2
    assert "smell" in refused.stderr


@pytest.mark.parametrize("transport", ["local", pytest.param("ros", marks=pytest.mark.ros)])
def test_its_verb_is_planned_run_and_explained(env, scenario, tmp_path, transport):
    out = tmp_path / "out"
    ran = quadrille("run", scenario, "--out", out, "--transport", transport, env=env)
    assert ran.returncode == 0, ran.stderr
    records = Records(scenario, out)
    records.assert_success({"ada": (3, 3)})
    steps = [d["facts"]["step"] for d in records.decisions if d["rule"] == "step_done"]
    assert steps == ["go to valve", "sniff for 4 s"]
    track = records.tracks["ada"]
    nose_down = track.t[track.pitch > 0.1]
    assert nose_down[-1] - nose_down[0] == pytest.approx(4, abs=1)
    for asked, told in (("sniff", ORDER), ("sniff the ground", "I decided to sniff the ground")):
        assert (
            told in quadrille("ask", "--run", out, "ada", f"why did you {asked}?", env=env).stdout
        )


def test_it_depends_on_this_project():
    example, project = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (ROOT / "examples" / "quadrille_sniff", ROOT)
    )
    assert example["dependencies"] == [project["name"]]
