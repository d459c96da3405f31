"""Compiles the inner loops that every run needs, while the rest of the set-up is being built."""

from quadrille.bench.trial import make_scenario
from quadrille.body.model import load_model
from quadrille.messages.body import Level
from quadrille.motion.dynamic.warm_up import warm_up as warm_up_dynamics
from quadrille.perception.warm_up import warm_up as warm_up_perception
from quadrille.stage.options import RunOptions
from quadrille.stage.run import Run

print("routes, traffic and the simulated sensors", flush=True)
robots = [{"name": "ada", "at": [1, 1]}, {"name": "bo", "at": [3, 1]}]
scenario = make_scenario({"floor": [4, 3], "robots": robots})
with Run(scenario, RunOptions(None, "local", 0, Level.KEYFRAME)) as run:
    run.step_to(1.0)
print("perception", flush=True)
warm_up_perception(load_model("default"))
print("the walking controller", flush=True)
warm_up_dynamics(load_model("default"))
