"""The boundaries that other training sets would have given."""

from knn_app.analysis.resampling import (
    SAMPLES,
    Scatter,
    boundaries,
    raster_for,
    resample,
    scatter,
)
from knn_app.analysis.tuning import Tuning
from knn_app.figures.plane import TITLES_ONLY
from knn_app.memo import memo
from knn_app.pages.choosing import Panel, Values, compose_with, draw_panel
from knn_app.pages.frame import Frame
from knn_app.wording import choosing as wording


def compose(frame: Frame) -> None:
    if not frame.needs_the_plane():
        compose_with(_variance, frame)


def _variance(frame: Frame, tuning: Tuning, k: int) -> Values:
    settings, split = frame.settings, tuning.split
    sample = memo(resample, split, settings.sample)
    panels: dict[str, tuple[int, Scatter | None]] = {}
    # Sixty models take a while, so the panels first show one training set alone.
    measured = "variance-chosen" in frame.view.screens
    later = measured and frame.puts_off((split, settings.rules))
    for name, each in tuning.three_ks(k).items():
        figure, others, overlay = f"variance-{name}", None, None
        if viewport := frame.view.viewport(figure, TITLES_ONLY):
            sharpness = 0 if not settings.overlay else 0.4 if frame.view.live and each == k else 1
            raster = raster_for(viewport, bool(frame.workspace.place))
            question = split, each, settings.rules, viewport, raster, sharpness
            if not later:
                others = memo(scatter, *question, progress=frame.task("samples"))
            if settings.overlay:
                overlay = others.maps if others else boundaries(*question, samples=1)
        draw_panel(frame, Panel(figure, sample, each, margin=TITLES_ONLY, others=overlay))
        panels[name] = each, others
    scatters = {each: others for each, others in panels.values() if others}
    caption = wording.bias_and_variance(scatters, frame.say)
    source = "variance.generated" if split.population else "variance.bootstrap"
    note = frame.say(source, samples=SAMPLES, n=len(split.train))
    return {"panels": panels, "caption": caption, "notes": [note], "samples": SAMPLES}
