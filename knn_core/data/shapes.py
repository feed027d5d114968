"""The shapes of generated data. Each is only a set of centres for every class.

A shape takes (classes, seed) and returns one (centres, 2) array a class. Links name these shapes,
so the numbers here are fixed for good: a different shape needs a new name.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knn_core.arrays import Floats
from knn_core.data.randomness import gaussians, polar, uniforms

_ALONG = (np.arange(400) + 0.5) / 400  # fractions of the way along a curve


def blobs(classes: int, seed: int) -> list[Floats]:
    """One centre a class, on a circle, each 2 from the next."""
    angles = np.pi * (1 + 2 * np.arange(classes) / classes)
    return list(polar(1 / np.sin(np.pi / classes), angles)[:, None])


def moons(classes: int, seed: int) -> list[Floats]:
    """Two interleaved half circles of radius 1, placed as in scikit-learn's `make_moons`."""
    arc = polar(1, np.pi * _ALONG)
    return [arc, np.array([1, 0.5]) - arc]


def rings(classes: int, seed: int) -> list[Floats]:
    """Circles around the origin, 1 apart."""
    return [polar(ring + 0.6, 2 * np.pi * _ALONG) for ring in range(classes)]


def spirals(classes: int, seed: int) -> list[Floats]:
    """Arms that wind out from the origin, about 0.8 apart."""
    out = np.sqrt(0.02 + 0.98 * _ALONG)  # the root spaces centres evenly along an arm
    turns = 0.5 + 1.5 / classes
    return [
        polar(0.8 * classes * turns * out, 2 * np.pi * (turns * out + arm / classes))
        for arm in range(classes)
    ]


def xor(classes: int, seed: int) -> list[Floats]:
    """Opposite corners of a square share a class, so no straight line separates the two."""
    return [np.array([[-1.0, -1.0], [1.0, 1.0]]), np.array([[-1.0, 1.0], [1.0, -1.0]])]


def checkerboard(classes: int, seed: int) -> list[Floats]:
    """A 4 × 4 board of unit squares, coloured along its diagonals."""
    centres = _filled_square(4096)
    colours = np.floor(centres + 2).sum(axis=1) % classes
    return [centres[colours == colour] for colour in range(classes)]


def mixture(classes: int, seed: int) -> list[Floats]:
    """Ten random centres a class, as in *The Elements of Statistical Learning*, section 2.3.3.

    With two classes they are drawn from unit Gaussians around (1, 0) and (0, 1).
    """
    angles = np.pi * (2 * np.arange(classes) / classes - 0.25)
    means = 0.5 + polar(np.sqrt(0.5) / np.sin(np.pi / classes), angles)
    return [mean + gaussians(uniforms(10, 2, seed, 1, c)) for c, mean in enumerate(means)]


def noise(classes: int, seed: int) -> list[Floats]:
    """Every class fills the same square, so position says nothing about the label."""
    return [_filled_square(1024)] * classes


def _filled_square(count: int) -> Floats:
    """Points spread evenly over [−2, 2]², in no visible grid: a lattice with golden-ratio steps."""
    steps = np.arange(count) + 0.5
    return np.column_stack([4 * steps / count - 2, 4 * (steps * (5**0.5 - 1) / 2 % 1) - 2])


@dataclass(frozen=True)
class Shape:
    centres: Callable[[int, int], list[Floats]]
    noise: float  # the default
    classes: int  # the default
    most_classes: int


SHAPES = {
    "moons": Shape(moons, noise=0.25, classes=2, most_classes=2),
    "blobs": Shape(blobs, noise=0.6, classes=3, most_classes=10),
    "rings": Shape(rings, noise=0.25, classes=2, most_classes=5),
    "spirals": Shape(spirals, noise=0.12, classes=2, most_classes=5),
    "xor": Shape(xor, noise=0.6, classes=2, most_classes=2),
    "checkerboard": Shape(checkerboard, noise=0.05, classes=2, most_classes=4),
    "mixture": Shape(mixture, noise=0.45, classes=2, most_classes=10),
    "noise": Shape(noise, noise=0.1, classes=2, most_classes=10),
}
