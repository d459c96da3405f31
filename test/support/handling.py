"""Runs orders among objects, and follows the stage's truth frame by frame."""

from collections import defaultdict

import numpy as np

from quadrille.messages.body import Level
from quadrille.stage.objects.handler import Handler
from support.runs import open_run, order, robot, write_scenario


def thing(name, kind, size, **more):
    return {"name": name, "kind": kind, "size": size, **more}


def block(name="block", **more):
    return thing(name, "block", [0.05, 0.05, 0.05], mass=0.1, **more)


TOOLBOX = thing("toolbox", "box", [0.4, 0.3, 0.1], at=[3, 3.5])
WRENCH = thing("wrench", "tool", [0.14, 0.03, 0.03], mass=0.2, inside="toolbox")
BENCH = thing("bench", "table", [0.6, 0.4, 0.2], at=[4.6, 3.5])


class Story:
    """`things[name]` and `feet[robot]` have an entry for each frame."""

    def __init__(self, scenario, level=Level.KINEMATIC, out=None, each_frame=None, **options):
        from quadrille.body.model import load_model

        self.things, self.feet, self.trunks = (defaultdict(list) for _ in range(3))
        with open_run(scenario, out, level=level, **options) as run:
            while not run.finished:
                run.step_to(run.time + 0.04)
                if each_frame:
                    each_frame(run)
                for name, found in run.stage.objects.things.items():
                    self.things[name].append(found)
                for name, body in run.stage.bodies.items():
                    handler = Handler(name, load_model(run.stage.robots[name].model), body)
                    self.feet[name].append(handler.feet)
                    self.trunks[name].append(body.truth)
            self.orders = list(run.operator.orders.values())

    @property
    def outcomes(self):
        return [(entry.status.value, entry.reason) for entry in self.orders]

    def assert_done(self):
        assert {status for status, _ in self.outcomes} == {"done"}, self.outcomes

    def last(self, name):
        return self.things[name][-1]

    def carriers(self, name):
        """Who had it, in turn."""
        names = [found.carrier for found in self.things[name] if found.carrier]
        return [name for index, name in enumerate(names) if names[index - 1 : index] != [name]]

    def foot_gap(self, robot_name, name, frame):
        """From the nearer front foot's centre to the thing."""
        found, feet = self.things[name][frame], self.feet[robot_name][frame][:2]
        return min(np.linalg.norm(found.nearest(foot) - foot) for foot in feet)


def story(folder, objects, *texts, robots=None, each_frame=None, **keys):
    orders = [order("ada", text) if isinstance(text, str) else text for text in texts]
    keys = {"time_limit": 240, "objects": objects, **keys}
    scenario = write_scenario(folder, robots or [robot("ada", 1.8, 3)], orders, **keys)
    return Story(scenario, each_frame=each_frame)
