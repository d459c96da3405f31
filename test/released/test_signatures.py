"""The first release's functions take their arguments, and its public classes have their members."""

import importlib
from pathlib import Path

import numpy as np
import pytest

from support.signatures import members, parameters, takes_every_call


def rows(file):
    lines = Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


DELETED = {(row[0], name[1:]) for row in rows("names.txt") for name in row if name[0] == "-"}
# Those that do not take every call that they took then. The list may only get shorter.
CHANGED = {
    "quadrille.agent.traffic.barriers.gather_barriers",
    "quadrille.agent.traffic.lookout.matches",
    "quadrille.messages.body.Estimate",
    "quadrille.stage.transport.Transport.start",
}


def is_kept(module, entry):
    path, called, then = entry.removesuffix(")").partition("(")
    name, _, member = path.partition(".")
    thing = getattr(module, name)
    if member and member not in members(thing):
        return False
    if not called:
        return True
    thing = getattr(thing, member) if member else thing
    renamed = getattr(thing, "renamed_parameters", {})
    written = [(each.rstrip("="), "=" * each.endswith("=")) for each in then.split(",") if each]
    return takes_every_call(parameters(thing), [renamed.get(n, n) + mark for n, mark in written])


@pytest.mark.filterwarnings("ignore:quadrille.* is now:DeprecationWarning")
@pytest.mark.parametrize("package", ["quadrille", "quadrille_ros", "quadrille_go2"])
def test_released_calls_and_members_remain(package):
    pytest.importorskip(package)
    changed = {
        f"{module}.{entry.partition('(')[0]}"
        for module, *entries in rows("signatures.txt")
        for entry in entries
        if module.split(".")[0] == package and (module, entry.partition("(")[0]) not in DELETED
        if not is_kept(importlib.import_module(module), entry)
    }
    assert changed == {name for name in CHANGED if name.split(".")[0] == package}


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        ("a b= * c=", True),
        ("a= b= d= c=", True),
        ("a b=", False),
        ("x b= * c=", False),
        ("a d= b= * c=", False),
        ("a b * c=", False),
        ("a * b= c=", False),
        ("a b= * c= d", False),
    ],
)
def test_a_parameter_may_be_added_at_the_end_or_made_optional_and_no_more(now, fits):
    assert takes_every_call(now.split(), ["a", "b=", "*", "c="]) is fits


def test_an_old_keyword_works_and_warns_at_the_caller_s_line():
    with pytest.warns(DeprecationWarning, match="transform_points is now"):
        from quadrille.body.solids import transform_points
    shift = np.eye(4)
    shift[0, 3] = 2
    with pytest.warns(DeprecationWarning, match="a_from_b is now parent_from_child") as caught:
        assert transform_points(a_from_b=shift, points=np.ones(3)).tolist() == [3, 1, 1]
    assert caught[0].filename == __file__


def test_an_old_keyword_works_in_a_module_that_has_not_moved():
    from quadrille.tasks.handling.context import ManipulationContext
    from quadrille.tasks.handling.working import legs_for
    from support.orders import workshop

    context = ManipulationContext(workshop().robots[0], workshop().site, boot=0)
    with pytest.warns(DeprecationWarning, match="hands is now context"):
        assert legs_for(hands=context, limb="FR") == (1,)
