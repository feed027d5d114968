"""Starts the installed command and uses each of its dependencies once, with no test tools at hand.

.ci/run runs this with the oldest versions that pyproject.toml admits.
"""

import base64
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import openpyxl
from websockets.sync.client import connect

from knn_app.hosts.assets import assets, folder
from knn_app.plots import plot_regions
from knn_app.settings import PAGES
from knn_core import KNNClassifier


def upload(content):
    return {"op": "open", "name": "mine", "content": base64.b64encode(content).decode()}


def stops():
    """Edits, each with something that the frame must then hold."""
    yield {"op": "resume", "locale": "en"}, "Class"
    for page in PAGES:
        yield {"op": "set", "name": "page", "value": page}, "knn-stage"
    yield {"op": "follow", "link": "page=curve"}, "data:image/png"
    yield {"op": "follow", "link": "lesson=choose&part=2"}, "<mfrac>"
    yield {"op": "follow", "link": "data=penguins"}, "Gentoo"
    yield {"op": "panel", "name": "share", "base": "http://localhost/"}, "knn-code-box"
    yield upload("宽,高,类别\n1.5,2,苹果\n3,4.5,香蕉\n".encode("gbk")), "香蕉"
    yield upload("x;y;Größe\n1,5;2;très grand\n3;4,5;größer\n".encode("cp1252")), "très grand"
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [("a", "b", "class"), (1.5, 2, "quince"), (3, 4.5, "medlar")]:
        book.active.append(row)
    book.save(saved)
    yield upload(saved.getvalue()), "medlar"


def tour(address):
    for name, content in assets().items():
        assert urlopen(address + folder() + name).read() == content
    assert b"<html" in urlopen(address).read()
    with connect(f"ws{address[4:]}knn-channel", max_size=None) as socket:
        parts, sent = {}, []

        def send(*edits):
            numbered = [edit | {"id": len(sent) + i} for i, edit in enumerate(edits, start=1)]
            sent.extend(edits)
            socket.send(json.dumps({"visit": "v" * 32, "edits": numbered}))
            while "applied" not in (reply := json.loads(socket.recv(timeout=120))):
                pass
            parts.update(reply["parts"])
            return json.dumps(reply["parts"], ensure_ascii=False)

        for edit, expected in stops():
            changed, size = send(edit), {"op": "screen", "width": 300, "height": 200, "density": 1}
            names = re.findall('data-figure="(.*?)"', parts["html"])
            changed += send(*(size | {"figure": name} for name in names))
            assert expected in changed + parts["html"], edit


if __name__ == "__main__":
    assert plot_regions(KNNClassifier(1).fit([(0, 0), (1, 1)], ["a", "b"])).layout.images
    command = [Path(sys.executable).with_name("knn-lab"), "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            tour(re.search(r"http\S+", server.stdout.readline())[0])
        finally:
            server.kill()
    print("The tour of the app went well.")
