"""The boxes that stand for a map in Gazebo."""

import numpy as np
import shapely

from quadrille.geometry import Pose2
from quadrille.stage.gazebo.solids import solids_of
from quadrille.world.scenario import Grid, Site


def walls(cells, origin):
    solids = solids_of(Site(grid=Grid(cells.astype(np.int8), 0.1, origin)), 0)
    return [solid.outline for solid in solids if solid.centre[2] > 0]


def test_walls_cover_exactly_the_blocked_cells_of_a_turned_map():
    cells, origin = np.random.default_rng(0).choice([0, 0, 100, -1], (15, 20)), Pose2(-1, 2, 0.6)
    rows, columns = np.indices(cells.shape)
    centres = origin.apply(0.1 * (np.stack((columns, rows), axis=-1) + 0.5))
    covered = shapely.contains(shapely.union_all(walls(cells, origin)), shapely.points(centres))
    assert (covered == (cells != 0)).all()


def test_a_block_of_cells_is_one_box():
    cells = np.zeros((50, 50))
    fence = len(walls(cells, Pose2(0, 0)))
    cells[10:, 5:30] = 100
    assert len(walls(cells, Pose2(0, 0))) == fence + 1
