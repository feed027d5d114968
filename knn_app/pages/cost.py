"""How many distances a kd-tree saves, and when it saves none."""

from knn_app.analysis import costs
from knn_app.figures.costs import COST_MARGIN, against_dimension, against_size, near_and_far
from knn_app.memo import memo
from knn_app.pages.frame import Frame
from knn_app.wording import kdtree as wording


def compose(frame: Frame) -> None:
    k, p = int(frame.settings.seek), frame.settings.p
    measured = memo(costs.measure_costs, k, p, progress=frame.task("costs"))
    charts = {"by-size": against_size, "by-dimension": against_dimension, "gap": near_and_far}
    findings = dict(zip(charts, wording.findings(measured, frame.say), strict=True))
    named = [name for name in charts if frame.workspace.shows(name.replace("-", "_"))]
    shown = named or list(charts)
    for name in shown:
        if screen := frame.view.screen(name, COST_MARGIN):
            frame.draw(name, charts[name](measured, screen, frame.say))
    frame.write(
        "kdtree/cost",
        findings={name: findings[name] for name in shown},
        queries=costs.QUERIES,
    )
