"""The plugin of scripts, groups, style and speech."""

from __future__ import annotations

from quadrille.choreography.group_orders import Flock, read_group_order
from quadrille.choreography.groups import Flocking
from quadrille.choreography.joining import InvitationHandler, Join, Joining, read_joining
from quadrille.choreography.scripts import Perform, Performing, plan_script, read_script
from quadrille.choreography.speech import Say, Speaking, say
from quadrille.choreography.style import CurrentStyle, StyleManager, read_mood
from quadrille.messages.travel import TrajectoryCommand
from quadrille.registry import Plugin

PLUGIN = Plugin(
    verbs={"say": say},
    routines={Perform: Performing, Flock: Flocking, Join: Joining, Say: Speaking},
    watched=(TrajectoryCommand, CurrentStyle),
    readers=(read_joining, read_script, read_group_order, read_mood),
    plan_script=plan_script,
    components=(InvitationHandler, StyleManager),
)
