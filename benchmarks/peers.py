"""Starts the usual demo."""

import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driver import free_port, serving


@contextlib.contextmanager
def usual_demo():
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", Path(__file__).with_name("usual_demo.py")]
    command += [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    command += ["--browser.gatherUsageStats=false", "--logger.hideWelcomeMessage=true"]
    with (
        tempfile.TemporaryDirectory() as elsewhere,  # so that it does not read our settings
        serving(command, port, cwd=elsewhere, stdout=subprocess.DEVNULL) as address,
    ):
        yield address
