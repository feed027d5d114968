"""A small k, the chosen k and a large k, side by side."""

from knn_app.analysis.tuning import Tuning
from knn_app.analysis.verdicts import compare
from knn_app.figures.plane import TITLES_ONLY
from knn_app.pages.choosing import Panel, Values, compose_with, draw_panel, lowest_on
from knn_app.pages.frame import Frame
from knn_app.wording import choosing as wording


def compose(frame: Frame) -> None:
    compose_with(_compare, frame)


def _compare(frame: Frame, tuning: Tuning, k: int) -> Values:
    split, panels = tuning.split, tuning.three_ks(k)
    for name, each in panels.items():
        draw_panel(frame, Panel(f"compare-{name}", split.train, each, split.held_out, TITLES_ONLY))
    errors = {name: tuning.at(each) for name, each in panels.items()}
    found = compare(tuning, list(errors.values()))
    return {
        "panels": errors,
        "caption": wording.side_by_side(found, lowest_on(frame, tuning), frame.say),
    }
