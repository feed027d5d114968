"""How a visitor is looking at their scene. None of this is undone, saved or put in a link."""

from dataclasses import dataclass, field, replace

import numpy as np

from knn_app.scene.datasets import Spot
from knn_app.scene.pen import Edit, spot
from knn_app.scene.viewport import AXES, Margin, Screen, Viewport, Window
from knn_core.checks import check_between

_MOST_FIGURES = 60


@dataclass
class View:
    window: Window
    screens: dict[str, Screen] = field(default_factory=dict)  # by figure, once the browser has said
    pointer: Spot | int | None = None  # the place or row pointed at, on pages that ask
    live: bool = False  # something is being dragged
    dark: bool = False
    panel: Edit = field(default_factory=dict)  # the edit that opened the panel over the page
    download: Edit | None = None  # the latest that was asked for

    def screen(self, figure: str, margin: Margin = AXES) -> Screen | None:
        """The room that the figure of this name has, once the browser has laid the page out."""
        screen = self.screens.get(figure)
        return screen and replace(screen, margin=margin, dark=self.dark)

    def viewport(self, figure: str, margin: Margin = AXES) -> Viewport | None:
        screen = self.screen(figure, margin)
        return Viewport(self.window, screen) if screen else None

    def apply(self, edit: Edit) -> None:
        match edit["op"]:
            case "view":
                wide, high = (check_between("size", side, 1e-12, 1e18) for side in edit["size"])
                self.window = replace(self.window, centre=spot(edit["centre"]), size=(wide, high))
            case "screen":
                check_between("figures", len({*self.screens, edit["figure"]}), 1, _MOST_FIGURES)
                width, height = (int(np.clip(edit[s], 100, 8000)) for s in ("width", "height"))
                density = check_between("density", edit["density"], 0.1, 20)
                self.screens[edit["figure"]] = Screen(width, height, density)
            case "point":
                at = edit["at"]
                self.pointer = at if at is None or isinstance(at, int) else spot(at)
            case "panel":
                self.panel = edit
            case "download":
                self.download = edit
            case "theme":
                self.dark = bool(edit["dark"])
            case "refresh":  # only asks for a frame
                pass
            case unknown:
                raise ValueError(unknown)
