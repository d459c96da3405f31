import pytest

from quadrille.errors import InputError
from quadrille.stage.folder import RunFolder, fresh_folder
from support.runs import Records, open_run, order, robot, run_scenario, write_scenario


@pytest.fixture
def scenario(tmp_path):
    return write_scenario(tmp_path, [robot("ada", 1, 3)], [order("ada", "wait 0.2 s")])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["notes.txt", "poses.csv", "summary.json", "report.html"])
def test_somebody_elses_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(InputError, match=name):
        RunFolder(tmp_path)
    assert contents(tmp_path) == {name: b'{"mine": 1}'}


def test_an_earlier_run_is_replaced_whole_unless_something_was_added(tmp_path, scenario):
    out = tmp_path / "out"
    run_scenario(scenario, out)
    (out / "report.html").write_text("of the earlier run")
    run_scenario(scenario, out)
    assert set(contents(out)) == {
        "poses.csv",
        "decisions.jsonl",
        "journal.jsonl",
        "settings.json",
        "summary.json",
    }
    (out / "notes.txt").write_text("mine")
    before = contents(out)
    with pytest.raises(InputError, match=r"notes\.txt"):
        run_scenario(scenario, out)
    assert contents(out) == before


def test_a_running_run_is_readable_and_keeps_its_folder(tmp_path, scenario):
    with open_run(scenario, tmp_path / "out") as run:
        run.step_to(0.08)
        with pytest.raises(InputError, match="another run"):
            run_scenario(scenario, tmp_path / "out")
        records = Records(scenario, tmp_path / "out")
        assert list(records.tracks["ada"].t) == [0, 0.04, 0.08]
        assert not records.summary["complete"]


def test_a_file_is_no_folder(scenario):
    for path in (scenario, scenario / "inside"):
        with pytest.raises(InputError, match="--out"):
            RunFolder(path)
    with pytest.raises(InputError, match="--out"):
        fresh_folder(scenario, "demo")


def test_fresh_folders_differ(tmp_path):
    assert len({fresh_folder(tmp_path / "runs", "demo") for _ in range(3)}) == 3
