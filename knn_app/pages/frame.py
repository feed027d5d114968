"""One frame in the making: a page writes its HTML and draws its figures here."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from knn_app.analysis.maps import Mapper
from knn_app.figures.base import Figure
from knn_app.figures.colours import CURVES, DIFFERENCES, FITS, METHODS, PARTS, STATES, in_theme
from knn_app.figures.marks import Placed, marked
from knn_app.figures.plane import plane_figure, point_traces
from knn_app.figures.style import LOOKS, marker_size
from knn_app.lessons.marks import still_fit
from knn_app.lessons.staged import Staged
from knn_app.memo import memo
from knn_app.scene.viewport import Viewport, Window
from knn_app.session.workspace import Workspace
from knn_app.settings import CHAPTERS, LANGUAGES, PAGES
from knn_app.text import catalogue, numbers
from knn_app.wording.arithmetic import arithmetic
from knn_app.wording.terms import find_terms
from knn_app.wording.vote import axis_titles, class_names, class_titles, column_title
from knn_core.selection import Progress

if TYPE_CHECKING:
    from knn_app.analysis.features import Comparison

type Report = Callable[[str, float], object]  # told the name of a task and how much of it is done

_ZOOM_IN, _ZOOM_OUT = 1000, 8  # how far the view may be from one that fits the data

templates = Environment(
    loader=PackageLoader("knn_app.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals |= {
    "chapters": CHAPTERS,
    "pages": PAGES,
    "languages": {lang: catalogue(lang)("words.own_name") for lang in LANGUAGES},
    "log": np.log,
}
templates.filters |= {
    name: getattr(numbers, name) for name in ("exactly", "percent", "rate", "rounded")
}
templates.filters |= {"precision": numbers.Precision.of, "arithmetic": arithmetic}


@cache
def colours(dark: bool) -> dict[str, Any]:
    looks = [look._asdict() for look in LOOKS]
    tables = {"looks": looks, "curves": CURVES, "methods": METHODS, "states": STATES}
    tables |= {"fits": FITS, "error_parts": PARTS, "differences": DIFFERENCES}
    return {name: in_theme(table, dark) for name, table in tables.items()}


@dataclass
class Carried:
    """What a visitor's frame leaves for their next one."""

    mappers: dict[str, Mapper] = field(default_factory=dict)  # by figure
    comparison: Comparison | None = None
    put_off: int | None = None  # the hash of the last work that was


class Frame:
    def __init__(
        self, workspace: Workspace, carried: Carried, report: Report, may_be_early: bool = False
    ) -> None:
        self.may_be_early, self.is_early = may_be_early and not workspace.view.live, False
        self.workspace, self.carried, self.report = workspace, carried, report
        self.scene, self.settings = workspace.scene, workspace.scene.settings
        self.view = workspace.view
        self.say = catalogue(self.settings.lang)
        self.axis_titles = axis_titles(self.scene, self.say)
        self.queries = self.scene.queries  # where each ★ is drawn
        self.training_points = len(self.scene.points)
        self.names = class_names(self.scene, self.say)
        self.result = ""  # what a screen reader is told
        self.parts: dict[str, Any] = {}
        self.figures: list[str] = []
        self.regions_k: dict[str, int | None] = {}  # by figure

    def mapper(self, figure: str) -> Mapper:
        return self.carried.mappers.setdefault(figure, Mapper())

    def puts_off(self, work: Hashable) -> bool:
        """Whether to leave out some long work that is new. The browser then asks again at once."""
        self.is_early = self.may_be_early and self.carried.put_off != hash(work)
        self.carried.put_off = hash(work)
        return self.is_early

    def task(self, name: str) -> Progress:
        return partial(self.report, self.say(f"task.{name}"))

    def draw(
        self, name: str, figure: Figure, movable: Viewport | None = None, k: int | None = None
    ) -> None:
        """Put a figure in the holder of this name. A `movable` plane can be panned and zoomed.

        `k` is that of the regions, for the title of an exported picture.
        """
        self.regions_k[name] = k
        is_plane = "images" in figure["layout"]  # a chart has no place for regions
        if is_plane and (marks := self._marks(name, k)):
            magnification = self.view.screens[name].magnification
            figure = figure | {"layout": marked(figure["layout"], marks, magnification)}
        pieces = {"targets": {}, "images": figure["layout"].pop("images", [])} | figure
        pieces["data"] = memo(in_theme, figure["data"], self.view.dark)
        pieces["layout"] = in_theme(figure["layout"], self.view.dark)
        if movable:
            fitted = Viewport(Window.around(self.scene), movable.screen).unit
            limits = [fitted / _ZOOM_IN, fitted * _ZOOM_OUT]
            pieces["view"] = {
                "centre": movable.window.centre,
                "unit": movable.unit,
                "stretch": movable.window.stretch,
                "limits": limits,
            }
        self.figures.append(name)
        self.parts |= {f"{name}.{piece}": content for piece, content in pieces.items()}

    def _marks(self, name: str, k: int | None) -> list[Placed]:
        """A lesson's, for the scene as it is now. Planes side by side each have their own k."""
        place = self.workspace.place
        if not (place and place.marks and still_fit(place.staged.scene, self.scene)):
            return []
        now = memo(Staged, self.scene.with_setting("k", k or self.settings.k))
        placed = (mark.placed(now, self.settings.lang, self.say) for mark in place.marks)
        return [mark for mark in placed if mark]

    def write_hint(self, hint: str) -> None:
        """Instead of a page that these points are not enough for."""
        if viewport := self.view.viewport("unready"):
            size = marker_size(len(self.scene.points), viewport.screen.magnification)
            traces = point_traces(self.scene.points, size)
            self.draw("unready", plane_figure(viewport, self.axis_titles, traces, [], []))
        self.write("unready", hint=hint)

    def needs_the_plane(self) -> bool:
        """Whether the model has too many features for this page, which then says so."""
        if self.scene.probe:
            self.write_hint(self.say("features.plane_only", count=len(self.scene.dataset.features)))
        return bool(self.scene.probe)

    def write(self, template: str, **values: Any) -> None:
        self.result = self.result or values.get("caption") or values.get("hint", "")
        self.parts["html"] = self.render(template, **values)

    def render(self, template: str, **values: Any) -> str:
        return templates.get_template(f"{template}.html").render(
            say=self.say,
            scene=self.scene,
            settings=self.settings,
            view=self.view,
            workspace=self.workspace,
            shows=self.workspace.shows,
            names=self.names,
            **colours(self.view.dark),
            titles=class_titles(self.scene, self.say),
            column_title=partial(column_title, scene=self.scene, say=self.say),
            find_terms=find_terms,
            n=self.training_points,
            **values,
        )
