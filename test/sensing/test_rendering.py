import ctypes.util
import itertools
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest

from quadrille.geometry import Pose2
from quadrille.messages.sensing import Gaze
from quadrille.world.objects import Kind, Thing
from quadrille.world.scenario import Obstacle, Shape
from support.depth import Studio

pytestmark = [
    pytest.mark.gazebo,
    pytest.mark.skipif(not shutil.which("gz"), reason="Gazebo is not installed"),
    pytest.mark.skipif(not ctypes.util.find_library("EGL_mesa"), reason="Mesa's EGL is absent"),
]

OBSTACLES = [
    Obstacle("crate", Shape.BOX, (0.5, 0.4, 0.6), Pose2(3.2, 3.9, 0.5)),
    Obstacle("gutter", Shape.HOLE, (0.3, 1.0, 0.3), Pose2(2.3, 2.5, 0.2)),
    Obstacle("ramp", Shape.RAMP, (1.5, 1.0, 0.4), Pose2(4.0, 2.0, 0.0)),
    Obstacle("gravel", Shape.ROUGH, (1.0, 1.0, 0.04), Pose2(3.2, 3.0, 0.0)),
]
THINGS = [
    Thing("table", Kind.TABLE, (0.6, 0.4, 0.2), 1, (2.2, 3.7, 0.1), 0.3),
    Thing("ball", Kind.BALL, (0.15,) * 3, 1, (1.95, 3.0, 0.075)),
]
VIEWS = [
    ((1, 3, 0), Gaze(0.0, 0.0, 112, 64)),
    ((1.2, 3, 0.3), Gaze(-0.6, 0.2, 112, 64)),
    ((3, 5, -0.5), Gaze(-2.1, 0.0, 112, 64)),
    ((1, 3, 0), Gaze(0.0, 0.1, 160, 120, 2.5)),
]


def rendered_and_cast():
    from quadrille.stage.depth.rendering import GazeboRenderer, write_world
    from support.gz_images import rendering_gazebo

    studio = Studio((1, 3, 0), OBSTACLES, THINGS, peers=[(2.6, 1.5, 1.0)])
    models, times = dict.fromkeys(studio.bodies, studio.model), itertools.count(0.04, 0.04)
    with (
        tempfile.TemporaryDirectory() as folder,
        rendering_gazebo(write_world(studio.site, 0, Path(folder)), "eye") as receive,
    ):
        studio.sensors.renderer = renderer = GazeboRenderer(
            Path(folder), models, lambda: THINGS, receive
        )
        try:
            for at, gaze in VIEWS:
                studio.move(at)
                studio.sensors.turn("eye", gaze, -1.0)
                while not (frames := studio.sensors.frames(next(times), studio.bodies)):
                    pass
                yield frames["eye"].depths.reshape(gaze.rows, -1), studio.true_depths(gaze)
        finally:
            renderer.close()


def test_gazebo_renders_what_the_ray_caster_casts():
    for rendered, cast in rendered_and_cast():
        near = cast < 3
        noise = 0.001 + 0.002 * cast[near] ** 2
        assert np.mean(np.abs(rendered - cast)[near] < 0.003 + 4 * noise) > 0.96
        assert np.mean((rendered == 0) == (cast > 12)) > 0.98
