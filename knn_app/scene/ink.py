"""The strokes of a handwritten digit, as the text of the setting `ink`.

A stroke is a run of places on a 64 × 64 pad, two characters each, and ends with a full stop.
"""

from itertools import groupby
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from knn_app.problems import Problem
from knn_app.settings import MAX_INK
from knn_core.arrays import Floats

PAD = 64
# A 3, shown until the visitor draws.
EXAMPLE = (
    "VNWMYKaJcIeIhIjIlInJoLqMrOrQsSrUrWqYoancldjegeefhfjflgnipjqlrnsqrsruqwoym0k1i2f3"
    "d3a3Y3V2T1SzQx."
)
_ALPHABET = ascii_uppercase + ascii_lowercase + digits + "-_"


def strokes_of(ink: str) -> list[Floats]:
    """Each is (m, 2): to the right and down, from 0 to 63."""
    numbers = ([_ALPHABET.index(each) for each in stroke] for stroke in ink.split(".")[:-1])
    return [np.array(each, dtype=np.float64).reshape(-1, 2) for each in numbers]


def with_path(ink: str, path: Floats, continues: bool) -> str:
    """`path` is in the unit square. It starts a stroke, or `continues` the last."""
    cells = (path * PAD).clip(0, PAD - 1).astype(int).tolist()
    last = ink[-3:-1] if continues else ""
    places = [last, *(_ALPHABET[x] + _ALPHABET[y] for x, y in cells)]
    added = "".join([place for place, _ in groupby(places)][1:])
    ink = f"{ink[:-1] if last else ink}{added}."
    if len(ink) > MAX_INK:
        raise Problem("pad_full")
    return ink
