import numpy as np
import pytest

from quadrille.world.frames import FrameForest
from support.frames_contract import FramesContract, matrix_by_scipy, random_transform


class TestFrameForest(FramesContract):
    @pytest.fixture
    def frames(self):
        return FrameForest()


def test_the_matrix_of_a_transform_agrees_with_scipy():
    transform = random_transform(np.random.default_rng(0))
    np.testing.assert_allclose(transform.matrix, matrix_by_scipy(transform), atol=1e-12)
