"""Scenes as addresses that a person can read and type: ?data=moons&n=200&k=15&p=2

Drawn points follow as #points=…. A browser keeps that part from servers, proxies and their logs.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from urllib.parse import parse_qsl, urlencode

from knn_app.files.columns import ChosenColumns, position
from knn_app.problems import Problem
from knn_app.scene import drawings
from knn_app.scene.datasets import Probe, Spot, load
from knn_app.scene.features import all_features, seen_from, with_features
from knn_app.scene.opening import dataset_from
from knn_app.scene.scene import Scene
from knn_app.settings import KINDS, MAX_COORDINATE, OWN_FILE, Kind, Number, Settings, spell

VERSION = 2  # it differs from 1 only in its points, so a link without any still says 1
MAX_QUERIES = 4
MAX_LINK = 40_000  # characters
LEFT_OUT = "none"  # in place of points that are private, or too many
PRIVATE = "&private"

_COLUMNS = ("x", "y", "label")
_OTHER_NAMES = {"v", "query", "active", "row", "points", "private", "features", "axes", *_COLUMNS}
# What mail, chat and course systems add to a link, and what Streamlit reads for itself.
_NOT_OURS = re.compile(
    r"(utm|mc|mtm|pk|hsa|_hs|_ga|_gl)\w*|\w*(clid|clkid|braid)|igsh(id)?|mkt_tok|si|spm|ref|from"
    r"|isappinstalled|embed(_options)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Ignored:
    """A part of a link that could not be used."""

    name: str
    text: str
    expected: Kind | None = None


type Fault = Ignored | Problem


@dataclass(frozen=True)
class Link:
    """What follows the ? of an address that holds a whole scene."""

    settings: str
    points: str | None = None

    def __str__(self) -> str:
        return self.settings + (f"#points={self.points}" if self.points else "")

    @cached_property
    def key(self) -> str:
        """A short name for the points."""
        return _digest(self.points or "")

    @cached_property
    def digest(self) -> str:
        """A short name for the whole link."""
        return _digest(self.settings + self.key)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def parse(link: str) -> dict[str, str]:
    """A link's own names and values. Some programs that pass a link on write its # as %23."""
    pairs = re.sub("[?#]", "&", re.sub("(?i)%23(points)(=|%3D)", r"#\1=", link))
    given = parse_qsl(pairs, keep_blank_values=True)
    return {name: text for name, text in given if not _NOT_OURS.fullmatch(name)}


def read_link(
    parameters: Mapping[str, str], lang: str = "en", drawing: object = None
) -> tuple[Scene, list[Fault]]:
    """The scene that a link describes, with defaults for whatever is missing or mistyped."""
    given = {name.strip().lower(): text for name, text in parameters.items()}
    settings, faults = _read_settings(given, lang)
    if given.get("v", str(VERSION)) not in map(str, range(1, VERSION + 1)):
        faults.insert(0, Problem("version", version=given["v"]))
    scene = Scene.of(settings)
    for read in (_read_columns, partial(_read_points, drawing=drawing), _read_axes, _read_queries):
        try:
            scene = read(scene, given)
        except Problem as problem:
            faults.append(problem)
    faults += [Ignored(name, given[name]) for name in given if name not in {*KINDS, *_OTHER_NAMES}]
    return scene, faults


def link_to(scene: Scene, lang: str = "en") -> Link:
    """Private rows stay marked so. `lang` is the language that goes without saying."""
    points = drawings.text_of(scene)
    parts = link_parts(scene, lang) | ({"v": str(VERSION)} if points else {})
    return Link(urlencode(parts, safe=",") + PRIVATE * scene.dataset.private, points)


def write_link(scene: Scene, lang: str = "en") -> str:
    """The scene's settings alone."""
    return urlencode(link_parts(scene, lang), safe=",")


def link_parts(scene: Scene, lang: str = "en") -> dict[str, str]:
    settings = scene.settings
    usual = _usual(settings.data, lang)
    always = {"data", "n", "noise", "seed", "k", "p"} | ({"page"} if settings.regressing else set())
    if settings.page == "practice":  # the scene is out of sight there, so its link can be short
        always = {"set", "count"} if settings.mode == "homework" else set()
        always |= {"data"} if settings.data != Settings.data else set()
    parts = {
        name: spell(getattr(settings, name))
        for name in KINDS
        if settings.uses(name)
        and (name in always or getattr(settings, name) != getattr(usual, name))
    }
    return parts | _column_parts(scene) | _query_parts(scene) | {"v": "1"}


@cache
def _usual(data: str, lang: str) -> Settings:
    return Settings(lang=lang).with_value("data", data)


def _column_parts(scene: Scene) -> dict[str, str]:
    source, parts = scene.dataset.source, {}
    if source and not source.private and (usual := load(scene.settings).source):
        columns = zip(_COLUMNS, source.choice, usual.choice, strict=True)
        parts = {name: source.table.names[at or 0] for name, at, other in columns if at != other}
        if source.features:
            every = source.features == all_features(source)
            parts["features"] = "all" if every else ",".join(scene.dataset.features)
    if scene.dataset.components:
        parts["axes"] = "pca"
    elif scene.probe and source and source.starts_principal:
        parts["axes"] = "columns"
    return parts


def _query_parts(scene: Scene) -> dict[str, str]:
    if probe := scene.probe:
        typed = {"query": ",".join(map(spell, probe.values))}
        return typed if probe.row is None else {"row": str(probe.row + 1)}
    parts, redrawn = {}, scene.edited and scene.settings.data == OWN_FILE
    if redrawn or scene.queries != scene.dataset.first_queries():
        parts["query"] = ",".join(spell(value) for spot in scene.queries for value in spot)
    return parts | ({"active": str(scene.active + 1)} if scene.active else {})


def _read_settings(given: Mapping[str, str], lang: str) -> tuple[Settings, list[Fault]]:
    settings, faults = Settings(lang=lang), list[Fault]()
    for name in KINDS:  # in the table's order, so that the data's own defaults come first
        if name in given and not settings.uses(name):
            faults.append(Ignored(name, given[name]))
        elif name in given:
            try:
                settings = settings.with_value(name, given[name])
            except ValueError:
                faults.append(Ignored(name, given[name], settings.kind(name)))
    return settings, faults


def _read_columns(scene: Scene, given: Mapping[str, str]) -> Scene:
    named, source = (
        [name for name in (*_COLUMNS, "features") if name in given],
        scene.dataset.source,
    )
    if not named:
        return scene
    if not source:
        raise Problem("no_columns", name=named[0], text=given[named[0]])
    table, regressing = source.table, scene.settings.regressing
    columns = (
        position(table, each) for each in map(given.get, _COLUMNS, source.choice, strict=False)
    )
    source = replace(source, choice=ChosenColumns(*columns))
    if (listed := given.get("features", "").strip()) and not regressing:
        if listed.lower() == "all":
            features = set(all_features(source))
        else:
            features = {position(table, name) or 0 for name in listed.split(",")}
        source = with_features(source, features)
    return scene.with_dataset(dataset_from(source, regressing))


def _read_axes(scene: Scene, given: Mapping[str, str]) -> Scene:
    if "axes" not in given:
        return scene
    if (kind := given["axes"].strip().lower()) not in ("pca", "columns") or not scene.probe:
        raise Problem("axes", text=given["axes"])
    return seen_from(scene, scene.dataset.axes, principal=kind == "pca")


def _read_points(scene: Scene, given: Mapping[str, str], drawing: object) -> Scene:
    if given.get("points") == LEFT_OUT:
        raise Problem("points_left_out")
    if "points" in given:
        drawing = drawings.from_text(given["points"], 1 if given.get("v", "1") == "1" else 2)
    return scene if drawing is None else drawings.redraw(scene, drawing, "private" in given)


def _read_queries(scene: Scene, given: Mapping[str, str]) -> Scene:
    if scene.probe or "row" in given:
        return _read_probe(scene, given)
    name = "query"
    try:
        if "query" in given:
            scene = replace(scene, queries=_spots(given["query"]))
        name = "active"
        active = Number(1, len(scene.queries), whole=True).parse(given.get("active", "1"))
    except ValueError:
        raise Problem(name, text=given[name]) from None
    return replace(scene, active=int(active) - 1)


def _read_probe(scene: Scene, given: Mapping[str, str]) -> Scene:
    count, name = len(scene.dataset.features), "row" if "row" in given else "query"
    try:
        if name == "row":
            rows = Number(1, len(scene.points) if scene.probe else 0, whole=True)
            return scene.picking(int(rows.parse(given["row"])) - 1)
        if name not in given:
            return scene
        if len(values := _numbers(given["query"])) != count:
            raise ValueError(values)
    except ValueError:
        raise Problem("row" if name == "row" else "probe", text=given[name], count=count) from None
    return scene.with_probe(Probe(tuple(values)))


def _numbers(text: str) -> list[float]:
    return [Number(-MAX_COORDINATE, MAX_COORDINATE).parse(part) for part in text.split(",")]


def _spots(text: str) -> tuple[Spot, ...]:
    values = _numbers(text)
    if len(values) > 2 * MAX_QUERIES:
        raise ValueError(text)
    return tuple(zip(values[::2], values[1::2], strict=True))
