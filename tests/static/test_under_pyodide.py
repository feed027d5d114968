"""The engine on the browser's Python, where integers have 32 bits and sines round differently."""

import importlib.util
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import CHECKOUT, missing
from oracles import REFERENCE_DATA
from static import answers, peers

from knn_app.hosts.static.later import LIBRARY
from knn_app.hosts.static.library import lay_out, unpack_runtime
from knn_app.hosts.static.programs import python_in_pyodide, run

pytestmark = pytest.mark.slow

PYTEST = ["pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments"]
# These start other processes, or are wholly about libraries that a browser lacks.
ELSEWHERE = ["test_layout.py", "test_other_libraries.py"]
CORE_TESTS = sorted({path.name for path in CHECKOUT.glob("tests/core/test_*.py")} - {*ELSEWHERE})


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """The command that runs a module of this folder, on the very files that a site is made of."""
    if not shutil.which("npm"):
        missing("npm")
    scratch = tmp_path_factory.mktemp("pyodide")
    unpack_runtime(scratch / "runtime")
    lay_out(scratch / "library")
    for name in PYTEST:
        [folder] = importlib.util.find_spec(name).submodule_search_locations
        shutil.copytree(folder, scratch / "library" / name)
    shutil.copy(importlib.util.find_spec("py").origin, scratch / "library")
    folders = {LIBRARY: scratch / "library", "/checkout/tests": CHECKOUT / "tests"}
    if REFERENCE_DATA.exists():
        folders["/shared/data"] = REFERENCE_DATA
    return lambda module: python_in_pyodide(scratch / "runtime", folders, f"static.{module}")


@pytest.mark.parametrize("file", CORE_TESTS)
def test_the_librarys_own_tests_pass(python, file, tmp_path):
    options = ["-q", "-rs", "--capture=sys", "--tb=short", "-Werror::RuntimeWarning"]
    options += ["-p", "no:cacheprovider", "-p", "no:faulthandler", "--import-mode=importlib"]
    command = [*python("peers"), *options, f"/checkout/tests/core/{file}"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with (
        Path(tmp_path, "report").open("w") as output,
        subprocess.Popen(command, stdout=output, **pipes) as node,
    ):
        peers.serve(node.stderr, node.stdin)
    print(report := Path(tmp_path, "report").read_text())
    assert node.returncode == 0
    counts = {word: int(n) for n, word in re.findall(r"(\d+) (passed|skipped)", report)}
    assert counts["passed"] > 4 * counts.get("skipped", 0)


@pytest.fixture(scope="module")
def theirs(python):
    return json.loads(run(python("answers"), "Under Pyodide"))


def test_every_data_set_has_the_same_points_but_for_the_last_digit(theirs):
    for data, (X, y) in answers.points().items():
        np.testing.assert_allclose(theirs["points"][data][0], X, rtol=0, atol=1e-15, err_msg=data)
        assert theirs["points"][data][1] == y, data


def test_every_seed_gives_the_same_question_and_solution(theirs):
    assert theirs["questions"] == answers.questions()
    assert theirs["solutions"] == answers.solutions()


def test_every_lesson_has_the_same_figures_and_answers(theirs):
    assert theirs["lessons"] == answers.lessons()
