"""Scripted strokes of the ten digits, in a box from 0 to 1 with y downwards."""

import numpy as np


def arc(x, y, wide, high, start, stop):
    """Part of an ellipse. Angles are in degrees, anticlockwise from the right."""
    angles = np.radians(np.linspace(start, stop, 24))
    return list(zip(x + wide * np.cos(angles), y - high * np.sin(angles), strict=True))


# Each digit in two hands.
HANDS = {
    0: [[arc(0.5, 0.5, 0.3, 0.5, 90, 450)], [arc(0.5, 0.5, 0.42, 0.5, 70, 440)]],
    1: [[[(0.5, 0), (0.5, 1)]], [[(0.35, 0.2), (0.55, 0), (0.55, 1)]]],
    2: [
        [[*arc(0.5, 0.26, 0.28, 0.26, 170, -30), (0.2, 1), (0.85, 1)]],
        [[*arc(0.45, 0.3, 0.25, 0.3, 150, -50), (0.25, 0.95), (0.5, 0.95), (0.85, 1)]],
    ],
    3: [
        [arc(0.47, 0.24, 0.26, 0.24, 150, -90) + arc(0.47, 0.74, 0.3, 0.26, 90, -150)],
        [[(0.2, 0), (0.75, 0), (0.42, 0.42), *arc(0.45, 0.71, 0.33, 0.29, 90, -140)]],
    ],
    4: [
        [[(0.62, 0), (0.15, 0.68), (0.88, 0.68)], [(0.65, 0), (0.65, 1)]],
        [[(0.35, 0), (0.18, 0.58), (0.85, 0.58)], [(0.7, 0.15), (0.6, 1)]],
    ],
    5: [
        [[(0.78, 0), (0.28, 0), (0.24, 0.45), *arc(0.48, 0.69, 0.31, 0.31, 120, -145)]],
        [[(0.25, 0), (0.25, 0.42), *arc(0.45, 0.7, 0.3, 0.3, 100, -130)], [(0.25, 0), (0.85, 0)]],
    ],
    6: [
        [arc(0.7, 0.68, 0.48, 0.68, 95, 180) + arc(0.5, 0.72, 0.28, 0.28, 180, 520)],
        [[(0.55, 0), (0.3, 0.4), *arc(0.5, 0.75, 0.27, 0.25, 170, 510)]],
    ],
    7: [
        [[(0.18, 0), (0.82, 0), (0.42, 1)]],
        [[(0.2, 0), (0.78, 0), (0.4, 1)], [(0.3, 0.52), (0.85, 0.52)]],
    ],
    8: [
        [arc(0.5, 0.23, 0.23, 0.23, -90, 270), arc(0.5, 0.73, 0.28, 0.27, 90, 450)],
        [
            arc(0.5, 0.22, 0.25, 0.22, -30, 210)
            + arc(0.5, 0.78, 0.25, 0.22, 30, -210)
            + [(0.72, 0.33)]
        ],
    ],
    9: [
        [[*arc(0.48, 0.26, 0.27, 0.26, 0, 360), (0.72, 1)]],
        [arc(0.48, 0.27, 0.28, 0.27, 0, 360) + arc(0.46, 0.72, 0.3, 0.28, 0, -150)],
    ],
}


def written(digit, hand=0, size=0.7, at=(0.5, 0.5), slant=0.0, random=None):
    """Strokes on a pad from 0 to 1. With `random`, the hand shakes."""
    strokes = []
    for stroke in HANDS[digit][hand]:
        places = np.array(stroke, dtype=float) - 0.5
        places[:, 0] -= slant * places[:, 1]
        if random:
            places += random.normal(0, 0.012, places.shape)
        strokes.append((places * size + at).clip(0, 1))
    return strokes


def many(seed=0):
    """(digit, strokes) in several hands, sizes, places and slants."""
    random = np.random.default_rng(seed)
    for digit, hand, size in np.ndindex(10, 2, 4):
        size = (0.25, 0.4, 0.6, 0.9)[size]
        at = random.uniform(size / 2, 1 - size / 2, 2)
        yield digit, written(digit, hand, size, at, random.uniform(-0.08, 0.2), random)
