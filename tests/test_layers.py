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
    ["experiments"],
    ["selection"],
    ["learning"],
    ["rules", "heuristics"],
    ["cuts"],
    ["reducts", "blocks", "measures", "approximations", "description", "coverings"],
    ["criteria"],
    ["relations"],
    ["table", "logic"],
    ["output"],
    ["runtime", "files"],
    ["compiled"],
    ["arrays", "errors"],
    ["__init__"],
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

    def named(path):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((node.module, alias.name) for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from ((alias.name, "__init__") for alias in node.names)

    return {
        module: {resolved(*each) for each in named(path) if each[0].split(".")[0] == "rslogic"}
        for module, path in modules.items()
    }


def test_imports_go_downward():
    edges = {(a.split(".")[1], b.split(".")[1]) for a, used in imports().items() for b in used}
    assert [(a, b) for a, b in edges if a != b and DEPTH[a] >= DEPTH[b]] == []


def test_no_modules_import_each_other():
    graph = imports()
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_the_catalogue_is_no_package():
    assert not (Path(__file__).parents[1] / "encodings" / "__init__.py").exists()
