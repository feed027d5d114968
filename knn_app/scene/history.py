"""A scene with its undo and redo steps."""

from collections import deque
from dataclasses import replace
from itertools import pairwise

from knn_app.scene.scene import Scene

UNDO_STEPS = 200
_MOST_POINTS = 600_000  # in all the steps together: about 15 MB
_KEPT_DRAWINGS = 2


class History:
    def __init__(self, scene: Scene, *earlier: Scene) -> None:
        self.scene = scene
        self.past = deque(earlier, maxlen=UNDO_STEPS)
        self.future: deque[Scene] = deque()
        self._stroke: object = None  # the gesture that made the latest step

    def record(self, scene: Scene, gesture: object = None) -> None:
        """Make `scene` current. All the edits of one gesture are a single step."""
        if scene is self.scene:
            return
        if gesture is None or gesture != self._stroke:
            self.past.append(self.scene)
            self._trim()
        self.scene, self._stroke = scene, gesture
        self.future.clear()

    def travel(self, back: bool) -> bool:
        """Undo or redo. That is about points: k, p and the rest stay. True if the plane changed."""
        source, to = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return False
        now, then = self.scene, source.pop()
        to.append(now)
        self.scene = replace(then, settings=now.settings.with_data_of(then.settings))
        self._stroke = None
        if (then.settings.data, then.dataset.stretch) != (now.settings.data, now.dataset.stretch):
            return True
        self.scene = replace(self.scene, queries=now.queries, active=now.active)
        return False

    @property
    def replaced(self) -> list[Scene]:
        """The visitor's latest own points that other data has taken the place of, oldest first."""
        steps = [*self.past, self.scene]
        ends = [a for a, b in pairwise(steps) if a.dataset != b.dataset]
        return [scene for scene in ends if scene.is_own][-_KEPT_DRAWINGS:]

    def _trim(self) -> None:
        """Bounds memory. Only the latest step keeps the whole table that its points came from."""
        while sum(len(scene.points) for scene in self.past) > _MOST_POINTS:
            self.past.popleft()
        latest = self.past[-1].dataset.source
        for age, scene in enumerate(self.past):
            source = scene.dataset.source
            if source and source.private and latest and source.table is not latest.table:
                self.past[age] = replace(scene, dataset=replace(scene.dataset, source=None))
