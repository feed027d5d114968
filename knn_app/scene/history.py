"""A scene with its undo and redo steps."""

from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from knn_app.scene.links import Link, link_to
from knn_app.scene.scene import Scene

UNDO_STEPS = 200
_MOST_POINTS = 600_000  # in all the steps together: about 15 MB


@dataclass(frozen=True, eq=False)
class UndoStep:
    """A scene to go back or forward to."""

    scene: Scene
    replaces: bool  # going there is a change of data, and not a stroke on the same data

    @cached_property
    def link(self) -> Link:
        return link_to(self.scene, self.scene.settings.lang)


class History:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.past: deque[UndoStep] = deque(maxlen=UNDO_STEPS)
        self.future: deque[UndoStep] = deque()  # in both, the nearest step is the last
        self._gesture: object = None  # the one that made the latest step

    def record(self, scene: Scene, gesture: object = None, replaces: bool = False) -> None:
        """Make `scene` current. All the edits of one gesture are a single step."""
        if scene is self.scene:
            return
        if gesture is None or gesture != self._gesture:
            self.past.append(UndoStep(self.scene, replaces))
            self._trim()
        self.scene, self._gesture = scene, gesture
        self.future.clear()

    def next_step(self, back: bool) -> UndoStep | None:
        steps = self.past if back else self.future
        return steps[-1] if steps else None

    def latest_of_task(self, regressing: bool) -> Scene | None:
        """The last scene that was about a number to predict, or the last that was about classes."""
        scenes = (step.scene for step in reversed(self.past))
        return next((each for each in scenes if each.settings.regressing == regressing), None)

    def furthest(self) -> Scene:
        """The present data with every undone stroke on it done again."""
        strokes = list(takewhile(lambda step: not step.replaces, reversed(self.future)))
        return strokes[-1].scene if strokes else self.scene

    def travel(self, back: bool) -> None:
        """Take the `next_step`. Undo is about points: k, p and the rest stay."""
        source, to = (self.past, self.future) if back else (self.future, self.past)
        now, step = self.scene, source.pop()
        to.append(UndoStep(now, step.replaces))
        same_table = step.scene.dataset.lowered_k == now.dataset.lowered_k
        settings = now.settings if same_table else now.settings_for_other_data
        self.scene = replace(step.scene, settings=settings.with_data_of(step.scene.settings))
        self._gesture = None
        if self.scene.shares_plane_with(now):
            self.scene = replace(self.scene, queries=now.queries, active=now.active)

    def _trim(self) -> None:
        """Bounds memory. Only the latest step keeps the whole table that its points came from."""
        while (
            sum(step.scene.points.bulk for step in self.past) > _MOST_POINTS and len(self.past) > 1
        ):
            self.past.popleft()
        latest = self.past[-1].scene.dataset.source
        for age, step in enumerate(self.past):
            source = step.scene.dataset.source
            if source and source.private and latest and source.table is not latest.table:
                self.past[age] = replace(step, scene=step.scene.without_table())
