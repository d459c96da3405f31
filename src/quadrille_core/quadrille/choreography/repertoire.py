"""What choreography adds to the executor: see quadrille.tasks.repertoire."""

from __future__ import annotations

from quadrille.choreography.group_orders import Flock, read_group_order
from quadrille.choreography.groups import Flocking
from quadrille.choreography.joining import Join, Joining, Recruit, read_joining
from quadrille.choreography.scripts import Perform, Performing, plan_script, read_script
from quadrille.choreography.speech import Say, Speaking, say
from quadrille.choreography.style import Demeanour, Temperament, read_mood
from quadrille.messages.travel import Course

__all__ = ["FACULTIES", "HOOKS", "ROUTINES", "VERBS", "WATCHED", "plan_script"]

VERBS = {"say": say}
ROUTINES = {Perform: Performing, Flock: Flocking, Join: Joining, Say: Speaking}
WATCHED = (Course, Demeanour)
HOOKS = (read_joining, read_script, read_group_order, read_mood)
FACULTIES = (Recruit, Temperament)
