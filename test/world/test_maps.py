import io
import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from quadrille.errors import InputError
from quadrille.world.loading import load_scenario
from quadrille.world.maps import load_map
from support.files import SAVED_AS, mistyped, refusal, seeded, write
from support.runs import SHARED, needs_shared

META = {
    "image": "site.img",
    "resolution": 0.05,
    "origin": [-1, 2, 0.5],
    "negate": 0,
    "occupied_thresh": 0.65,
    "free_thresh": 0.196,
}
GREYS = np.array([[0, 205, 254], [254, 254, 0]], np.uint8)
CELLS = [[0, 0, 100], [100, -1, 0]]
ROOM = "type octile\nheight 2\nwidth 4\nmap\n@OTW\n.GS@\n"


def encoded(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def picture(*rows):
    return encoded(Image.fromarray(np.array(rows, np.uint8)))


@pytest.fixture
def saved(tmp_path):
    def save(image, /, **keys):
        write(tmp_path / "site.img", image)
        lines = (f"{key}: {value}\n" for key, value in (META | keys).items())
        return write(tmp_path / "site.yaml", "".join(lines))

    return save


IMAGES = {
    "binary pgm": b"P5\n# a comment\n3 2\n255\n" + GREYS.tobytes(),
    "text pgm": b"P2\n3 2\n255\n0 205 254\n254 254 0\n",
    "pgm of 100 greys": b"P2\n3 2\n100\n0 70 100\n100 100 0\n",
    "16-bit pgm": b"P5\n3 2\n65535\n" + (GREYS.astype(int) * 257).astype(">u2").tobytes(),
    "16-bit png": encoded(Image.fromarray(GREYS.astype(np.uint16) * 257)),
    "bmp": encoded(Image.fromarray(GREYS).convert("RGB"), "BMP"),
} | {
    f"{mode} png": encoded(Image.fromarray(GREYS).convert(mode))
    for mode in ("L", "LA", "P", "RGB", "RGBA")
}


@pytest.mark.parametrize("kind", IMAGES)
def test_every_kind_of_image_gives_the_same_map(saved, kind):
    grid = load_map(saved(IMAGES[kind]))
    assert grid.cells.tolist() == CELLS
    assert (grid.resolution, grid.map_from_grid) == (0.05, (-1, 2, 0.5))


@pytest.mark.parametrize(
    ("pixels", "keys", "cells"),
    [
        ([0, 128, 255], {"negate": 1}, [0, -1, 100]),
        ([0, 128, 255], {"negate": "True"}, [0, -1, 100]),
        ([0, 255], {"occupied_thresh": 1, "free_thresh": 0}, [100, 0]),
        (
            [0, 153, 255],
            {"mode": "Scale", "occupied_thresh": 0.7, "free_thresh": 0.2},
            [100, 40, 0],
        ),
        ([0, 37, 100, 101, 255], {"mode": "raw", "negate": 1}, [0, 37, 100, -1, -1]),
        ([(255, 0, 0), (0, 255, 0), (255, 255, 0)], {}, [100, -1, 0]),
        ([(0, 255), (0, 254), (255, 0)], {}, [100, -1, -1]),
        ([(0, 255), (0, 254)], {"mode": "scale"}, [100, -1]),
        ([(7, 255), (7, 0)], {"mode": "raw"}, [7, 7]),
        ([0], {"saved_by": "someone", "name": "ground floor"}, [100]),
    ],
)
def test_pixels_read_as_in_nav2(saved, pixels, keys, cells):
    assert load_map(saved(picture(pixels), **keys)).cells.tolist() == [cells]


def test_grey_that_reads_as_free_is_followed_with_a_warning(saved, caplog):
    path = saved(IMAGES["binary pgm"], free_thresh=0.25)
    assert load_map(path, is_mask=True).cells[1].tolist() == [100, 0, 0]
    assert not caplog.messages
    assert load_map(path).cells[1].tolist() == [100, 0, 0]
    [warning] = caplog.messages
    assert warning.startswith(f"{path}:6: warning:")
    assert "read as free" in warning


def test_grey_that_reads_as_unknown_or_is_absent_gets_no_warning(saved, caplog):
    assert load_map(saved(IMAGES["binary pgm"])).cells[1].tolist() == [100, -1, 0]
    load_map(saved(picture([0, 254]), free_thresh=0.25))
    assert not caplog.messages


@pytest.mark.parametrize(
    ("image", "keys", "line", "words"),
    [
        (b"", {"image": "site.imh"}, 1, 'Did you mean "site.img"?'),
        (b"hello", {}, 1, "is not a PGM"),
        (b"P5\n30 20\n255\nshort", {}, 1, "cannot be read"),
        (b"P5\n9000 9000\n255\n", {}, 1, "the limit of"),
        (b"P5\n90000 90000\n255\n", {}, 1, "the limit of"),
        (b"", {"resolution": 0}, 2, "more than 0"),
        (b"", {"origin": [0, 0]}, 3, "[x, y, yaw]"),
        (b"", {"origin": [0, 0, math.nan]}, 3, "finite"),
        (b"", {"free_thresh": ""}, 6, '"free_thresh" is missing'),
        (b"", {"mode": "trinery"}, 7, 'Did you mean "trinary"?'),
        (b"", {"mdoe": "scale"}, 7, 'Did you mean "mode"?'),
    ],
)
def test_a_broken_map_is_named_with_its_line(saved, image, keys, line, words):
    error = refusal(load_map, saved(image, **keys))
    assert (error.path.name, error.line) == ("site.yaml", line)
    assert words in error.message


def test_starts_are_checked_in_a_turned_map_s_own_frame(saved, tmp_path):
    saved(picture([254, 0, 205]), resolution=2, origin=[10, 0, math.pi / 2])

    def load(y):
        text = f"map: site.yaml\nrobots: [{{name: a, at: [9, {y}]}}]"
        return load_scenario(write(tmp_path / "plant.yaml", text))

    assert load(1).robots
    for y, words in ((3, "inside a wall"), (5, "unexplored"), (7, "off the map")):
        assert words in refusal(load, y).message


@pytest.mark.parametrize("editor", SAVED_AS)
def test_a_movingai_map_has_its_first_row_on_top(tmp_path, editor):
    grid = load_map(write(tmp_path / "room.map", SAVED_AS[editor](ROOM)))
    assert grid.cells.tolist() == [[0, 0, 0, 100], [100, 100, 100, 100]]
    assert (grid.resolution, grid.map_from_grid) == (1.2, (0, 0, 0))


@pytest.mark.parametrize(
    ("good", "bad", "line"),
    [("GS", "G", 6), ("OT", "O#", 5), ("t 2", "t 3", 6), ("h 4", "h 99999", 3), ("map\n", "", 4)],
)
def test_a_broken_movingai_map_is_named_with_its_line(tmp_path, good, bad, line):
    assert refusal(load_map, write(tmp_path / "room.map", ROOM.replace(good, bad))).line == line


@seeded
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2)))
def test_both_formats_give_back_the_walls_written(saved, tmp_path, walls):
    rows = "\n".join("".join(row) for row in np.where(walls, "@", "."))
    text = "type octile\nheight {}\nwidth {}\nmap\n".format(*walls.shape) + rows
    for path in (write(tmp_path / "room.map", text), saved(picture(*np.where(walls, 0, 254)))):
        assert load_map(path).blocked[::-1].tolist() == walls.tolist()


@seeded
@given(mistyped(ROOM, ["", "\n", " ", "0", "9", "@", "é", "ß", "map\n", "-"]))
def test_a_mistyped_movingai_map_loads_or_is_refused_at_a_line(tmp_path, text):
    try:
        assert set(load_map(write(tmp_path / "room.map", text)).cells.flat) <= {0, 100}
    except InputError as error:
        assert error.line >= 1


@seeded
@given(st.sampled_from(list(IMAGES.values())), st.integers(0, 60), st.binary(max_size=4))
def test_a_damaged_image_loads_or_is_refused(saved, image, start, damage):
    try:
        grid = load_map(saved(image[:start] + damage + image[start + 2 :]))
        assert set(grid.cells.flat) <= {-1, 0, 100}
    except InputError as error:
        assert error.line == 1


@needs_shared
@pytest.mark.parametrize(
    ("name", "by_grey"),
    [
        ("nav2/depot", {0: 100, 205: 0, 254: 0}),
        ("nav2/depot_keepout", {0: 100, 205: 0, 254: 0}),
        ("nav2/depot_speed", {0: 100, 127: 50, 191: 25, 205: 20, 254: 0}),
        ("nav2/tb3_sandbox", {0: 100, 205: -1, 254: 0}),
        ("nav2/warehouse", {0: 100, 205: -1, 254: 0, 255: 0}),
        ("aws/map", {g: 100 if g < 90 else -1 if g < 206 else 0 for g in range(256)}),
        ("nav2_tests/testmap", {0: 100, 255: 0}),
    ],
)
def test_the_shared_map_server_maps(name, by_grey):
    path = SHARED / "maps" / f"{name}.yaml"
    image = path.with_name(path.read_text().split()[1].strip('"'))
    greys = np.asarray(Image.open(image).convert("RGB"))[::-1, :, 0]
    expected = np.array([by_grey.get(grey, -2) for grey in range(256)])[greys]
    np.testing.assert_array_equal(load_map(path).cells, expected)


@needs_shared
def test_nav2_s_test_map_is_the_same_in_three_formats(saved):
    images = (SHARED / "maps" / "nav2_tests").glob("testmap.[bp]*")
    grids = [load_map(saved(image.read_bytes())).cells.tolist() for image in images]
    assert grids == [grids[0]] * 3
    assert grids[0][1] == [100, 100, 100, 100, 0, 0, 100, 100, 100, 0]


@needs_shared
def test_the_shared_movingai_maps_are_free_at_every_start_and_goal():
    problems = list((SHARED / "maps" / "movingai").glob("*.scen"))
    assert problems
    for path in problems:
        rows = [line.split("\t") for line in path.read_text().splitlines()[1:]]
        blocked = load_map(path.with_name(rows[0][1])).blocked[::-1]
        assert blocked.shape == (int(rows[0][3]), int(rows[0][2]))
        ends = itertools.chain.from_iterable((row[4:6], row[6:8]) for row in rows)
        assert blocked.any()
        assert not any(blocked[int(y), int(x)] for x, y in ends)
