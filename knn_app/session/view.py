"""How a visitor is looking at their scene. None of this is undone or put in a link."""

from dataclasses import dataclass, field, replace

from knn_app.scene.datasets import Spot
from knn_app.scene.viewport import AXES, Margin, Screen, Viewport, Window
from knn_app.session import edits

_MOST_FIGURES = 60
_SMALLEST, _LARGEST = 100, 8000  # a figure's side, in pixels


@dataclass
class View:
    window: Window
    screens: dict[str, Screen] = field(default_factory=dict)  # by figure, once the browser has said
    pointer: Spot | int | None = None  # the place or row pointed at, on pages that ask
    live: bool = False  # something is being dragged
    dark: bool = False
    tool: str | None = None  # None until one is chosen, and again when presenting starts
    label: int = 0  # the class to draw
    snap: bool = False
    introducing: bool = False  # the visitor came with no link, and is told what kNN is
    nudging: bool = False  # … and has not touched the plot yet
    panel: edits.Panel = field(default_factory=edits.Panel)
    address: edits.ChooseAddress | None = None
    download: edits.Download | None = None  # the latest that was asked for

    def screen(self, figure: str, margin: Margin = AXES) -> Screen | None:
        """The room that the figure of this name has, once the browser has laid the page out."""
        screen = self.screens.get(figure)
        return screen and replace(screen, margin=margin, dark=self.dark)

    def viewport(self, figure: str, margin: Margin = AXES) -> Viewport | None:
        screen = self.screen(figure, margin)
        return Viewport(self.window, screen) if screen else None

    def apply(self, edit: edits.ViewEdit) -> None:
        match edit:
            case edits.Look(centre, size):
                self.window = replace(self.window, centre=centre, size=size)
                self.nudging = False
            case edits.Measure(figure, width, height, density):
                if figure in self.screens or len(self.screens) < _MOST_FIGURES:
                    wide, high = (min(max(side, _SMALLEST), _LARGEST) for side in (width, height))
                    self.screens[figure] = Screen(wide, high, density)
            case edits.Point(at):
                self.pointer = at
            case edits.ChooseTool(tool):
                self.tool = tool
            case edits.ChooseClass(label):
                self.label = label
            case edits.Snap(value):
                self.snap = value == "1"
            case edits.Panel():
                self.panel = edit
            case edits.ChooseAddress():
                self.address = edit
            case edits.Download():
                self.download = edit
            case edits.Theme(dark):
                self.dark = dark
