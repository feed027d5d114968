"""What the library imports, and what importing it does."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import knn_core

ROOT = Path(knn_core.__file__).parent
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.rglob("*.py")
}


def imports(module):
    """Those inside functions and under TYPE_CHECKING too."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            found |= {name if name in MODULES else node.module for name in names}
    return found


def outside_the_standard_library(modules):
    names = {name for module in modules for name in imports(module)}
    return {name for name in names if name.split(".")[0] not in sys.stdlib_module_names}


def printed_by(program):
    return subprocess.check_output([sys.executable, "-c", program], text=True).split()


def test_the_core_imports_only_numpy_and_the_standard_library():
    assert "knn_core.regions.certify" in MODULES
    packages = {name.split(".")[0] for name in outside_the_standard_library(MODULES)}
    assert packages == {"numpy", "knn_core"}


def test_the_textbook_is_plain_python_and_short():
    chapter = [name for name in MODULES if name.startswith("knn_core.textbook.")]
    assert outside_the_standard_library(chapter) < set(chapter)
    assert 100 < sum(MODULES[name].read_text("utf-8").count("\n") for name in chapter) <= 210


def test_no_modules_import_each_other_in_a_ring():
    graph = {module: imports(module) & set(MODULES) for module in MODULES}
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(MODULES)


def test_importing_allocates_no_large_array_and_using_it_loads_no_other_package():
    # Freeing a large array changes the C allocator's thresholds for the whole process.
    largest, *packages = printed_by("""
import sys, tracemalloc, numpy
before = set(sys.modules)
tracemalloc.start()
import knn_core
kept, peak = tracemalloc.get_traced_memory()
tracemalloc.stop()
model = knn_core.KNNClassifier(1)
try:
    model.predict([[0]])
except ValueError:
    model.fit([[0], [1]], [0, 1]).score([[0]], [0])
print(peak - kept, *{name.split(".")[0] for name in set(sys.modules) - before})
""")
    assert int(largest) < 2e6
    assert set(packages) - sys.stdlib_module_names <= {"numpy", "knn_core"}
