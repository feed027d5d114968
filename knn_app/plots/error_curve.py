"""Training and cross-validation error against k."""

import plotly.graph_objects as go

from knn_app.figures.base import axis, figure
from knn_app.figures.error_lines import error_lines, k_axis, lowest_arrow
from knn_app.plots.interactive import HEIGHT, check_type, interactive, words
from knn_app.scene.viewport import Screen
from knn_core import ErrorCurve


def plot_error_curve(curve: ErrorCurve, *, lang: str = "en") -> go.Figure:
    """Both errors for each k, with a band of one standard error and an arrow at the best k."""
    check_type("curve", curve, ErrorCurve, "Pass the result of error_curve(X, y, max_k).")
    say, top_k = words(lang), len(curve.k)
    band, train, cv = (
        trace | {"name": say(f"key.{trace['name']}")}
        for trace in error_lines(curve, curve.train_error)
    )
    band |= {"hoverinfo": "skip"}
    train |= {"hovertemplate": "%{y:.1%}"}
    cv |= {
        "hovertemplate": "%{y:.1%} ± %{customdata:.1%}",
        "customdata": curve.cv_std_error.tolist(),
    }
    ceiling = max(0.05, 1.08 * max(*band["y"], *train["y"]))
    drawn = figure(
        Screen(HEIGHT, HEIGHT),
        [band, train, cv],
        xaxis=k_axis("k", 0.95, 1.05 * top_k) | {"unifiedhovertitle": {"text": "k = %{x:d}"}},
        yaxis=axis(
            say("curve.error"), (-0.02 * ceiling, ceiling), tickformat=".1~%", showgrid=True
        ),
        annotations=[lowest_arrow(curve, top_k, ceiling, say)],
    )
    return interactive(drawn, say("title.errors"), hovermode="x unified")
