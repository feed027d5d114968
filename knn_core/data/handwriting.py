"""A drawn digit as 64 features, made in the way that UCI's optical digits were.

Each of those was scaled to a height of 32 pixels and centred in a square. Its black pixels were
then counted in blocks of 4 × 4, which gives 8 × 8 numbers from 0 to 16.
"""

import numpy as np

from knn_core.arrays import Floats

SIDE, BLOCK = 32, 4
_INK = 312  # black pixels: every digit of that data has about this many, even a 1
_THINNEST, _THICKEST = 1.8, 6.0  # half the width of the pen
_USUAL_WIDTH, _WIDEST = 16.0, 21.0  # of the line that the middle of the pen follows


def image_of(strokes: list[Floats]) -> Floats:
    """(8, 8), from some strokes of any size. Each is (m, 2): to the right, and down."""
    to_the_pen = _distances(_fitted(strokes))
    reach = np.clip(np.partition(to_the_pen, _INK, axis=None)[_INK], _THINNEST, _THICKEST)
    black = to_the_pen <= reach + 1e-9
    blocks = SIDE // BLOCK
    return np.asarray(
        black.reshape(blocks, BLOCK, blocks, BLOCK).sum(axis=(1, 3), dtype=np.float64)
    )


def shifted(image: Floats, right: int, down: int) -> Floats:
    """Moved by whole pixels. What leaves the square is lost."""
    side = len(image)
    padded = np.pad(image, side)
    return padded[side - down : 2 * side - down, side - right : 2 * side - right]


def _fitted(strokes: list[Floats]) -> list[Floats]:
    """As high as the square and in its middle. A very wide or narrow hand is evened out."""
    places = np.vstack(strokes)
    low, high = places.min(axis=0), places.max(axis=0)
    wide, tall = np.maximum(high - low, 1e-9)
    height = SIDE - 2 * _THINNEST - 1
    width = wide * height / max(tall, wide / 2)
    if width > _USUAL_WIDTH / 2:  # anything narrower is a 1
        width = min((width + _USUAL_WIDTH) / 2, _WIDEST)
    scale = np.array([width / wide, height / max(tall, wide / 2)])
    return [(stroke - (low + high) / 2) * scale + SIDE / 2 for stroke in strokes]


def _distances(strokes: list[Floats]) -> Floats:
    """(32, 32): from the middle of each pixel to the nearest stroke."""
    starts = np.vstack(strokes)
    steps = np.vstack([np.diff(stroke, axis=0, append=stroke[-1:]) for stroke in strokes])
    ys, xs = np.indices((SIDE, SIDE)).reshape(2, -1, 1) + 0.5
    across, down = xs - starts[:, 0], ys - starts[:, 1]
    along = (across * steps[:, 0] + down * steps[:, 1]) / ((steps**2).sum(axis=1) + 1e-12)
    along = along.clip(0, 1)
    squares = (across - along * steps[:, 0]) ** 2 + (down - along * steps[:, 1]) ** 2
    return np.asarray(np.sqrt(squares.min(axis=1)).reshape(SIDE, SIDE))
