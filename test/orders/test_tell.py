"""`tell` with --plan, with everyone and anyone, and with a halt."""

import pytest

from support.fleets import Background
from support.runs import Records, quadrille, robot, write_scenario


@pytest.mark.parametrize("transport", ["local", pytest.param("ros", marks=pytest.mark.ros)])
def test_telling_a_fleet(tmp_path, transport):
    if transport == "ros":
        pytest.importorskip("rclpy")
    robots = [robot("ada", 1, 1), robot("bo", 5, 1)]
    scenario, out = write_scenario(tmp_path, robots), tmp_path / "out"
    with Background("up", scenario, "--transport", transport, "--out", out) as job:
        job.wait_until(lambda: "Ready" in job.output, "it was ready")
        plan = quadrille("tell", "ada", "sit, then go to (3, 3)", "--plan")
        assert plan.returncode == 0, plan.stderr
        assert " ".join(plan.stdout.split()) == "ada: 1. sit 2. stand up 3. go to (3, 3)"
        taken = quadrille("tell", "anyone", "go to (5.4, 1)")
        assert taken.returncode == 0, taken
        both = quadrille("tell", "everyone", "wait 0.1 s")
        assert sorted(both.stdout.splitlines()) == ["ada: done", "bo: done"], both
        with Background("tell", "everyone", "wait 900 s") as telling:
            job.wait_until(lambda: quadrille("status").stdout.count("wait 900") == 2, "both waited")
            telling.process.terminate()
            telling.finish()
            assert telling.output.count("cancelled on request") == 2
        assert "Stopped: ada, bo" in quadrille("tell", "ada", "everyone halt!").stdout
        job.interrupt()
        job.finish()
    records = Records(scenario, out)
    assert records.miss("ada", (1, 1)) < 0.05
    assert [entry["robot"] for entry in records.orders if "5.4" in entry["text"]] == ["bo"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [(["anyone"], "by name"), (["everyone"], "by name"), (["ada", "--plan"], "timeline")],
)
def test_a_script_goes_to_one_robot_and_is_not_planned(tmp_path, arguments, advice):
    script = tmp_path / "greet.cyb"
    script.write_text("bow();")
    refused = quadrille("tell", *arguments, script)
    assert refused.returncode == 2
    assert advice in refused.stderr
