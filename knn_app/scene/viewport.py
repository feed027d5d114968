"""Which part of the plane is on screen.

Both axes share one scale, so a circle looks round. Features with units of their own are drawn with
their standard deviations equally long, so a circle looks round when they are standardised.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from knn_app.scene.datasets import Spot
from knn_app.scene.scene import Scene
from knn_core.arrays import Floats

_MOST_PIXELS = 2_500_000


class Margin(NamedTuple):
    """Pixels around a plot, under Plotly's names."""

    l: int  # noqa: E741
    r: int
    t: int
    b: int


AXES = Margin(56, 2, 2, 44)  # room for ticks and axis titles
NO_MARGIN = Margin(0, 0, 0, 0)


@dataclass(frozen=True)
class Window:
    """A rectangle of the plane that must be in view."""

    centre: Spot
    size: Spot  # in units of `stretch`
    stretch: Spot

    @classmethod
    def around(cls, scene: Scene) -> Self:
        spots = np.vstack([scene.points.X, *scene.queries, *scene.dataset.in_view])
        low, high = spots.min(axis=0), spots.max(axis=0)
        stretch = scene.dataset.stretch
        spans = (high - low) / stretch
        size = spans + (0.08 * spans.max() if spans.max() > 0.01 else 4)
        return cls(tuple(((low + high) / 2).tolist()), tuple(size.tolist()), stretch)


@dataclass(frozen=True)
class Screen:
    """The size of the figure in CSS pixels, and how many real pixels make one of those."""

    width: int
    height: int
    density: float = 1
    margin: Margin = AXES
    dark: bool = False

    @property
    def plot_size(self) -> Floats:
        margins = [self.margin.l + self.margin.r, self.margin.t + self.margin.b]
        return np.maximum(1.0, np.subtract([self.width, self.height], margins))

    @property
    def magnification(self) -> float:
        """How large to draw marks: 1 on a laptop, less on a phone, more on a large screen."""
        return round(float(np.clip((self.plot_size.prod() / 330_000) ** 0.35, 0.6, 1.6)), 1)


@dataclass(frozen=True)
class Viewport:
    window: Window
    screen: Screen

    @property
    def unit(self) -> float:
        """The length of one CSS pixel, in units of the window's `stretch`."""
        return float((self.window.size / self.screen.plot_size).max())

    @property
    def pixel(self) -> Floats:
        """The width and height of one CSS pixel in the plane."""
        return np.multiply(self.unit, self.window.stretch)

    @property
    def corners(self) -> Floats:
        """[[left, bottom], [right, top]]"""
        half = self.pixel * self.screen.plot_size / 2
        return np.array([self.window.centre - half, self.window.centre + half])

    @property
    def sharpest(self) -> float:
        """Image pixels to a CSS pixel for a picture as sharp as the screen can show."""
        return min(self.screen.density, float(np.sqrt(_MOST_PIXELS / self.screen.plot_size.prod())))

    def pixel_of(self, spot: Spot) -> list[int]:
        """From the figure's top left corner."""
        (left, _), (_, top) = self.corners
        x, y = np.array([spot[0] - left, top - spot[1]]) / self.pixel
        return [round(self.screen.margin.l + x), round(self.screen.margin.t + y)]

    def shows(self, spots: Floats) -> bool:
        low, high = self.corners
        return bool(((low <= spots) & (spots <= high)).all())

    def pixel_centres(self, density: float) -> tuple[Floats, Floats]:
        """xs from left to right and ys from top to bottom, for an image that fills the plot."""
        columns, rows = np.maximum(1, np.round(self.screen.plot_size * density))
        (left, bottom), (right, top) = self.corners
        return (
            left + (right - left) * (np.arange(columns) + 0.5) / columns,
            top - (top - bottom) * (np.arange(rows) + 0.5) / rows,
        )
