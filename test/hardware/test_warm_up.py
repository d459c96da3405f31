"""A real robot has loaded all that it needs before it can be armed."""

import ast
import subprocess
import sys
from pathlib import Path

from numba.core.dispatcher import Dispatcher

from quadrille.agent.agent import Agent
from quadrille.catalogue import KINDS
from quadrille.component import RobotContext
from quadrille.onboard.drives import JointDrive
from quadrille.onboard.interlock import Interlock
from quadrille.onboard.kinds import SensorKind
from quadrille.onboard.robot_context import read_robot
from quadrille.onboard.warm_up import read_ahead, warm_up_locomotion, warm_up_reasoner
from support.rig import Base, Rig

SCENARIO = """
floor: [8, 6]
zones: {lane: {size: [2, 2], at: [5, 3, 0], one_way: true}}
robots: [{name: ada, at: [2, 3, 0], model: go2}]
"""
FOR_DEPTH_CAMERAS = {"_back_project", "_sensor_pose", "_fill"}  # which only a stage has


def modules():
    names = [name for name in sys.modules if name.startswith("quadrille.")]
    return [sys.modules[name] for name in names if name.split(".")[1] not in ("stage", "report")]


def kernels_never_run():
    """The compiled functions that plain Python calls, and that this process has yet to load."""
    for module in modules():
        for function in ast.walk(ast.parse(Path(module.__file__).read_text())):
            if isinstance(function, ast.FunctionDef):
                if isinstance(vars(module).get(function.name), Dispatcher):
                    continue
                for word in (n.id for n in ast.walk(function) if isinstance(n, ast.Name)):
                    kernel = vars(module).get(word)
                    if isinstance(kernel, Dispatcher) and not kernel.signatures:
                        yield kernel.__name__


def start_up(scenario):
    context = RobotContext.of(*read_robot(scenario, "ada"), None)
    read_ahead(context, KINDS)
    warm_up_reasoner(agent := Agent(context))
    warm_up_locomotion(context, SensorKind.CLOUD)
    JointDrive(context, Interlock(stopped=False))
    return agent


def versions():
    """Each loaded kernel with each list of types that it has been loaded for."""
    found = (value for module in modules() for value in vars(module).values())
    return {(k.__name__, s) for k in found if isinstance(k, Dispatcher) for s in k.signatures}


def check(folder):
    (scenario := folder / "plant.yaml").write_text(SCENARIO)
    planner, opened = start_up(scenario).planner, []
    assert set(kernels_never_run()) == FOR_DEPTH_CAMERAS, set(kernels_never_run())
    sys.addaudithook(lambda event, details: event == "open" and opened.append(details[0]))
    planner.preview("go to (6, 1), then sit")
    assert not opened, opened
    loaded, rig = versions(), Rig(folder, Base()).arm()
    assert rig.outcome(rig.order("go to (6, 1), then back up 0.5 m")).status == "done"
    assert versions() == loaded, versions() - loaded


def test_nothing_is_left_to_compile_and_the_first_order_reads_no_file(tmp_path):
    """In a process of its own, where no other test has loaded anything."""
    command = [sys.executable, "-m", "hardware.test_warm_up", tmp_path]
    result = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert result.returncode == 0, f"onboard/warm_up.py must load this too: {result.stderr}"


if __name__ == "__main__":
    check(Path(sys.argv[1]))
