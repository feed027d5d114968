"""The lab in a lecturer's own Streamlit script: a data frame in, and the current scene out."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import streamlit as st

from knn_app.files.table import read_table
from knn_app.hosts.streamlit import page, server
from knn_app.scene.datasets import from_table
from knn_app.scene.links import Link, parse
from knn_app.scene.scene import Scene
from knn_app.session.work import Work, read_work
from knn_app.settings import OWN_FILE, spell
from knn_app.text import catalogue
from knn_app.wording.notices import notices
from knn_core import KNNClassifier

_NOT_HOSTED = """The lab needs routes of its own. Put your page in a function, and end the script
with `app = st.App(that_function, **hosting())`"""


@dataclass(frozen=True)
class LabState:
    """What the lab shows now."""

    points: Any  # a pandas DataFrame: the two axes, then the class
    k: int
    p: float
    model: KNNClassifier | None  # fitted to those points by the lab's rules; None without points


def lab(
    data: Any = None,
    x: str | None = None,
    y: str | None = None,
    label: str | None = None,
    **settings: object,
) -> LabState:
    """Show the lab, starting from a data frame's columns and from settings named as in a link."""
    if not server.served_lessons:
        st.error(_NOT_HOSTED)
        st.stop()
    named = {name: spell(value) for name, value in settings.items()}
    content = None
    if isinstance(data, str):
        named["data"] = data
    elif data is not None:
        columns = data[[x, y, label]] if x and y and label else data
        content = columns.to_csv(index=False).encode()
    start = _start(content, (x, y, label), tuple(named.items()))
    answer = page.show({"link": str(start), "name": start.digest})
    link = answer["link"] if answer and answer["name"] == start.digest else str(start)
    return _state(read_work(parse(link), "en", server.served_lessons)[0].scene, label or "class")


@lru_cache(maxsize=8)
def _start(
    content: bytes | None, columns: tuple[str | None, ...], settings: tuple[tuple[str, str], ...]
) -> Link:
    chosen = {name: each for name, each in zip(("x", "y", "label"), columns, strict=True) if each}
    given = dict(settings) | ({"data": OWN_FILE} if content else chosen)
    work, faults = read_work(given, "en", server.served_lessons)
    scene = work.scene
    if faults:
        raise ValueError(notices([faults[0]], catalogue("en"))[0])
    if content:
        x, y, label = columns
        dataset = from_table("", read_table(content), x, y, label, private=True)
        queries, scene = scene.queries, scene.with_dataset(dataset)
        scene = replace(scene, queries=queries) if "query" in dict(settings) else scene
    return Work(work.place, scene).link("en")


def _state(scene: Scene, label: str) -> LabState:
    import pandas as pd  # Streamlit's own dependency, which is slow to import

    points, settings = scene.points, scene.settings
    table = pd.DataFrame(points.features, columns=list(scene.dataset.features))
    classes = [scene.dataset.class_names[each] for each in points.y]
    table.insert(table.shape[1], label, classes, allow_duplicates=True)
    model = KNNClassifier(settings.k, **settings.rules._asdict()) if len(points) else None
    return LabState(table, settings.k, settings.p, model and model.fit(points.features, classes))
