"""Functions' parameters and public classes' members. In a release's tree, it prints that one's."""

import enum
import importlib
import inspect
import sys

# The modules of the classes that the release's manual shows, or that its API, a verb, a motion
# process, a mechanism or an entry point is handed. surface.txt has the settings.
WITH_PUBLIC_CLASSES = tuple(
    f"quadrille.{name}"
    for name in (
        *("api", "errors", "geometry", "stage.result", "world.scenario", "world.terrain"),
        *("messages.base", "messages.body", "messages.motion", "messages.orders"),
        *("body.model", "body.legs", "body.links", "body.kinematics", "world.frames"),
        *("motion.process", "motion.mechanism", "motion.limb_planning.problem", "rules.ruleset"),
        *("stage.gazebo.physics", "stage.gazebo.wire", "stage.transport", "live.client"),
        *("language.slots", "language.syntax", "tasks.routine", "tasks.forecast"),
    )
)


def parameters(function):
    """As they are written, with "=" for any default."""
    written = []
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and not any(name[0] == "*" for name in written):
            written.append("*")
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        written.append(stars + each.name + "=" * (each.default is not each.empty))
    return written


def takes_every_call(now, then):
    """Whether every call that fitted the parameters `then` fits those `now`, with its meaning."""

    def by_position(written):
        end = next((at for at, name in enumerate(written) if name[0] == "*"), None)
        return [name.rstrip("=") for name in written[:end]]

    in_order = by_position(now)[: len(by_position(then))] == by_position(then)
    kept = all(name in now or f"{name}=" in now for name in then if name != "*")
    return in_order and kept and all(n in then or n[0] == "*" or n[-1] == "=" for n in now)


def members(kind):
    """A class's attributes and fields, and the names that its constructors mention."""
    found = {*dir(kind)}
    for base in kind.__mro__:
        constructor = getattr(vars(base).get("__init__"), "__code__", None)
        found |= {
            *vars(base),
            *inspect.get_annotations(base),
            *getattr(constructor, "co_names", ()),
        }
    return found


def _entry(name, function):
    return f"{name}({','.join(parameters(function))})"


def _entries_of_class(name, kind):
    built = not (issubclass(kind, enum.Enum) or getattr(kind, "_is_protocol", False))
    if built and inspect.isfunction(kind.__init__):
        yield _entry(name, kind)
    source = inspect.getsource(kind)
    own = {*vars(kind), *inspect.get_annotations(kind)}
    own |= {member for member in members(kind) if f"self.{member}" in source}
    for member in sorted(member for member in own if member[0] != "_"):
        method = getattr(kind, member, None)
        is_method = f"def {member}(" in source and callable(method)
        yield _entry(f"{name}.{member}", method) if is_method else f"{name}.{member}"


def entries(module):
    shown = module.__name__ in WITH_PUBLIC_CLASSES or ".motion.processes." in module.__name__
    for name, thing in vars(module).items():
        if name[0] == "_" or getattr(thing, "__module__", "") != module.__name__:
            continue
        if inspect.isfunction(inspect.unwrap(thing)):
            yield _entry(name, thing)
        elif inspect.isclass(thing) and shown and not name.endswith("Settings"):
            yield from _entries_of_class(name, thing)


if __name__ == "__main__":
    for module_name in sys.argv[1:]:
        if found := list(entries(importlib.import_module(module_name))):
            print(module_name, *found)
