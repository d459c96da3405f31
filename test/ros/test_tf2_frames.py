import pytest

pytest.importorskip("tf2_ros")

from quadrille_ros.frames import Tf2Frames
from support.frames_contract import FramesContract


class TestTf2Frames(FramesContract):
    @pytest.fixture
    def frames(self):
        return Tf2Frames()
