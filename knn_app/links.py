"""Scenes as addresses that a person can read and type: ?data=moons&n=200&k=15&p=2"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from knn_app.datasets import Spot
from knn_app.scene import Scene
from knn_app.settings import KINDS, MAX_COORDINATE, Kind, Number, Settings, spell

MAX_QUERIES = 4


@dataclass(frozen=True)
class Ignored:
    """A part of a link that could not be used."""

    name: str
    text: str
    expected: Kind | None = None


def read_link(parameters: Mapping[str, str], lang: str = "en") -> tuple[Scene, list[Ignored]]:
    """The scene that a link describes, with defaults for whatever is missing or mistyped."""
    given = {name.strip().lower(): text for name, text in parameters.items()}
    settings, ignored = Settings(lang=lang), []
    for name in KINDS:  # in the table's order, so that the data's own defaults come first
        if name in given and not settings.uses(name):
            ignored.append(Ignored(name, given[name]))
        elif name in given:
            try:
                settings = settings.with_value(name, given[name])
            except ValueError:
                ignored.append(Ignored(name, given[name], settings.kind(name)))
    scene = Scene.of(settings)
    if "query" in given:
        try:
            scene = replace(scene, queries=_read_queries(given["query"]))
        except ValueError:
            ignored.append(Ignored("query", given["query"]))
    ignored += [Ignored(name, given[name]) for name in given if name not in {*KINDS, "query"}]
    return scene, ignored


def write_link(scene: Scene, lang: str = "en") -> str:
    """The query string that `read_link` turns back into this scene, less any drawn points."""
    settings = scene.settings
    usual = Settings(lang=lang).with_value("data", settings.data)
    always = {"data", "n", "noise", "seed", "k", "p"}
    parts = {
        name: spell(getattr(settings, name))
        for name in KINDS
        if settings.uses(name)
        and (name in always or getattr(settings, name) != getattr(usual, name))
    }
    if scene.queries != scene.dataset.first_queries():
        parts["query"] = ",".join(spell(value) for spot in scene.queries for value in spot)
    return urlencode(parts, safe=",")


def _read_queries(text: str) -> tuple[Spot, ...]:
    values = [Number(-MAX_COORDINATE, MAX_COORDINATE).parse(part) for part in text.split(",")]
    if len(values) > 2 * MAX_QUERIES:
        raise ValueError(text)
    return tuple(zip(values[::2], values[1::2], strict=True))
