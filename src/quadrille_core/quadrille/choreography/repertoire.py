"""What choreography adds to the executor: see quadrille.tasks.registry."""

from __future__ import annotations

from quadrille.choreography.group_orders import Flock, read_group_order
from quadrille.choreography.groups import Flocking
from quadrille.choreography.joining import InvitationHandler, Join, Joining, read_joining
from quadrille.choreography.scripts import Perform, Performing, plan_script, read_script
from quadrille.choreography.speech import Say, Speaking, say
from quadrille.choreography.style import CurrentStyle, StyleManager, read_mood
from quadrille.messages.travel import TrajectoryCommand

__all__ = ["COMPONENTS", "HOOKS", "ROUTINES", "VERBS", "WATCHED", "plan_script"]

VERBS = {"say": say}
ROUTINES = {Perform: Performing, Flock: Flocking, Join: Joining, Say: Speaking}
WATCHED = (TrajectoryCommand, CurrentStyle)
HOOKS = (read_joining, read_script, read_group_order, read_mood)
COMPONENTS = (InvitationHandler, StyleManager)
