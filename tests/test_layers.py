"""Imports go downward only, as docs/architecture.md says."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import rslogic

PACKAGE = Path(rslogic.__file__).parent

LAYERS = [
    ["__main__"],
    ["cli"],
    ["report", "estimators"],
    ["evaluation"],
    ["learning"],
    ["rules", "heuristics", "discretization"],
    ["reducts", "blocks", "measures", "approximations", "description", "coverings"],
    ["encoding"],
    ["relations"],
    ["table", "logic"],
    ["tasks", "budget", "notebook"],
    ["run", "grids", "reading"],
    ["compiled", "outcome", "writing", "cluster", "limits", "escaping"],
    ["errors"],
    ["reference", "__init__"],
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def imports():
    """For each module, those of the package that it imports, also inside functions."""
    modules = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
    }

    def resolved(module, name):
        options = f"{module}.{name}", f"{module}.{name}.__init__", module, f"{module}.__init__"
        return next(each for each in options if each in modules)

    return {
        module: {
            resolved(node.module, alias.name)
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "rslogic"
            for alias in node.names
        }
        for module, path in modules.items()
    }


def test_imports_go_downward():
    edges = {(a.split(".")[1], b.split(".")[1]) for a, used in imports().items() for b in used}
    assert [(a, b) for a, b in edges if a != b and DEPTH[a] >= DEPTH[b]] == []
    assert [(a, b) for a, b in edges if (a == "reference") != (b == "reference")] == []


def test_no_modules_import_each_other():
    graph = imports()
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_the_catalogue_is_no_package():
    assert not (Path(__file__).parents[1] / "encodings" / "__init__.py").exists()
