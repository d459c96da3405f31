import numpy as np

from quadrille.messages.sensing import Gaze
from quadrille.stage.depth.rendering import resampled


def test_a_slanting_edge_leaves_no_points_in_mid_air():
    rows, columns = np.indices((196, 448))
    image = np.where(rows > 0.7 * columns, 0.1, 3.0)
    assert set(resampled(image, Gaze(0.0, 0.0, 112, 64)).round(3).ravel()) == {0.1, 3.0}
