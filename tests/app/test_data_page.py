"""The data page: choosing the label, the sheet and the encoding, and classifying a second file."""

import csv
import datetime
import io
import re
from html import unescape

import numpy as np
import pytest
from frames import FrameMaker, download, send, upload, workspace_of
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from workbooks import book

RNG = np.random.default_rng(0)
BODIES = RNG.normal((170, 70, 40), (9, 12, 15), (60, 3)).round(2)
ROWS = [[*row, "ab"[row[0] - row[1] > 100]] for row in BODIES.tolist()]
HEAD = ["height", "weight", "age", "kind"]


def joined(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def opened(content, **link):
    workspace = workspace_of(page="data", ties="first", **link)
    upload(workspace, content)
    return workspace


def page(workspace):
    return unescape(FrameMaker().make(workspace)["html"])


def pick(workspace, name, value):
    op = "column" if name in ("x", "y", "label") else "reread"
    send(workspace, {"op": op, "name": name, "value": str(value)})


def predictions(workspace):
    text = download(workspace, "predictions").decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text)))


def predicted(workspace):
    header, *rows = predictions(workspace)
    return [row[header.index("predicted")] for row in rows]


def by_scikit_learn(columns, queries):
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(7))
    return peer.fit(BODIES[:, columns], [row[-1] for row in ROWS]).predict(queries).tolist()


QUERIES = [[181.3, 60.7], [158.1, 88.2], [172.4, 69.9]]


def test_the_page_asks_which_column_is_the_class():
    rows = ([row[-1], at % 2, *row[:2]] for at, row in enumerate(ROWS))
    workspace = opened(joined(["team", "fit", "height", "weight"], *rows))
    question = re.search("Which column is the class.*?</div>", page(workspace), re.DOTALL)[0]
    assert re.findall(r">(\w+)</span></button>", question) == ["team", "fit"]
    assert len(workspace.scene.points) == 200
    pick(workspace, "x", 3)  # which is no answer
    assert len(workspace.scene.points) == 200
    pick(workspace, "label", 1)
    dataset = workspace.scene.dataset
    assert (dataset.axes, dataset.named_classes) == (("height", "weight"), ("0", "1"))
    assert "Which column" not in page(workspace)


def test_the_sheet_is_named_and_can_be_changed_even_from_one_that_is_unusable():
    split = [["a", "b", "kind"], *(["1,234", "2,345", "a"] for _ in range(4))]
    workspace = opened(book(Odd=split, Words=[["none"]], Bodies=[HEAD, *ROWS], Few=ROWS[:9]))
    assert "Sheet “Odd”: 1,234" in str(workspace.notices[0])
    for sheet, count in (("Words", 200), ("Bodies", 60), ("Words", 60), ("Few", 9)):
        pick(workspace, "sheet", sheet)
        assert re.search(f'name="sheet"[^>]*data-value="{sheet}"', page(workspace))
        assert len(workspace.scene.points) == count


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_encoding_can_be_chosen_even_for_valid_utf8(lang):
    workspace = opened("x,y,z,label\n1,2,5,学校\n3,4,7,医院\n".encode("gbk"), lang=lang)
    assert re.search('name="encoding"[^>]*data-value="utf-8"', page(workspace))
    pick(workspace, "x", 2)
    pick(workspace, "encoding", "gb18030")
    dataset = workspace.scene.dataset
    assert (dataset.named_classes, dataset.axes) == (("医院", "学校"), ("z", "y"))
    assert 'name="encoding"' not in page(opened(joined(*ROWS)))


@pytest.mark.parametrize("first", [joined(HEAD, *ROWS), joined(*ROWS)], ids=["named", "bare"])
@pytest.mark.parametrize("header", [[HEAD[:2]], []], ids=["named", "bare"])
def test_a_second_files_columns_never_stand_in_for_others(first, header):
    workspace, expected = opened(first), by_scikit_learn([0, 1], QUERIES)
    upload(workspace, joined(*header, *QUERIES), "classify")
    assert predicted(workspace) == expected == ["b", "a", expected[2]]
    pick(workspace, "x", 1)  # the axes trade places
    assert predicted(workspace) == expected
    pick(workspace, "y", 2)
    assert "needs the columns" in page(workspace)
    assert "Download predictions" not in page(workspace)
    pick(workspace, "y", 0)
    assert predicted(workspace) == expected


def test_named_columns_match_by_name_or_are_refused():
    workspace = opened(joined(HEAD, *ROWS))
    for header in (["height", "age"], ["tall", "heavy"]):
        upload(workspace, joined(header, *QUERIES), "classify")
        assert "needs the columns “height” and “weight”" in str(workspace.notices[0])


def test_a_second_file_with_no_header_is_laid_out_like_the_first_less_its_label():
    workspace = opened(joined(*([row[-1], *row[:-1]] for row in ROWS)))
    upload(workspace, joined(*([*row, 33.3] for row in QUERIES)), "classify")
    assert predicted(workspace) == by_scikit_learn([0, 1], QUERIES)


@pytest.mark.parametrize(
    "leave",
    [
        lambda workspace: upload(workspace, joined(HEAD, *ROWS[:30])),
        lambda workspace: workspace.set("data", "moons"),
        lambda workspace: send(workspace, {"op": "undo"}),
    ],
    ids=["another file", "other data", "undo"],
)
def test_the_second_file_does_not_outlive_the_first(leave):
    workspace = opened(joined(HEAD, *ROWS))
    upload(workspace, joined(*QUERIES), "classify")
    assert "Classified 3 points" in page(workspace)
    leave(workspace)
    assert "Classified" not in page(workspace)
    assert workspace.tables.unlabelled is None


def test_a_second_sheet_of_the_same_workbook_can_be_classified():
    content = book(Train=[HEAD, *ROWS], Test=[HEAD[:2], *QUERIES])
    workspace = opened(content)
    upload(workspace, content, "classify")
    assert 'name="second_sheet"' in page(workspace)
    pick(workspace, "second_sheet", "Test")
    assert predicted(workspace) == by_scikit_learn([0, 1], QUERIES)


def test_percentages_and_units_mean_the_same_in_both_files():
    rows = [[seen / 100, seen % 7, "pass" if seen > 60 else "fail"] for seen in range(20, 100, 2)]
    styles = {f"A{line}": "0%" for line in range(2, 42)}
    workspace = opened(book(styles, Marks=[["seen", "mark", "result"], *rows]))
    upload(workspace, "seen,mark\n35%,3\n90%,3\n", "classify")
    assert predicted(workspace) == ["fail", "pass"]
    upload(workspace, "seen,mark\n0.35,3\n0.9,3\n", "classify")
    assert "such as 20% in the first file and 0.35 in this one" in str(workspace.notices[0])
    upload(workspace, "w,h,kind\n39 mm,1,a\n45 mm,2,b\n")
    upload(workspace, "w,h\n4 cm,1\n", "classify")
    assert "39 mm in the first file and 4 cm" in str(workspace.notices[0])


def test_the_download_leaves_cells_as_they_came():
    workspace = opened(joined(HEAD, *ROWS))
    header = ["height", "weight", "", "when", "change"]
    rows = [
        [170.125, 70, 1.234, datetime.date(2024, 3, 14), -0.35],
        [165, 61.5, "007", datetime.datetime(2024, 3, 14, 9, 30), "-"],
    ]
    upload(workspace, book({"E2": "0%"}, New=[header, *rows]), "classify")
    assert [row[:5] for row in predictions(workspace)] == [
        header,
        ["170.125", "70", "1.234", "2024-03-14", "-35%"],
        ["165", "61.5", "007", "2024-03-14 09:30:00", "-"],
    ]
    typed = [["170.50", "+70 kg", "-1e3"], ["165", "61 kg", "'=x"], ["Total", "131 kg", ""]]
    upload(workspace, joined(HEAD[:3], *typed), "classify")
    assert [row[:3] for row in predictions(workspace)[1:]] == typed


def test_k_comes_down_only_for_the_short_table_itself():
    workspace = opened("1,2,a\n3,4,b\n", k=5)
    assert workspace.scene.settings.k == 1
    pick(workspace, "x", 1)
    for rows, k in ((ROWS[:9], 3), (ROWS, 5)):
        upload(workspace, joined(*rows))
        assert workspace.scene.settings.k == k
    upload(workspace, joined(*ROWS[:9]))
    workspace.set("k", 2)
    upload(workspace, joined(*ROWS))
    assert workspace.scene.settings.k == 2


def test_totals_are_listed_apart_from_rows_with_gaps():
    html = page(opened("kind,w,h\na,1,2\na,2,3\nb,,8\nb,8,9\nTotal,11,22\n"))
    assert "missing or unreadable value, on line 4<" in html
    assert "sums up the others, on line 6<" in html
