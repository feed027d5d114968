"""Adding features of pure noise to the scene's points."""

import numpy as np

from knn_app.analysis import curse
from knn_app.analysis.features import covering
from knn_app.figures.curse import CURSE_MARGIN, distance_figure, error_figure
from knn_app.memo import memo
from knn_app.pages.frame import Frame
from knn_app.wording.features import with_noise


def compose(frame: Frame) -> None:
    settings, say = frame.settings, frame.say
    points, extra = memo(curse.few_of, frame.scene.points), curse.stop_at(settings.extra)
    frame.training_points = n = len(points)
    if len(np.unique(points.y)) < 2:
        frame.write_hint(say("curse.one_class"))
        return
    question = points, covering(min(settings.k, n)), settings.rules
    curves = memo(curse.errors_with_noise, *question, progress=frame.task("noise"))
    k = min(settings.k, curves.shape[1])
    errors, guess = curves[:, k - 1], float(1 - np.bincount(points.y).max() / n)
    without = memo(curse.distances, points, 0, settings.rules)
    now = memo(curse.distances, points, extra, settings.rules)
    if screen := frame.view.screen("noisy", CURSE_MARGIN):
        # Until a lesson gives the slider, the rest of the curve would give its answer away.
        shown = errors if frame.workspace.shows("extra") else errors[: curse.STOPS.index(extra) + 1]
        frame.draw("noisy", error_figure(shown, guess, extra, screen, say), k=k)
    if frame.workspace.shows("distances") and (
        screen := frame.view.screen("distances", CURSE_MARGIN)
    ):
        frame.draw("distances", distance_figure(now, without, screen, say))
    both = errors[0], errors[curse.STOPS.index(extra)]
    frame.write(
        "curse",
        extra=extra,
        stops=curse.STOPS,
        caption=with_noise(extra, k, both, (without, now), say),
    )
