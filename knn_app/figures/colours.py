"""Every colour of the figures, by name: one for a light page and one for a dark page.

A figure is built with these pairs. `in_theme` takes one side of each when the figure is shown.
"""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Colour:
    light: str  # as #rrggbb
    dark: str
    opacity: float = 1

    def faded(self, opacity: float) -> Colour:
        return Colour(self.light, self.dark, opacity)

    def rgb(self, dark: bool) -> bytes:
        return bytes.fromhex((self.dark if dark else self.light).removeprefix("#"))

    def css(self, dark: bool) -> str:
        if self.opacity == 1:
            return self.dark if dark else self.light
        return "rgba({},{},{},{})".format(*self.rgb(dark), self.opacity)


INK = Colour("#1b2230", "#e8ecf3")
QUIET_INK = Colour("#566074", "#a9b2c3")
FAINT_INK = Colour("#6b7385", "#98a2b5")
PAPER = Colour("#ffffff", "#141922")
BACKING = PAPER.faded(0.9)  # behind words, so that no line strikes through them
CLEAR = PAPER.faded(0)
AXIS = Colour("#aab2c0", "#5b6578")
GRID = Colour("#e6e9ef", "#2a3240")

# Apart from the classes' colours, so that a curve is never taken for a class.
SILVER = Colour("#b7bdc9", "#667085")
GREY = Colour("#8a93a5", "#8a93a5")
NAVY = Colour("#243b6b", "#9db8f0")
RED = Colour("#c1121f", "#ff6b6b")
VIOLET = Colour("#8a2be2", "#c792ff")
MARK = Colour("#c2188b", "#ff70c8")  # what a lesson points out

CURVES = {"train": GREY, "cv": NAVY, "test": RED, "bayes": VIOLET}
PARTS = {"squared_bias": RED, "variance": NAVY, "noise": SILVER}
FITS = {"prediction": Colour("#d55e00", "#ff8a3d"), "truth": VIOLET, "line": GREY}
DIFFERENCES = {"query": RED, "neighbor": Colour("#0072b2", "#3d9be0")}
METHODS = {"scan": SILVER, "tree": NAVY, "ring": RED, "farthest": GREY, "nearest": VIOLET}

# A kd-tree's splitting lines, its pruned cells, and the states of its nodes.
SPLIT = Colour("#4b2e83", "#b9a2ee")
PRUNED = Colour("#c8ccd5", "#3a4150", opacity=0.68)
STATES = {
    "current": Colour("#e8590c", "#ff8a3d"),
    "lit": Colour("#ffc266", "#9a5200"),
    "done": Colour("#fff3c4", "#4a4220"),
    "waiting": PAPER,
    "skipped": Colour("#d5d8df", "#2e3544"),
    "plain": GREY,
    "best": NAVY,
    "pointed": MARK,
}

# The heat map covers the page, so it and the marks on it are the same in both themes.
HEAT_SCALE = [[0, "#1d3461"], [0.35, "#4f86b8"], [0.7, "#b9d6e6"], [1, "#f6f4ee"]]
HEAT_MARKS = {"lowest": "#ffffff", "outline": "#1b2230", "chosen": "#ffb000"}


def in_theme(part: Any, dark: bool) -> Any:
    """A copy of any part of a figure, with its colours as CSS. Lists of numbers are shared."""
    match part:
        case Colour():
            return part.css(dark)
        case dict():
            return {key: in_theme(value, dark) for key, value in part.items()}
        case [dict() | Colour(), *_]:
            return [in_theme(item, dark) for item in part]
    return part
