"""What a step points out in its picture."""

from dataclasses import dataclass

import numpy as np

from knn_app.figures.marks import Placed
from knn_app.lessons.facts import Unknown
from knn_app.lessons.staged import Staged, Text
from knn_app.scene.datasets import Spot
from knn_app.scene.scene import Scene
from knn_app.text import Catalogue

type Where = Spot | str  # a fixed place, or a fact that is a point


@dataclass(frozen=True)
class Mark:
    at: Where
    start: Where | None  # the other end of a line or a street
    shape: str | None
    text: Text | None
    side: str  # of the place, for the text
    when: str | None  # it is shown only while this holds

    def placed(self, staged: Staged, lang: str, say: Catalogue) -> Placed | None:
        """None if this scene does not have it."""
        if self.when and not staged.holds(self.when):
            return None
        at, start = (find(where, staged) for where in (self.at, self.start or self.at))
        text = staged.tell_plainly(self.text, lang, say) if self.text else ""
        return Placed(at, start, self.shape, text, self.side) if at and start else None


def find(where: Where, staged: Staged) -> Spot | None:
    if not isinstance(where, str):
        return where
    found = staged.ask(where)
    if found.kind != "point" and staged.strict:
        raise Unknown(f"“{where}” is not a place, as query, nearest and point row=1 are")
    return found.value if found.kind == "point" else None


def still_fit(own: Scene, now: Scene) -> bool:
    """Whether marks for one scene suit another. Points may have moved, but each is in its row."""
    same_plane = own.settings.recipe == now.settings.recipe and own.dataset.axes == now.dataset.axes
    same_page = own.settings.page == now.settings.page
    return same_plane and same_page and np.array_equal(own.points.y, now.points.y)
