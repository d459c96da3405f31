"""A site that scenarios share, and what `check` says of its places."""

from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from quadrille import api
from quadrille.cli.main import make_app
from quadrille.console.site_editor import SiteEditor
from quadrille.errors import InputError
from quadrille.world import document

SITE = """\
map: plan.map
cell: 2
places:
  dock: [7, 1]
  gate: [1, 5]
zones: {bay: {size: [1, 1], at: [7, 5]}}
obstacles: [{name: rack, box: [1, 1, 2], at: [4, 3]}]
"""
FLEET = "site: plant/site.yaml\nrobots: [{name: ada, at: [1, 1]}]\n"


def write(folder, more="", site=SITE):
    (folder / "plant").mkdir(exist_ok=True)
    (folder / "plant/plan.map").write_text("type octile\nheight 3\nwidth 4\nmap\n" + "....\n" * 3)
    (folder / "plant/site.yaml").write_text(site)
    (folder / "day.yaml").write_text(FLEET + more)
    return folder / "day.yaml"


def test_a_robot_goes_to_a_place_of_the_site(tmp_path):
    path = write(tmp_path, "orders: [{robot: ada, do: go to dock}]")
    outcome = api.run(api.load_scenario(path), level="keyframe")
    assert outcome.tracks["ada"][-1, :2] == pytest.approx((7, 1), abs=0.1)


def test_a_scenario_adds_to_the_site_and_replaces_by_name(tmp_path):
    more = "Places: {Gate: [2, 5], desk: [3, 5]}\n"
    more += "obstacles: [{name: pallet, box: [1, 1, 1], at: [6, 3]}]"
    site = api.load_scenario(write(tmp_path, more)).site
    assert {name: place.position for name, place in site.places.items()} == {
        "dock": (7, 1),
        "Gate": (2, 5),
        "desk": (3, 5),
    }
    assert [each.name for each in site.obstacles] == ["rack", "pallet"]


@pytest.mark.parametrize(
    ("more", "site", "said"),
    [
        ("", SITE.replace("[1, 5]", "[1]"), r"site.yaml:5: places, gate: expected"),
        ("", SITE + "robots: []", r'site.yaml:8: no key called "robots"'),
        ("", SITE + "site: site.yaml", r'site.yaml:8: no key called "site"'),
        ("", SITE.replace("plan.map", "pan.map"), r"site.yaml:1: .* relative to site.yaml"),
        ("floor: [3, 3]", SITE, r'day.yaml:3: "floor" cannot go with "site"'),
        (
            "obstacles: [{name: rack, box: [1, 1, 1], at: [6, 3]}]",
            SITE,
            r"day.yaml:3: .* line 7 of site.yaml",
        ),
    ],
)
def test_a_fault_is_named_in_the_file_that_has_it(tmp_path, more, site, said):
    with pytest.raises(InputError, match=said):
        api.load_scenario(write(tmp_path, more, site))


def test_the_console_saves_a_place_to_the_site(tmp_path):
    path = write(tmp_path)
    assert SiteEditor(path).save_place("desk", 3, 5) == "site.yaml"
    assert path.read_text() == FLEET
    assert api.load_scenario(path).site.places["desk"].position == (3, 5)


@pytest.mark.parametrize("checked", ["day.yaml", "plant/site.yaml"])
def test_check_warns_of_each_place_that_has_no_room(tmp_path, checked):
    places = "  plug: [4, 3]\n  far: [50, 3]\n  nook: [0.2, 3]\n  askew: [0.2, 3, 0]\nzones"
    write(tmp_path, site=SITE.replace("zones", places) + "chargers: [plug]")
    result = CliRunner().invoke(make_app(), ["check", str(tmp_path / checked)])
    warnings = [line.split("site.yaml:")[1] for line in result.stderr.splitlines()]
    assert result.exit_code == 0
    assert [line.split(": it would be")[0] for line in warnings] == [
        '6: warning: no robot can stand at the charger "plug"',
        '7: warning: no robot can stand at the place "far"',
        '9: warning: no robot can stand at the place "askew"',
    ]


def test_check_parses_each_file_once_and_again_when_it_changes(tmp_path):
    path = write(tmp_path, "config: {limits: {motion: {cruise_speed: 0.5}}}\n")
    with patch.object(document, "_parse", wraps=document._parse) as parse:
        assert CliRunner().invoke(make_app(), ["check", str(path)]).exit_code == 0
    parsed = [file.name for _, file in (call.args for call in parse.call_args_list)]
    assert (parsed.count("day.yaml"), parsed.count("site.yaml")) == (1, 1)
    write(tmp_path, site=SITE.replace("[7, 1]", "[7, 2]"))
    assert api.load_scenario(path).site.places["dock"].position == (7, 2)
