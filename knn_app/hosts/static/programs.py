"""The other programs that a build runs, each with its user's own settings."""

import importlib.util
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

type Command = Sequence[str | Path]

_OLDEST_NODE = 26
_INSTALL_NODE = f"Install Node.js {_OLDEST_NODE} or later, with npm, from https://nodejs.org/."


class BuildError(Exception):
    """Its text names the cause, and what to do."""


def pip() -> Command:
    if not importlib.util.find_spec("pip"):
        raise BuildError(f"The build needs pip. Install it with: {sys.executable} -m ensurepip")
    return [sys.executable, "-m", "pip"]


def npm() -> Command:
    return [_from_node("npm")]


def node() -> Command:
    program = _from_node("node")
    version = run([program, "--version"], "Node.js does not start").strip()
    if int(version.removeprefix("v").partition(".")[0]) < _OLDEST_NODE:
        raise BuildError(f"Node.js {version} is too old for the build. {_INSTALL_NODE}")
    return [program]


def python_in_pyodide(runtime: Path, folders: dict[str, Path], module: str) -> Command:
    """As `python -m module`. Python finds each folder under its name, and imports from it."""
    mounts = [f"{name}={folder}" for name, folder in folders.items()]
    return [*node(), Path(__file__).with_name("under_node.mjs"), runtime, *mounts, "--", module]


def _from_node(name: str) -> str:
    if not (program := shutil.which(name)):
        raise BuildError(f"The build needs {name}, which is not on the PATH. {_INSTALL_NODE}")
    return program


def run(command: Command, failure: str) -> str:
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        last_lines = (done.stderr or done.stdout).strip().splitlines()[-12:]
        raise BuildError("\n    ".join([f"{failure}:", *last_lines]))
    return done.stdout
