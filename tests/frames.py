"""Make a page's frame without a browser, and read it."""

import base64
import io
import json
import re
from html import unescape

import numpy as np
import plotly.graph_objects as go
from PIL import Image

from knn_app.pages import frame_maker as frames
from knn_app.scene.datasets import Points
from knn_app.session.edits import parse_edit
from knn_app.session.resuming import take_snapshot
from knn_app.session.workspace import Workspace

AWKWARD = [
    ([(0, 0)], [0]),
    ([(0, 0), (1, 1)], [3, 3]),
    ([(0, 0), (1, 1)], [0, 9]),
    ([(1, 1)] * 5, [0, 1, 0, 1, 2]),
    ([(x, 0) for x in range(7)], [0] * 6 + [1]),
]


def send(workspace, edit):
    """An edit as the browser writes it."""
    workspace.apply(parse_edit(json.loads(json.dumps(edit))))


def refreshed(workspace):
    """The workspace that a new server makes from what the tab has stored."""
    again = Workspace({}, lessons=workspace.lessons)
    snapshot = take_snapshot(workspace).to_parts()
    send(again, {"op": "resume", "locale": workspace.usual_lang, "snapshot": snapshot})
    return again


def buttons(html):
    """What each control with an edit of its own sends."""
    return [json.loads(unescape(edit)) for edit in re.findall("data-edit='(.*?)'", html)]


def workspace_of(X=None, y=None, density=1, **link):
    workspace = Workspace({name: str(value) for name, value in link.items()})
    if X is not None:
        workspace.scene = workspace.scene.with_points(Points(np.array(X, float), np.array(y)))
    size = {"width": 358, "height": 246, "density": density}
    for name in re.findall('data-figure="(.*?)"', frames.FrameMaker().make(workspace)["html"]):
        send(workspace, {"op": "screen", "figure": name} | size)
    send(workspace, {"op": "fit"})
    return workspace


class FrameMaker(frames.FrameMaker):
    """The main figure's parts are also under plain names, such as "layout"."""

    def make(self, workspace, *report):
        parts = super().make(workspace, *report)
        main = re.search('data-figure="([^"]*)"[^>]*data-knn-canvas', parts["html"])
        return parts | (figure(parts, main[1]) if main else {})


def figure(parts, name):
    return {
        key.partition(".")[2]: part for key, part in parts.items() if key.startswith(name + ".")
    }


def frame_of(*points, **link):
    return FrameMaker().make(workspace_of(*points, **link))


def text(frame, name):
    html = re.search(f'class="knn-{name}"[^>]*>(.*?)</p>', frame["html"])[1]
    return unescape(re.sub("<.*?>", "", html))


def lines(frame, name):
    """The polylines of the shapes with this name."""
    paths = "".join(shape["path"] for shape in frame["layout"]["shapes"] if shape["name"] == name)
    return [
        np.array([corner.split(",") for corner in line.rstrip("Z").split("L")], dtype=float)
        for line in paths.split("M")[1:]
    ]


def picture(frame):
    """The regions' image, and the place in the plane of each of its pixels."""
    [spec] = frame["images"]
    image = Image.open(io.BytesIO(base64.b64decode(spec["source"].split(",")[1])))
    xs = spec["x"] + (np.arange(image.width) + 0.5) * spec["sizex"] / image.width
    ys = spec["y"] - (np.arange(image.height) + 0.5) * spec["sizey"] / image.height
    return image, np.stack(np.meshgrid(xs, ys), axis=-1)


def assert_valid(frame):
    json.dumps(frame, allow_nan=False)
    for name in re.findall('data-figure="(.*?)"', frame["html"]):
        go.Figure(figure(frame, name)["data"], figure(frame, name)["layout"])


def upload(workspace, content, op="open"):
    content = content.encode() if isinstance(content, str) else content
    send(workspace, {"op": op, "name": "mine.csv", "content": base64.b64encode(content).decode()})


def download(workspace, kind):
    send(workspace, {"op": "download", "kind": kind})
    return base64.b64decode(FrameMaker().make(workspace)["download"]["content"])
