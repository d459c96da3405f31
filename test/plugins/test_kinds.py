"""Each thing that a plugin can add, and what becomes of a plugin that is wrong."""

import json
import os
import textwrap

import pytest

from quadrille.errors import InputError
from quadrille.plugins import Plugin
from quadrille.registry import Registry
from support.runs import Records, order, quadrille, robot, write_scenario

HEAD = "from dataclasses import dataclass\nfrom quadrille.plugins import *\n"


def install(folder, **sources):
    """Lays each out as pip would, and returns the environment in which they are found."""
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(HEAD + textwrap.dedent(source), encoding="utf-8")
        (info := folder / f"{name}-1.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n", encoding="utf-8")
        entry = f"[quadrille.plugins]\n{name} = {name}:PLUGIN\n"
        (info / "entry_points.txt").write_text(entry, encoding="utf-8")
    return {"PYTHONPATH": os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])}


def run(folder, env, orders, **spec):
    scenario = write_scenario(folder, [robot("ada", 1, 3, **spec)], orders)
    ran = quadrille("run", scenario, "--out", folder / "out", "--transport", "local", env=env)
    return ran, Records(scenario, folder / "out")


def test_a_component_and_a_mechanism_are_used(tmp_path):
    source = """
        from dataclasses import replace
        from quadrille.motion.kinematic import KinematicMechanism

        class Odometer(Component):
            def __init__(self, context):
                self.name, self.told = context.robot.name, False

            def handlers(self):
                return {Estimate: self.note}

            def note(self, now, estimate):
                if estimate.map_from_trunk.x > 2 and not self.told:
                    self.told = True
                    yield Decision(now, self.name, "odometer", "a metre", "note it")

        class Stooping(KinematicMechanism):
            def act(self, intent, period):
                return super().act(replace(intent, trunk=Offset(z=-0.06)), period)

        PLUGIN = Plugin(
            components=[Odometer], mechanisms={"stoop": MechanismType(Level.KINEMATIC, Stooping)}
        )
    """
    env, orders = install(tmp_path, extras=source), [order("ada", "go to (3, 3)")]
    _, usual = run(tmp_path / "usual", env, orders, level="kinematic")
    ran, stooping = run(tmp_path / "stoop", env, orders, level="kinematic", mechanism="stoop")
    assert ran.returncode == 0, ran.stderr
    assert [d["action"] for d in stooping.decisions if d["ruleset"] == "odometer"] == ["note it"]
    assert stooping.tracks["ada"].z[-1] < usual.tracks["ada"].z[-1] - 0.04
    ran, _ = run(tmp_path / "misspelt", env, orders, mechanism="stop")
    assert ran.returncode == 2
    assert 'Did you mean "stoop"?' in ran.stderr


def test_a_body_is_offered_to_the_commands(tmp_path):
    source = """
        def stand_in(scenario, robot, options, folder):
            (folder / "played.json").write_text(f'["{robot.name}", {options.vendor_domain}]')

        PLUGIN = Plugin(bodies={"cart": BodyType(stand_in=stand_in)})
    """
    env, scenario = install(tmp_path, carts=source), write_scenario(tmp_path, [robot("ada", 1, 3)])
    flags = ("--vendor-domain", 9, "--floor", tmp_path)
    played = quadrille("stand-in", scenario, "ada", "--body", "cart", *flags, env=env)
    assert played.returncode == 0, played.stderr
    assert json.loads((tmp_path / "played.json").read_text(encoding="utf-8")) == ["ada", 9]
    refused = quadrille("stand-in", scenario, "ada", "--body", "kart", env=env)
    assert 'Did you mean "cart"?' in refused.stderr


def test_plugins_that_fail_are_named_and_the_stop_still_works(tmp_path):
    env = install(
        tmp_path,
        absent="import no_such_package",
        quitter="raise SystemExit(3)",
        greedy="PLUGIN = Plugin(verbs={'go': lambda slots, state: ()})",
        unmade="PLUGIN = Plugin(components=[lambda context: 1 / 0])",
    )
    orders = [order("ada", "go to (9, 3)"), order("ada", "stop", time=2)]
    ran, records = run(tmp_path, env, orders)
    for name in ("absent", "quitter", "greedy", "unmade"):
        assert f'the plugin "{name}" failed to load' in ran.stderr
    assert records.statuses == ["cancelled", "done"]
    assert 1.1 < records.position("ada")[0] < 3.5


@pytest.mark.parametrize("where", ["plan", "start", "tick", "cancel"])
def test_an_exception_fails_the_order_and_says_why(tmp_path, where):
    source = f"""
        @dataclass(frozen=True)
        class Fizz(PlanStep):
            pass

        def fail(where):
            if where == "{where}" or (where, "{where}") == ("tick", "cancel"):
                raise KeyError("no valve")
            return ()

        def plan(slots, state):
            if state.pose.x > 1.5:  # so only once it is running
                fail("plan")
            yield Fizz()

        class Fizzing(Routine):
            def start(self, now): return fail("start")
            def tick(self, now): return fail("tick")
            def cancel(self): return fail("cancel")

        PLUGIN = Plugin(verbs={{"fizz": plan}}, routines={{Fizz: Fizzing}})
    """
    orders = [order("ada", text) for text in ("go to (2, 3)", "fizz", "go to (3, 3)")]
    ran, records = run(tmp_path, install(tmp_path, fizz=source), orders)
    assert records.statuses == ["done", "failed", "done"], records.orders
    assert "KeyError: 'no valve'" in records.orders[1]["reason"]
    assert "fizz.py" in ran.stderr


def test_a_plugin_that_clashes_adds_nothing():
    registry = Registry()
    with pytest.raises(InputError, match='"walk" already means'):
        registry.add("mine", Plugin(verbs={"amble": print}, words={"amble": ["walk"]}))
    assert not registry.verbs
