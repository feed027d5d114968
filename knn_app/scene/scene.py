"""The scene: one immutable value that says all there is to draw. Every edit makes a new one."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knn_app.problems import Problem
from knn_app.scene.datasets import Dataset, Points, Probe, Spot, load
from knn_app.settings import LAST_STEP, MAX_POINTS, OWN_FILE, Settings
from knn_core import Population, minkowski
from knn_core.arrays import Bools, Floats, Ints
from knn_core.data.functions import NoisyFunction


@dataclass(frozen=True)
class Scene:
    settings: Settings
    dataset: Dataset  # as it was picked
    points: Points  # as it is now
    queries: tuple[Spot, ...]
    active: int = 0  # the query whose vote is shown
    probe: Probe | None = None  # the only query, if the points are projected

    @classmethod
    def of(cls, settings: Settings) -> Scene:
        dataset = load(settings)
        return cls(settings, dataset, dataset.points, dataset.first_queries())

    @property
    def edited(self) -> bool:
        return self.points is not self.dataset.points

    @property
    def is_own(self) -> bool:
        """Whether these points are the visitor's, which no setting could bring back."""
        return self.edited or self.settings.data == OWN_FILE

    @property
    def query(self) -> tuple[float, ...]:
        """The active query, with every feature of the model."""
        return self.probe.values if self.probe else self.queries[self.active]

    @cached_property
    def voters(self) -> Points:
        """All the points, but for one that has been picked as the query."""
        picked = self.probe and self.probe.row
        return self.points if picked is None else self.points[np.arange(len(self.points)) != picked]

    def rows_of(self, voters: Ints) -> Ints:
        """Where some of the `voters` stand among the points."""
        picked = self.probe and self.probe.row
        return voters if picked is None else voters + (voters >= picked)

    @property
    def population(self) -> Population | None:
        """The generator, for as long as the points still follow it."""
        return None if self.edited else self.dataset.population

    @property
    def function(self) -> NoisyFunction | None:
        """Likewise, for a regression."""
        return None if self.edited else self.dataset.function

    @property
    def settings_for_other_data(self) -> Settings:
        """A k that was lowered for a short table goes back up."""
        return replace(self.settings, k=self.dataset.k_on_leaving(self.settings.k))

    def has_points_of(self, other: Scene) -> bool:
        mine, theirs = self.points, other.points
        named_alike = self.dataset.class_names == other.dataset.class_names
        placed_alike = np.array_equal(mine.features, theirs.features)
        same_task = self.settings.regressing == other.settings.regressing
        return same_task and named_alike and placed_alike and np.array_equal(mine.y, theirs.y)

    def shares_plane_with(self, other: Scene) -> bool:
        """Whether the same view and the same queries suit both."""
        same_data = self.settings.data == other.settings.data
        flat = not (self.probe or other.probe)
        return same_data and flat and self.dataset.stretch == other.dataset.stretch

    def without_table(self) -> Scene:
        """The same points, less the rest of a visitor's file, which can be large."""
        source = self.dataset.source
        if not (source and source.private):
            return self
        return replace(self, dataset=replace(self.dataset, source=None))

    def with_setting(self, name: str, value: object) -> Scene:
        settings = self.settings.with_value(name, value)
        if name == "data" or settings.regressing != self.settings.regressing:
            return Scene.of(self.settings_for_other_data.with_value(name, value))
        if settings.recipe != self.settings.recipe:
            return replace(Scene.of(settings), queries=self.queries, active=self.active)
        return replace(self, settings=settings)

    def for_visitor(self, visitor: Settings) -> Scene:
        """In the language and the mode that these settings have."""
        return replace(
            self, settings=replace(self.settings, lang=visitor.lang, present=visitor.present)
        )

    def with_dataset(self, dataset: Dataset) -> Scene:
        """Among projected points, the query starts as the one in the middle of the picture."""
        scene = Scene(self.settings, dataset, dataset.points, dataset.first_queries())
        return scene.picking_at(scene.queries[0]) if dataset.points.projected else scene

    def with_probe(self, probe: Probe) -> Scene:
        x, y = self.dataset.project(np.array([probe.values]))[0].tolist()
        return replace(self, probe=probe, queries=((x, y),), active=0)

    def picking(self, row: int) -> Scene:
        """A point that is alone has to stay as the voter."""
        values = tuple(self.points.features[row].tolist())
        return self.with_probe(Probe(values, row if len(self.points) > 1 else None))

    def picking_at(self, spot: Spot) -> Scene:
        return self.picking(self.point_at(spot, np.inf) or 0)

    def with_query(self, index: int, spot: Spot | None) -> Scene:
        """Make one query the active one, and move it if a `spot` is given."""
        queries = list(self.queries)
        queries[index] = spot or queries[index]
        # It is a new search, so it starts again, unless only its outcome is being watched.
        step = LAST_STEP if self.settings.step == LAST_STEP else 1
        settings = replace(self.settings, step=step)
        return replace(self, settings=settings, queries=tuple(queries), active=index)

    def with_points(self, points: Points) -> Scene:
        if len(points) > MAX_POINTS:
            raise Problem("canvas_full", limit=MAX_POINTS)
        return replace(self, points=points)

    def adding(self, spots: Floats, label: int) -> Scene:
        X, y = self.points.X, self.points.y
        return self.with_points(Points(np.vstack([X, spots]), np.append(y, [label] * len(spots))))

    def moving(self, row: int, spot: Spot) -> Scene:
        X = self.points.X.copy()
        X[row] = spot
        return self.with_points(Points(X, self.points.y))

    def erasing(self, chosen: Bools) -> Scene:
        if not chosen.any():
            return self
        return self.with_points(self.points[~chosen])

    def relabelling(self, chosen: Bools, label: int) -> Scene:
        if (self.points.y[chosen] == label).all():
            return self
        return self.with_points(Points(self.points.X, np.where(chosen, label, self.points.y)))

    def point_at(self, spot: Spot, reach: float) -> int | None:
        """The row of the point under the pointer. Of several in one place, the one drawn on top.

        Here and below, `reach` is in units of the data set's `stretch`, so it is round on screen.
        """
        distances = minkowski((self.points.X - spot) / self.dataset.stretch, (0, 0))
        rows = np.flatnonzero(distances == distances.min(initial=reach))
        return max(rows.tolist(), key=lambda row: (self.points.y[row], row), default=None)

    def points_along(self, path: Floats, reach: float) -> Bools:
        """Which points a round brush touches on its way along the path."""
        X, path = self.points.X / self.dataset.stretch, path / self.dataset.stretch
        touched = np.zeros(len(X), dtype=bool)
        for start, end in zip(path, [*path[1:], path[-1]], strict=True):
            step = end - start
            along = np.clip((X - start) @ step / (step @ step or 1), 0, 1)
            touched |= minkowski(X, start + along[:, None] * step) <= reach
        return touched
