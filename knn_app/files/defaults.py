"""The rules that pick the label and the axes where nobody has said which they are.

A name counts for most, then a column's place, then what its cells look like. Each list of doubts
runs from the gravest down, and the columns with the slightest doubts are taken.
"""

import re
from collections import Counter
from collections.abc import Collection
from itertools import islice

import numpy as np

from knn_app.files.cells import is_word
from knn_app.files.table import LABEL_NAMES, Table
from knn_app.settings import MAX_CLASSES

type Taken = Collection[int | None]

# These mark the label only in a column that could be one.
_OUTCOME_NAMES = re.compile(
    r"(is[ _.]?)?(surviv(ed|al)|default(ed)?|diagnosis|churn(ed)?|exited|attrition|purchased"
    r"|admit(ted)?|approved|passed|subscribed|deposit|fraud|spam)|.+[ _.](label|target)"
    r"|是否(生还|存活|违约|流失|购买|录取|及格)|诊断(结果)?",
    re.IGNORECASE,
)
_ID_NAMES = re.compile(
    r"(?i:(row|sample|record|case|obs|serial|user|student|customer|patient|passenger|subject|roll)?"
    r"[ _.]?(id|no\.?|nr\.?|index|idx|#)|(row|student)([ _.]?n(um|ame)\w*)?"
    r"|(.*[ _.])?(id|sample|serial|record|roll)([ _.]?code)?[ _.]?(number|num|no\.?|code)"
    r"|unnamed: 0|.*[ _.]id|.*(编号|序号|学号|行号|编码))|.*[a-z\u4e00-\u9fff](Id|ID|No)|"
)
_DATE_NAMES = re.compile(r"(.*[ _.])?(date|timestamp)|.*日期", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b.*")
_FLAGS = {"-1", "0", "1", "2"}


def label_candidates(table: Table, taken: Taken = ()) -> list[int]:
    """The label. Several columns if nothing settles it, and none if no column could be one."""
    if table.declared and table.declared.label not in (None, *taken):
        return [table.declared.label or 0]
    free = [column for column in range(len(table.names)) if column not in taken]
    likely = _likeliest_labels(table, free)
    # Ids, notes and empty columns do not take the first or the last place.
    numbers = [column for column in table.numeric if not _is_named_id(table, column)]
    placed = sorted({*likely, *numbers})
    first, last = placed[:1], placed[-1:]

    named = [c for c in free if LABEL_NAMES.fullmatch(table.names[c])]
    outcomes = [c for c in likely if _OUTCOME_NAMES.fullmatch(table.names[c])]
    outcomes += [c for c in last if c in likely and table.names[c] in ("y", "Y")]
    if named:  # the Titanic's passengers have a class, but the first column says who survived
        inside = named[-1] not in (*last, free[-1])
        return first if inside and set(first) & set(outcomes) else named[-1:]
    if outcomes:
        ends = [c for c in (*last, *first) if c in outcomes]
        return [_in_words(table, (ends or outcomes)[0], likely)]
    if table.origin.uncalculated and not table.values(free[-1]) and set(likely) <= set(numbers):
        return []  # the label may be that last column of formulas without results
    if set(last) & set(likely):
        return last
    repeating = [c for c in likely if _repeats(table, c)] or likely
    if any(column not in table.numeric for column in repeating):  # beside words, 0 to 9 is a score
        repeating = [c for c in repeating if c not in table.numeric or len(table.values(c)) <= 5]
    return sorted({_in_words(table, column, repeating) for column in repeating})


def axes(table: Table, label: int | None, taken: Taken, count: int) -> list[int]:
    """The first columns of numbers that measure something, in the file's order."""
    if not count:
        return []
    doubts: dict[int, tuple[bool, ...]] = {}
    has_finer = _has_fine_columns(table)
    for column in table.numeric:
        if column not in taken and not _is_named_id(table, column):
            doubts[column] = _axis_doubts(table, column, label, has_finer)
            if _is_named_label(table, column) and _is_copy(table, column, label):
                del doubts[column]
        if sum(not any(each) for each in doubts.values()) == count:
            break
    return sorted(sorted(doubts, key=doubts.__getitem__)[:count])


def features(table: Table, label: int | None) -> list[int]:
    """Every column of numbers that measures something, and does not give the label away."""
    return [
        column
        for column in table.numeric
        if column != label
        and not (_is_named_id(table, column) or any(_grave_doubts(table, column)))
        and not (_is_copy(table, column, label) and _repeats(table, column))
        and not (table.declared and column in table.declared.unmeasured)
    ]


def measurements(table: Table) -> list[int]:
    """Columns of numbers. Never ids by name, and those by look only if too few are left without."""
    numeric = [column for column in table.numeric if not _is_named_id(table, column)]
    measured = [column for column in numeric if not _looks_like_an_id(table, column)]
    return measured if len(measured) >= 2 else numeric


def _grave_doubts(table: Table, column: int) -> tuple[bool, ...]:
    return (
        table.is_mostly_missing(column),
        _looks_like_an_id(table, column),
        bool(_DATE_NAMES.fullmatch(table.names[column])),  # a spreadsheet's 45365
    )


def _axis_doubts(table: Table, column: int, label: int | None, has_finer: bool) -> tuple[bool, ...]:
    counts, values, rows = Counter(table.cells(column)), table.values(column), len(table.rows)
    is_coarse = len(values) <= 3 or (
        len(values) <= MAX_CLASSES and max(counts.values()) > 0.6 * rows
    )
    some = set(table.some_cells(column))
    return (
        *_grave_doubts(table, column),
        len(values) == 1 and rows > 2,
        _is_copy(table, column, label) and _repeats(table, column),
        bool(table.declared and column in table.declared.unmeasured),
        len(values) == 2 and rows >= (4 if values <= _FLAGS else 6),  # in fewer, it may be chance
        is_coarse and has_finer,  # a cabin's class, or a count that is mostly 0
        sum(map(is_word, some)) > 5,  # ticket numbers, some like PC 17599
    )


def _has_fine_columns(table: Table) -> bool:
    fine = (c for c in table.numeric if len(table.values(c)) > MAX_CLASSES)
    measured = (c for c in fine if not (_is_named_id(table, c) or _looks_like_an_id(table, c)))
    return len(list(islice(measured, 2))) == 2


def _likeliest_labels(table: Table, free: list[int]) -> list[int]:
    """In a very short file every column has few values, so having few is not enough."""
    free = [column for column in free if not all(map(_DATE.fullmatch, table.values(column)))]
    few = [column for column in free if 2 <= len(table.values(column)) <= MAX_CLASSES]
    few = [c for c in few if not _is_named_id(table, c) or len(table.values(c)) < len(table.rows)]
    has_words = any(c not in table.numeric and _repeats(table, c) for c in few)
    doubts = {column: _label_doubts(table, column, has_words) for column in few}
    least = min(doubts.values(), default=(True,))
    likeliest = [column for column in few if doubts[column] == least]
    if least[0]:  # one class is better than no answer
        return [column for column in free if len(table.values(column)) == 1][-1:] or likeliest[-1:]
    return likeliest


def _label_doubts(table: Table, column: int, has_words: bool) -> tuple[bool, ...]:
    numeric, values, rows = column in table.numeric, table.values(column), len(table.rows)
    return (
        numeric and len(table.numeric) < 3,  # it is needed as an axis
        2 * sum(cell in table.missing for cell in table.cells(column)) > rows,
        numeric and any(re.search("[.,]0*[1-9]", value) for value in values),  # a fraction
        len(values) == rows and (numeric or rows > 5),  # a measurement, or a name
        numeric and has_words and not _repeats(table, column),
    )


def _repeats(table: Table, column: int) -> bool:
    return 2 * len(table.values(column)) <= len(table.rows)


def _is_copy(table: Table, column: int, other: int | None) -> bool:
    """Whether the two divide the rows in the same way, as 1, 1, 2 and apple, apple, lemon do."""
    if other is None or not len(table.values(column)) == len(table.values(other)) <= MAX_CLASSES:
        return False
    pairs = set(zip(table.cells(column), table.cells(other), strict=True))
    return sum(table.missing.isdisjoint(pair) for pair in pairs) == len(table.values(column))


def _in_words(table: Table, column: int, among: list[int]) -> int:
    """Of a column and its copies, the one that makes the best legend."""
    copies = [other for other in among if other == column or _is_copy(table, column, other)]
    return max(copies, key=lambda copy: (copy not in table.numeric, copy))


def _is_named_label(table: Table, column: int) -> bool:
    name = table.names[column]
    return bool(LABEL_NAMES.fullmatch(name) or _OUTCOME_NAMES.fullmatch(name))


def _is_named_id(table: Table, column: int) -> bool:
    return bool(table.header and _ID_NAMES.fullmatch(table.header[column]))


def _looks_like_an_id(table: Table, column: int) -> bool:
    """1, 2, 3, … anywhere; or long, unrounded, different numbers in a first column with no name."""
    cells = list(filter(None, table.rows.column(column, slice(100))))
    if len(cells) < 3 or not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return False
    numbers = np.array([int(cell) for cell in cells], dtype=np.int64)
    steps = np.diff(numbers)
    if steps.min() >= 1 and np.mean(steps == 1) >= 0.8:
        return True
    return bool(
        (column == 0 and not table.header)
        and np.median(numbers) >= (1000 if steps.min() >= 1 else 100_000)
        and np.mean(numbers % 10 == 0) <= 0.5
        and len(set(cells)) >= 0.8 * len(cells)
    )
