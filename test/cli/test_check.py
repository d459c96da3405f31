import pytest

from support.files import write
from support.runs import ROOT, quadrille

GOOD = """\
floor: [6, 4]
places: {dock: [5, 2]}
obstacles: [{name: rack, box: [1, 1, 2], at: [3, 3]}]
robots:
  - {name: ada, at: [1, 1]}
  - {name: bo, at: [1, 3]}
orders:
  - {robot: ada, do: go to dock}
"""
RULES = "CONTROL first match\nRULE meek\n  IF my.prority is low\n  THEN give way\n"
BAD = {
    "missing_map.yaml": (GOOD.replace("floor: [6, 4]", "map: gone.yaml"), 1, "no such file"),
    "unknown_key.yaml": (GOOD.replace("places", "plaecs"), 2, 'Did you mean "places"?'),
    "in_a_wall.yaml": (GOOD.replace("[1, 3]", "[3, 3]"), 6, 'inside the obstacle "rack"'),
    "twins.yaml": (GOOD.replace("name: bo", "name: ada"), 6, 'two robots are called "ada"'),
    "bad_order.yaml": (GOOD.replace("to dock", "to dokc"), 8, 'Did you mean "dock"?'),
    "bad_model.yaml": (GOOD.replace("name: bo", "name: bo, model: go22"), 6, '"go2"'),
    "priority.rules": (RULES, 3, 'Did you mean "my.priority"?'),
    "bad_map.yaml": ("resolution: 1\nimage: site.pgm\norigin: [0]", 1, "missing"),
    "bad.urdf": ("<robot>\n<link>\n</robot>", 3, "XML"),
}


def test_good_files_of_every_kind_pass(tmp_path):
    write(tmp_path / "site.pgm", b"P2 2 1 255 0 205\n")
    meta = "image: site.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n"
    files = [
        write(tmp_path / "plant.yaml", GOOD),
        write(tmp_path / "site.yml", meta + "occupied_thresh: 0.65\nfree_thresh: 0.25"),
        write(tmp_path / "room.map", "type octile\nheight 1\nwidth 2\nmap\n.@"),
        ROOT / "rules" / "priority.rules",
        ROOT / "rules",
        ROOT / "urdf" / "quadrille.urdf.xacro",
    ]
    result = quadrille("check", "--vocabulary", *files)
    assert result.returncode == 0, result.stderr
    assert all(f"{path}: ok: " in result.stdout for path in files)
    assert "peer.waited" in result.stdout
    [warning] = result.stderr.splitlines()
    assert warning.startswith(f"{files[1]}:6: warning: ")


def test_every_bad_file_gets_one_line_and_the_rest_are_still_checked(tmp_path):
    for name, (text, _, _) in BAD.items():
        write(tmp_path / name, text)
    write(tmp_path / "plant.yaml", GOOD)
    write(tmp_path / "site.pgm", "")
    result = quadrille("check", *BAD, "plnat.yaml", "site.pgm", "plant.yaml", cwd=tmp_path)
    assert result.returncode == 2
    *complaints, missing, image = result.stderr.splitlines()
    for complaint, (name, (_, line, words)) in zip(complaints, BAD.items(), strict=True):
        assert f"{name}:{line}: " in complaint
        assert words in complaint
    assert missing == 'plnat.yaml: no such file. Did you mean "plant.yaml"?'
    assert "name the YAML file" in image
    assert result.stdout == "plant.yaml: ok: a scenario with 2 robots and 1 order\n"


@pytest.mark.parametrize(
    "name",
    ["missing_map.yaml", "unknown_key.yaml", "in_a_wall.yaml", "twins.yaml", "priority.rules"],
)
def test_run_refuses_bad_input_before_it_writes_anything(tmp_path, name):
    text, line, words = BAD[name]
    write(tmp_path / name, text)
    write(tmp_path / "plant.yaml", GOOD)
    inputs = ["plant.yaml", "--rules", "."] if name.endswith(".rules") else [name]
    result = quadrille("run", *inputs, "--transport", "local", "--out", "out", cwd=tmp_path)
    assert result.returncode == 2
    [complaint] = result.stderr.splitlines()
    assert f"{name}:{line}: " in complaint
    assert words in complaint
    assert not (tmp_path / "out").exists()
