"""Error against k, beside the regions at the chosen k."""

from knn_app.analysis.tuning import Tuning
from knn_app.analysis.verdicts import judge, zigzag
from knn_app.figures.curves import CURVE_MARGIN, curve_figure
from knn_app.pages.choosing import Panel, Values, compose_with, draw_panel, lowest_on
from knn_app.pages.frame import Frame
from knn_app.wording import choosing as wording


def compose(frame: Frame) -> None:
    compose_with(_curve, frame)


def _curve(frame: Frame, tuning: Tuning, k: int) -> Values:
    if frame.workspace.shows("plane"):
        draw_panel(frame, Panel("curve", tuning.split.train, k, tuning.split.held_out))
    if screen := frame.view.screen("errors", CURVE_MARGIN):
        # A lesson about the test curve's lowest point must not have another one marked beside it.
        marked = frame.workspace.shows("best") or tuning.test_error is None or k == tuning.best_k
        frame.draw("errors", curve_figure(tuning, k, screen, frame.say, marked))
    lowest, here = lowest_on(frame, tuning), tuning.at(k)
    verdict = judge(tuning, lowest, here)
    return {
        "caption": wording.on_the_curve(verdict, lowest, here, tuning.rules.ties, frame.say),
        "questions": wording.questions(tuning, zigzag(tuning), frame.say),
    }
