"""Cross-validation error over k and p together."""

from knn_app.analysis.grid import search_grid
from knn_app.analysis.tuning import Tuning
from knn_app.figures.curves import GRID_MARGIN, grid_figure
from knn_app.figures.plane import TITLES_ONLY
from knn_app.memo import memo
from knn_app.pages.choosing import Panel, Values, compose_with, draw_panel
from knn_app.pages.frame import Frame
from knn_app.wording import choosing as wording


def compose(frame: Frame) -> None:
    compose_with(_grid, frame)


def _grid(frame: Frame, tuning: Tuning, k: int) -> Values:
    settings, split = frame.settings, tuning.split
    question = split, settings.rules._replace(p=2), tuning.folds, tuning.odd
    grid = memo(search_grid, *question, progress=frame.task("grid"))
    if frame.workspace.shows("plane"):
        draw_panel(frame, Panel("grid", split.train, k, split.held_out, TITLES_ONLY))
    if screen := frame.view.screen("heat", GRID_MARGIN):
        frame.draw("heat", grid_figure(grid, k, settings.p, screen, frame.say))
    return {"grid": grid, "caption": wording.over_k_and_p(grid, frame.say)}
