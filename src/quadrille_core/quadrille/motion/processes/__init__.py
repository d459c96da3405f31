"""The built-in motion processes."""

from quadrille.motion.process import MotionProcess
from quadrille.motion.processes.bend import Bend
from quadrille.motion.processes.fall import Fall
from quadrille.motion.processes.flex import Flex
from quadrille.motion.processes.grasp import Grasp
from quadrille.motion.processes.hop import Hop
from quadrille.motion.processes.jump import Jump
from quadrille.motion.processes.lean import Lean
from quadrille.motion.processes.pivot import Pivot
from quadrille.motion.processes.pull import Pull
from quadrille.motion.processes.push import Push
from quadrille.motion.processes.release import Release
from quadrille.motion.processes.rise import Rise
from quadrille.motion.processes.shine import Shine
from quadrille.motion.processes.swing import Swing
from quadrille.motion.processes.turn import Turn

PROCESSES: tuple[type[MotionProcess], ...] = (Bend, Fall, Flex, Grasp, Hop, Jump, Lean, Pivot)
PROCESSES += (Pull, Push, Release, Rise, Shine, Swing, Turn)
