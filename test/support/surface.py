"""The public surface of a checkout, as lines. Run in a release's own tree, it prints that one's."""

import ast
import importlib
import inspect
import re
import sys
import tomllib
from pathlib import Path

import typer
from ruamel.yaml import YAML


def commands():
    from quadrille.cli.main import make_app

    for name, command in typer.main.get_command(make_app()).commands.items():
        yield f"command {name}"
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        yield from (f"command {name} argument {i} {each.name}" for i, each in enumerate(arguments))
        options = (each for each in command.params if each not in arguments)
        yield from (f"command {name} {flag}" for each in options for flag in each.opts)


def launch_arguments(root):
    for path in (*root.glob("launch/*.py"), *root.glob("src/*/*/launching.py")):
        text = path.read_text(encoding="utf-8")
        names = re.findall(r'DeclareLaunchArgument\(\s*"(\w+)"|^    "(\w+)": \(', text, re.M)
        yield from (f"launch {path.name} {one or other}" for one, other in names)


def ros_interfaces(root):
    for path in root.glob("src/quadrille_msgs/*/*.*"):
        if path.suffix in (".msg", ".srv", ".action"):
            for index, part in enumerate(re.split(r"(?m)^---", path.read_text(encoding="utf-8"))):
                fields = (" ".join(line.split("#")[0].split()) for line in part.splitlines())
                yield from (f"field {path.name} {index} {field}" for field in fields if field)
    tree = ast.parse((root / "src/quadrille_ros/quadrille_ros/topics.py").read_text("utf-8"))
    for node in ast.walk(tree):
        named = isinstance(node, ast.Assign | ast.Return)
        if named and isinstance(node.value, ast.Constant | ast.JoinedStr):
            yield f"topic {ast.unparse(node.value)}"


def settings_keys(root):
    def keys(prefix, value):
        if not isinstance(value, dict):
            return [prefix]
        return [key for name in value for key in keys(f"{prefix}.{name}", value[name])]

    for path in set(root.glob("config/*.yaml")) - {root / "config" / "demo.yaml"}:
        yield from keys(f"setting {path.stem}", YAML(typ="safe").load(path))


def entry_points(root):
    scripts = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
    yield from (f"entry {name}" for name in scripts)
    for path in root.glob("src/*/setup.py"):
        names = re.findall(r'"([\w-]+) = [\w.]+:\w+"', path.read_text(encoding="utf-8"))
        yield from (f"entry {path.parent.name} {name}" for name in names)


def api():
    module = importlib.import_module("quadrille.api")
    for name in module.__all__:
        thing = getattr(module, name)
        yield f"api {name}"
        members = vars(thing) if inspect.isclass(thing) else {}
        for member in {*members, *getattr(thing, "__dataclass_fields__", ())}:
            yield from [f"api {name}.{member}"] * (member[0] != "_")
        for label, each in {"": thing, **members}.items():
            if inspect.isfunction(each) and not label.startswith("_"):
                for index, given in enumerate(inspect.signature(each).parameters.values()):
                    place = "keyword" if given.kind is given.KEYWORD_ONLY else index
                    yield f"api {name}.{label}({place} {given.name})"


def manual_imports(root):
    for page in (root / "README.md", *root.glob("docs/*.md")):
        yield from re.findall(r"(?m)^from quadrille\S* import .*", page.read_text(encoding="utf-8"))


def surface(root):
    files = (launch_arguments, ros_interfaces, settings_keys, entry_points)
    return {*commands(), *api(), *(line for part in files for line in part(root))}


if __name__ == "__main__":
    tree = Path(sys.argv[1])
    print("\n".join(sorted({*surface(tree), *manual_imports(tree)})))
