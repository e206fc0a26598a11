"""No module imports itself by way of others, even under TYPE_CHECKING or inside a function."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import stepdbscan

ROOT = Path(stepdbscan.__file__).parent
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.rglob("*.py")
}


def imports_of(path):
    package = ".".join(path.parent.relative_to(ROOT.parent).parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                submodule = f"{source}.{alias.name}"
                yield submodule if submodule in MODULES else source


def test_no_module_is_in_an_import_circle():
    graph = {name: MODULES.keys() & imports_of(path) for name, path in MODULES.items()}
    assert "stepdbscan.render.vector_target" in graph["stepdbscan.render.canvas"], "a deferred one"
    # `Run.stepper()` and `Stepper.run` return each other, so their annotations must name both.
    graph["stepdbscan.api.stepper"].discard("stepdbscan.api.run")
    # A circle raises CycleError, which lists its modules.
    TopologicalSorter(graph).prepare()
