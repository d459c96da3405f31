"""Saving a place or a zone loses nothing of the scenario's file."""

import json

import pytest

from quadrille.console.site_editor import SiteEditor
from quadrille.errors import InputError
from quadrille.world.loading import load_scenario

HEAD = "# Café\nfloor: [10, 6]   # m\n"
TAIL = "\n# The fleet\nrobots:\n- name: ada\n  at: [1, 1]\n"
TAIL += "orders:\n- robot: ada\n  do: >\n    sit down\n"
LAYOUTS = {
    "block": HEAD + "places:\n    dock: [7, 2]  # by the door\n    # bench: [1, 2]\n" + TAIL,
    "nested": HEAD
    + "Places:\n  dock:\n  - 7\n  - 2\n"
    + "zones:\n  a:\n    size: [1, 1]\n    at: [5, 5]\n    closed:\n"
    + TAIL,
    "flow": HEAD + "places: {dock: [7, 2], }  # few\nzones: {}\n" + TAIL,
    "alias": HEAD + "places:\n  dock: &d [7, 2]\n  b: [1, 2]\n  c: *d\n" + TAIL,
    "empty": HEAD + "places:  # none yet\nzones:\n" + TAIL,
    "absent": "---\n" + HEAD + TAIL + "\n# The end",
    "unended": HEAD + "robots: [{name: ada, at: [1, 1]}]",
    "json": json.dumps({"floor": [10, 6], "robots": [{"name": "ada", "at": [1, 1]}]}, indent=1),
}


def only_adds(old, new):
    rest = iter(new)
    return all(byte in rest for byte in old)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")],
)
def test_saving_only_adds(tmp_path, layout, encoding, newline):
    path, old = tmp_path / "plant.yaml", LAYOUTS[layout].replace("\n", newline).encode(encoding)
    path.write_bytes(old)
    places = load_scenario(path).world.places
    editor = SiteEditor(path)
    editor.save_place("Tür 2", 3.004, 4, 1.5708)
    editor.save_place("null", 1, 2)
    editor.save_zone("spill", 5, 3, 2, 1.5)
    site, text = load_scenario(path).world, path.read_bytes().decode(encoding)
    assert list(site.places) == [*places, "Tür 2", "null"]
    assert (site.places["Tür 2"].position, site.places["Tür 2"].yaw) == ((3, 4), 1.571)
    assert (site.zones["spill"].size, site.zones["spill"].at.position) == ((2, 1.5), (5, 3))
    assert only_adds(old, path.read_bytes())
    assert text.count("\n") == text.count(newline)
    assert layout != "json" or json.loads(text)["places"]["null"] == [1, 2]
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_and_the_mode_are_kept(tmp_path):
    path, link = tmp_path / "plant.yaml", tmp_path / "link.yaml"
    path.write_text(LAYOUTS["block"])
    path.chmod(0o640)
    link.symlink_to(path)
    SiteEditor(link).save_place("gate", 1, 2)
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o640
    assert "# by the door\n    gate: [1, 2]\n    # bench" in path.read_text()


@pytest.mark.parametrize(
    ("name", "text", "mode", "complaint"),
    [
        ("DOCK", LAYOUTS["block"], 0o644, "already a place"),
        ("ada", LAYOUTS["block"], 0o644, "already a robot"),
        ("down", LAYOUTS["block"], 0o644, "has those words"),
        ("a: b\nc", LAYOUTS["block"], 0o644, "begins with a letter"),
        ("", LAYOUTS["block"], 0o644, "begins with a letter"),
        ("gate", LAYOUTS["block"], 0o444, r"read-only.*gate: \[1, 2\]"),
        ("gate", LAYOUTS["block"] + "zones: [", 0o644, "not valid YAML"),
        ("gate", HEAD + "places: &none {}\nzones: *none\n" + TAIL, 0o644, "unchanged"),
    ],
)
def test_a_refusal_leaves_the_file_as_it_was(tmp_path, name, text, mode, complaint):
    path = tmp_path / "plant.yaml"
    path.write_text(text)
    path.chmod(mode)
    with pytest.raises(InputError, match=complaint):
        SiteEditor(path).save_place(name, 1, 2)
    assert path.read_text() == text
    assert list(tmp_path.iterdir()) == [path]
