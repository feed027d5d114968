"""Points, error curves and predictions as CSV."""

from itertools import compress

from knn_app.analysis.predictions import Predictions
from knn_app.analysis.tuning import Tuning
from knn_app.files.unlabelled import SecondFile
from knn_app.files.writing import as_it_came, guarded, write_csv
from knn_app.scene.scene import Scene
from knn_core import Curve


def points_csv(scene: Scene) -> bytes:
    names, points = scene.dataset.class_names, scene.points
    header, rows = list(scene.dataset.features), points.features.tolist()
    if scene.settings.regressing:
        return write_csv([header, *rows])
    labelled = ([*row, names[label]] for row, label in zip(rows, points.y, strict=True))
    return write_csv([[*header, "class"], *labelled])


def squared_errors_csv(curve: Curve) -> bytes:
    columns = curve.k, curve.train_error, curve.cv_error, curve.cv_std_error
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return write_csv([["k", "train_error", "cv_error", "cv_std_error"], *rows])


def curve_csv(tuning: Tuning) -> bytes:
    """The test error is included only once it has been revealed."""
    columns = 4 if tuning.test_error is None else 5
    header = ["k", "train_error", "cv_error", "cv_std_error", "test_error"]
    rows = (tuning.at(k) for k in tuning.ks.tolist())
    return write_csv(row[:columns] for row in (header, *rows))


def predictions_csv(second: SecondFile, found: Predictions, names: tuple[str, ...]) -> bytes:
    """Every row as it came, with its class. A row that could not be read gets none."""
    table = second.table
    usable = compress(table.rows.lines, found.rows.usable)
    labels = (guarded(names[label]) for label in found.points.y)
    outcomes = zip(labels, found.shares.tolist(), found.tied.astype(int).tolist(), strict=True)
    answers, width = dict(zip(usable, outcomes, strict=True)), len(table.names)
    header = map(as_it_came, table.header or table.names)
    rows: list[list[object]] = [[*header, "predicted", "vote_share", "tied"]]
    for line, given in sorted([*table.rows, *table.misfits, *table.summaries]):
        cells = [*map(as_it_came, given)] + [""] * (width - len(given))
        rows.append([*cells[:width], *answers.get(line, ("", "", "")), *cells[width:]])
    return write_csv(rows, guard=str)
