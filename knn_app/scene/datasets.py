"""The data that a visitor can pick, or bring."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache, cached_property
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from knn_app.files.columns import ChosenColumns, Column, Features, pick_numbers, pick_points
from knn_app.files.table import Table
from knn_app.memo import memo
from knn_app.scene.packaged import PACKAGED, packaged_table
from knn_app.settings import MAX_CLASSES, MEASURED, Settings
from knn_core import SHAPES, Population, make_population
from knn_core.arrays import Bools, Floats, Ints
from knn_core.data.functions import FUNCTIONS, REACH, NoisyFunction
from knn_core.projection import Components
from knn_core.scaling import Scaling

type Spot = tuple[float, float]

_WIDER = 1.6  # a regression's input gets this much more room than its target


@dataclass(frozen=True, eq=False)
class Points:
    """Training points. They never change, so the same object means the same points."""

    X: Floats  # (n, 2): where each is drawn
    y: Ints  # (n,): a class's number fixes its name, colour and marker, whoever else is present
    full: Floats | None = None  # (n, d): the features, if they are more than the picture shows

    def __post_init__(self) -> None:
        self.X.flags.writeable = self.y.flags.writeable = False

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: Ints | Bools) -> Points:
        return Points(self.X[rows], self.y[rows], None if self.full is None else self.full[rows])

    @cached_property
    def fingerprint(self) -> bytes:
        """The same for equal points, whoever holds them, so that they can share their answers."""
        content = hashlib.blake2b(repr((self.features.shape, self.y.dtype, self.X.dtype)).encode())
        for part in (self.X, self.y, *([] if self.full is None else [self.full])):
            content.update(part.tobytes())
        return content.digest()

    @property
    def features(self) -> Floats:
        """What the model sees."""
        return self.X if self.full is None else self.full

    @property
    def projected(self) -> bool:
        """If so, a region or a circle in the plane would be untrue of the model."""
        return self.full is not None

    @property
    def bulk(self) -> int:
        """How many points of the plane would take as much room."""
        return self.features.size // 2


NO_POINTS = Points(np.empty((0, 2)), np.empty(0, dtype=np.intp))


@dataclass(frozen=True, eq=False)
class Source:
    """The table that points were read from."""

    name: str
    table: Table
    choice: ChosenColumns
    skipped: list[int]  # lines
    private: bool
    features: tuple[int, ...] = ()  # the model's columns, if they are more than the two axes

    @property
    def starts_principal(self) -> bool:
        return not self.private and PACKAGED[self.name].principal


class Probe(NamedTuple):
    """A query with more than two features."""

    values: tuple[float, ...]
    row: int | None = None  # if it is one of the points, which then has no vote


@dataclass(frozen=True)
class Dataset:
    points: Points
    named_classes: tuple[str, ...]
    axes: tuple[str, str] = ("x", "y")
    queries: tuple[Spot, ...] = ()
    in_view: tuple[Spot, ...] = ()  # places that the view includes even where no point is
    population: Population | None = None  # what generated the points
    stretch: Spot = (1.0, 1.0)  # lengths along x and y that are drawn equally long
    source: Source | None = None
    private: bool = False  # a visitor's own rows, which stay out of links until they ask
    lowered_k: tuple[int, int] | None = None  # from and to, for a short table
    function: NoisyFunction | None = None  # what generated the points of a regression
    more_features: tuple[str, ...] = ()  # the model's, the axes among them, if more than two
    components: Components | None = None  # drawn in place of the two axes

    @property
    def features(self) -> tuple[str, ...]:
        return self.more_features or self.axes

    def project(self, values: Floats) -> Floats:
        """Where points with these features are drawn."""
        if self.components:
            return self.components.apply(values)
        return values[:, [self.features.index(axis) for axis in self.axes]]

    def with_values(self, values: Floats, labels: Ints, principal: bool = False) -> Dataset:
        """With a column for each of its `features`, drawn on its axes or on `principal` ones."""
        dataset = replace(self, components=Components.learn(values) if principal else None)
        X = dataset.project(values)
        points = Points(X, labels, values if self.more_features else None)
        return replace(dataset, points=points, stretch=(1.0, 1.0) if principal else _spreads(X))

    @property
    def class_names(self) -> tuple[str, ...]:
        """A name for every class that can be drawn."""
        letters = ascii_uppercase[len(self.named_classes) :]
        unused = (letter for letter in letters if letter not in self.named_classes)
        return (*self.named_classes, *unused)[:MAX_CLASSES]

    def k_on_leaving(self, k: int) -> int:
        """A k that was brought down for this data goes back up, unless it was changed since."""
        return self.lowered_k[0] if self.lowered_k and self.lowered_k[1] == k else k

    def first_queries(self) -> tuple[Spot, ...]:
        """Where the queries start: unless stated, amid the points, where classes tend to meet."""
        middle = self.points.X.mean(axis=0) if len(self.points) else np.zeros(2)
        x, y = tidied(middle[None], np.array(self.stretch) / 100)[0].tolist()
        return self.queries or ((x, y),)


def _spreads(X: Floats) -> Spot:
    wide, high = np.maximum(Scaling.learn(X).spread, 1e-100).tolist()
    return wide, high


def tidied(spots: Floats, finest: Floats) -> Floats:
    """Rounded to the fewest decimals that keep lengths of `finest` along x and y."""
    decimals = (-np.floor(np.log10(finest))).astype(int).tolist()
    rounded = [list(map(round, spot, decimals, strict=True)) for spot in spots.tolist()]
    return np.array(rounded).reshape(-1, 2)


def load(settings: Settings) -> Dataset:
    if settings.data in FUNCTIONS:
        function = NoisyFunction(settings.data, settings.noise, settings.seed)
        x, y = function.sample(settings.n)
        points = Points(np.column_stack([x, y]), np.zeros(len(x), dtype=np.intp))
        return Dataset(
            points,
            ("A",),
            queries=((0.6, 0.0),),
            in_view=((-REACH, -1.5), (REACH, 1.5)),
            stretch=(1 / _WIDER, 1.0),
            function=function,
        )
    if settings.data not in SHAPES:
        return _fixed(settings.data, settings.regressing)
    return memo(_generated, tuple(settings.recipe.items()), settings.classes)


def _generated(recipe: tuple[tuple[str, Any], ...], classes: int) -> Dataset:
    dials = dict(recipe)
    shape, n = dials.pop("data"), dials.pop("n")
    population = make_population(shape, **dials)
    names = tuple(ascii_uppercase[:classes])
    return Dataset(Points(*population.sample(n)), names, population=population)


def from_table(
    name: str,
    table: Table,
    x: Column,
    y: Column,
    label: Column,
    features: Features = None,
    private: bool = False,
) -> Dataset:
    """The axes must be among the features. Raises Problem if the columns cannot be used."""
    found = pick_points(table, x, y, label, features)
    names, labels = np.unique(found.y, return_inverse=True)
    axes, used = (found.x_name, found.y_name), tuple(found.feature_names)
    more = used if len(used) > 2 else ()
    columns = tuple(map(table.names.index, more))
    source = Source(name, table, found.choice, found.skipped, private, columns)
    empty = Dataset(
        NO_POINTS, tuple(names.tolist()), axes, source=source, private=private, more_features=more
    )
    values = found.X[:, [used.index(each) for each in empty.features]]
    return empty.with_values(values, labels, bool(more) and source.starts_principal)


def numbers_from_table(
    name: str, table: Table, x: int | None, y: int | None, private: bool = False
) -> Dataset:
    """For regression, where y is the number to predict. Raises Problem as `from_table` does."""
    X, skipped = pick_numbers(table, x, y)
    wide, high = _spreads(X)
    return Dataset(
        Points(X, np.zeros(len(X), dtype=np.intp)),
        ("A",),
        (table.names[x or 0], table.names[y or 0]),
        stretch=(max(wide / _WIDER, 1e-100), high),
        source=Source(name, table, ChosenColumns(x, y, None), skipped, private),
        private=private,
    )


@cache
def _fixed(name: str, regressing: bool) -> Dataset:
    if name in MEASURED:
        table, about = packaged_table(name), PACKAGED[name]
        if regressing:
            x, y = map(table.names.index, about.regression or about.axes)
            return numbers_from_table(name, table, x, y)
        return from_table(name, table, *about.axes, about.label)
    if name == "four-points":
        points = Points(np.array([[1.0, 2], [4, 3], [2, 2], [1, 1]]), np.array([0, 1, 2, 0]))
        queries = (2.0, 3.0), (1.0, 0.0)
        return Dataset(points, ("1", "2", "3"), queries=queries, in_view=((-1, -2), (5, 4.5)))
    if name == "six-points":
        X = np.array([[2.0, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]])
        points = Points(X, np.array([0, 0, 1, 0, 1, 1]))
        return Dataset(points, ("A", "B"), queries=((3.0, 4.5),), in_view=((0, 0), (10, 9)))
    if name == "worst-case":  # every point of a circle that has whole-number coordinates
        X = np.argwhere(np.add.outer(*[np.arange(-65, 66) ** 2] * 2) == 65**2).astype(float) - 65
        return Dataset(Points(X, (X[:, 0] > 0).astype(np.intp)), ("A", "B"), queries=((0.0, 0.0),))
    return Dataset(NO_POINTS, ("A",) if regressing else ("A", "B"), in_view=((-4, -3), (4, 3)))
