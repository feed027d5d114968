"""The manual's recipe for a new page, followed word for word in a copy of the package."""

import os
import re
import shutil
import subprocess
import sys

from driver import CHECKOUT

CHECK = """
from frames import FrameMaker, assert_valid, buttons, send, workspace_of
for lang in ("en", "zh"):
    workspace = workspace_of(page="curve", data="iris", lang=lang)
    [tab] = [e for e in buttons(FrameMaker().make(workspace)["html"]) if e.get("value") == "sizes"]
    workspace = workspace_of(page=tab["value"], data="iris", lang=lang)
    for panel in ("share", "code"):
        send(workspace, {"op": "panel", "name": panel})
        assert_valid(frame := FrameMaker().make(workspace))
    send(workspace, {"op": "download", "kind": "svg", "figure": "sizes"})
    assert FrameMaker().make(workspace)["download"]["name"] == "knn-sizes.svg"
    print(frame["data"][0]["y"], frame["address"])
"""


def test_the_recipe_adds_a_page(tmp_path):
    shutil.copytree(CHECKOUT / "knn_app", tmp_path / "knn_app")
    recipe = (CHECKOUT / "docs/architecture.md").read_text("utf-8").split("## Adding a page")[1]
    steps = re.findall(r"`(knn_app/\S+)`[^`]*(?:`PAGES`[^`]*)?```\w+\n(.*?)```", recipe, re.S)
    assert len(steps) >= 4
    for name, code in steps:
        path = tmp_path / name
        if path.exists():  # the table of pages
            code = path.read_text("utf-8").replace(
                '    "build": Page', f'    {code}    "build": Page'
            )
        path.write_text(code, "utf-8")
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [tmp_path, CHECKOUT / "tests"]))}
    printed = subprocess.check_output(
        [sys.executable, "-c", CHECK], cwd=tmp_path, env=env, text=True
    )
    assert printed.count("[50, 50, 50] page=sizes&data=iris") == 2
