"""A question's points and its tree as SVG, in one ink, so that they print in black and white."""

import numpy as np
from markupsafe import Markup

from knn_app.exercises.question import Question, name_of, written
from knn_app.exercises.trees import levels, rows_under
from knn_app.figures.overlays import path_of, star
from knn_app.figures.style import look_of
from knn_core.arrays import Floats

_SIDE, _EDGE = 200, 24  # of the grid, and around it
_STEPS = np.multiply.outer(10.0 ** np.arange(-16, 17), [1, 2, 5]).ravel()


def ticks(question: Question) -> list[Floats]:
    """Round values along x and along y that take in every point and the query."""
    spots = np.array([*question.points, *filter(None, [question.query])], dtype=np.float64)
    if question.topic == "regression":
        spots[-1, 1] = spots[0, 1]  # that query has no height
    low, high = spots.min(axis=0), spots.max(axis=0)
    spans = np.where(high > low, high - low, 1)
    if not question.standardize and question.topic != "regression":  # one scale for both axes
        spans[:] = spans.max()
    whole = (spots == spots.round()).all()
    steps = _STEPS[np.searchsorted(_STEPS, np.maximum(spans / 13, whole))]
    return [
        (np.floor(start / step) + np.arange(np.ceil(span / step) + 1 + bool(start % step))) * step
        for start, span, step in zip(low, spans, steps, strict=True)
    ]


def plane(question: Question) -> Markup:
    xs, ys = ticks(question)

    def pixels(spots: Floats) -> Floats:
        shares = (spots - (xs[0], ys[0])) / (np.ptp(xs), np.ptp(ys))
        return np.asarray(shares * (_SIDE, -_SIDE) + (1.4 * _EDGE, _SIDE + _EDGE * 0.7)).round(1)

    upright = [pixels(np.array([(x, ys[0]), (x, ys[-1])])) for x in xs]
    level = [pixels(np.array([(xs[0], y), (xs[-1], y)])) for y in ys]
    drawing = f'<path d="{path_of(upright + level, digits=5)}" stroke="#999" stroke-width=".4"/>'
    for line, x in list(zip(upright, xs, strict=True))[:: 1 + (len(_tick(xs[-1])) > 2)]:
        drawing += _text(_tick(x), line[0] + (0, 17), 9)
    for line, y in zip(level, ys, strict=True):
        drawing += _text(_tick(y), line[0] + (-18, 3), 9)
    for row, (x, y) in enumerate(pixels(np.array(question.points, dtype=np.float64))):
        outline = look_of(question.labels[row] if question.labels else 0).outline
        drawing += f'<path d="{outline}" transform="translate({x} {y}) scale(.55)"/>'
        drawing += _text(name_of(row), np.array([x + 10, y - 5]), 10)
    if question.query:
        [(x, y)] = pixels(np.array([question.query], dtype=np.float64))
        if question.topic == "regression":
            drawing += (
                f'<path d="M{x},{upright[0][0, 1]}v-{_SIDE}" stroke="#000" stroke-dasharray="4"/>'
            )
        else:
            shape = star(question.query, None, 1, active=True)["path"]
            place = f'transform="translate({x} {y}) scale(1 -1)"'
            drawing += f'<path d="{shape}" {place} fill="#fff" stroke="#000"/>'
    return _svg(drawing, _SIDE + 2.4 * _EDGE, _SIDE + 1.7 * _EDGE)


def tree(question: Question) -> Markup:
    """Each level is marked with the axis that it splits."""
    by_level = list(levels(question))
    across = {row: 44 + 30 * place for place, row in enumerate(rows_under(by_level[0][0]))}
    lines = labels = ""
    for depth, level in enumerate(by_level):
        y = 15 + 36 * depth
        labels += _text("xy"[depth % 2], np.array([10.0, y + 4]), 13) * (depth < len(by_level) - 1)
        for node in level:
            x = across[node.row]
            lines += "".join(
                f"M{x},{y + 11}L{across[c.row]},{y + 25}" for c in (node.left, node.right) if c
            )
            lines += f"M{x - 15},{y - 11}h30v22h-30Z"
            labels += _text(name_of(node.row), np.array([x, y + 5.0]), 14)
    drawing = f'<path d="{lines}" fill="none" stroke="currentColor"/>{labels}'
    return _svg(drawing, max(across.values()) + 18, 36 * len(by_level) - 6)


def _tick(value: float) -> str:
    return written(float(f"{value:.12g}") + 0.0)


def _text(text: str, at: Floats, size: int) -> str:
    return f'<text x="{at[0]:.1f}" y="{at[1]:.1f}" font-size="{size}">{text}</text>'


def _svg(drawing: str, wide: float, high: float) -> Markup:
    return Markup(
        f'<svg viewBox="0 0 {wide:.0f} {high:.0f}" width="{wide:.0f}" fill="currentColor" '
        f'text-anchor="middle">{drawing}</svg>'
    )
