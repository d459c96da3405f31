"""What the contributor's guide promises of the source."""

import ast

import grimp
import numpy as np
from scipy.sparse.csgraph import connected_components

from support.runs import ROOT


def test_no_modules_import_each_other_in_a_circle():
    """Imports within functions and those for type checking count too."""
    graph = grimp.build_graph("quadrille", "quadrille_ros", "quadrille_go2", cache_dir=None)
    modules = np.array(sorted(graph.modules))
    imports = [np.isin(modules, list(graph.find_modules_directly_imported_by(m))) for m in modules]
    _, circle = connected_components(np.array(imports), connection="strong")
    assert list(modules[np.bincount(circle)[circle] > 1]) == []


def test_every_public_class_says_what_it_is():
    bare = [
        f"{path.relative_to(ROOT)}:{node.name}"
        for path in sorted(ROOT.glob("src/*/quadrille*/**/*.py"))
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef) and node.name[0] != "_" and not ast.get_docstring(node)
    ]
    assert bare == []
