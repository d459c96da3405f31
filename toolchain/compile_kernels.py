"""Compiles the inner loops that every run needs, while the rest of the set-up is being built."""

from quadrille.agent.traffic.warm_up import warm_up as warm_up_traffic
from quadrille.body.model import load_model
from quadrille.motion.dynamic.warm_up import warm_up as warm_up_dynamics
from quadrille.perception.warm_up import warm_up as warm_up_perception

print("routes and traffic", flush=True)
warm_up_traffic()
print("perception", flush=True)
warm_up_perception(load_model("default"))
print("the walking controller", flush=True)
warm_up_dynamics(load_model("default"))
