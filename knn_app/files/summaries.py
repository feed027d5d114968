"""Rows that sum up other rows, such as a total, and so are not points."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from knn_app.files.cells import readings, value_of
from knn_app.files.rows import Row
from knn_app.settings import MAX_CLASSES

_STATISTICS: dict[str, Callable[..., Any]] = {
    r"(?:.{1,40} |sub)?totals?|sum|summe|gesamt|合\s*计|总\s*计|小计|总和|.{0,40}汇总": np.sum,
    r"mean|average|avg|平均[值数分]?|均值": np.mean,
    r"median|中位数": np.median,
    r"min(?:imum)?|最小值": np.min,
    r"max(?:imum)?|最大值": np.max,
    r"sd|st\.? ?d(?:ev)?|标准差": partial(np.std, ddof=1),
}
_TITLE = re.compile(f"(?:{'|'.join(f'({words})' for words in _STATISTICS)})[.:：]?", re.IGNORECASE)
_MOST_TITLES = 50  # beyond that, it is a column of ordinary words


def summary_lines(rows: list[Row], numeric: list[int], mark: str) -> set[int]:
    """Max may be a pupil and Average a class, so a row's figures must bear its title out."""
    titled = list(_titled(rows))
    uses = Counter(title for _, title, _ in titled)
    titled = [each for each in titled if uses[each[1]] <= MAX_CLASSES][-_MOST_TITLES:]
    if not titled:
        return set()
    values = np.array(
        [[value_of(readings(row.cells[c]), mark) for c in numeric[:8]] for row in rows]
    )
    found: list[int] = []
    for at, title, statistic in titled:
        above = np.setdiff1d(np.arange(at), found)
        groups = above, above[above > max(found, default=-1)]
        if (statistic is np.sum and at == len(rows) - 1 > 1 and uses[title] == 1) or any(
            _agrees(values[at], values[group], statistic) for group in groups
        ):
            found.append(at)
    return {rows[at].line for at in found}


def _titled(rows: list[Row]) -> Iterator[tuple[int, str, Callable[..., Any]]]:
    """A title comes first in its row. That of a total may also come last, in the label's place."""
    for at, (_, cells) in enumerate(rows):
        first = next(filter(None, cells), "")
        if match := _TITLE.fullmatch(first) or _TITLE.fullmatch(cells[-1]):
            statistic = list(_STATISTICS.values())[(match.lastindex or 1) - 1]
            if match[0] == first or statistic is np.sum:
                yield at, match[0], statistic


def _agrees(claimed: Any, values: Any, statistic: Callable[..., Any]) -> bool:
    """In at least two columns, as closely as rounding allows."""
    agreeing = 0
    for figure, column in zip(claimed.tolist(), values.T, strict=True):
        if len(given := column[np.isfinite(column)]) > 1:
            decimals = len(f"{figure:.6f}".rstrip("0").partition(".")[2])
            agreeing += abs(statistic(given) - figure) <= 0.51 * 10.0**-decimals
    return agreeing >= 2
