"""Reading tables as people save them."""

import io
import json
import zipfile
from collections import Counter

import numpy as np
import openpyxl
import pytest
from driver import CHECKOUT

from knn_app.files import read_points
from knn_app.problems import Problem

WILD = CHECKOUT.parent / "shared" / "data" / "wild"
HEADER = ["id", "width", "height", "kind"]
ROWS = [
    [1, 1.5, -20.25, "apple"],
    [2, 0.25, 1300.5, "pear"],
    [3, 7.0, 4.5, "apple"],
    [4, -3.125, 0.0, "plum"],
]


@pytest.fixture
def read(tmp_path):
    def read(content, **columns):
        path = tmp_path / "TABLE.CSV"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_points(path, **columns)

    return read


def joined(rows, separator=",", cell=str, end="\n"):
    return "".join(separator.join(map(cell, row)) + end for row in rows)


def workbook(*sheets):
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def comma(value):
    return str(value).replace(".", ",")


TABLE = [HEADER, *ROWS]
SAVED = {
    "plain": joined(TABLE),
    "no header": joined(ROWS),
    "no header or ids": joined(row[1:] for row in ROWS),
    "label first": joined([row[3], *row[1:3]] for row in TABLE),
    "upper case": joined([[name.upper() for name in HEADER], *ROWS]),
    "title": "Fruit, measured in 2024\n\n" + joined(TABLE),
    "padded title": "Fruit,,,\nSource:,market,,\n,,,\n" + joined(TABLE),
    "title and no header": "My fruit\n" + joined(ROWS),
    "blank rows": joined(TABLE, end="\r\n\r\n,,,\r\n"),
    "old Mac line ends": joined(TABLE, end="\r"),
    "trailing separators": joined(TABLE, end=",\n"),
    "semicolons": joined(TABLE, ";"),
    "Excel's separator line": "sep=;\n" + joined(TABLE, ";"),
    "decimal commas": joined(TABLE, ";", comma),
    "decimal commas and tabs": joined(TABLE, "\t", comma),
    "decimal commas in quotes": joined(TABLE, ",", lambda value: f'"{comma(value)}"'),
    "space after comma": joined(TABLE, ", "),
    "Chinese commas": joined(TABLE, "，"),
    "one space": joined(TABLE, " "),
    "aligned": joined(TABLE, "", lambda value: f"{value:>12}"),
    "aligned, spaces in names": joined([["id", "my width", "my height", "kind"], *ROWS], "   "),
    "R's row names": joined([HEADER[1:], *ROWS], " "),
    "pandas' numbered header": joined([["", 0, 1, 2], *ROWS]),
    "repeated header": joined([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "thousands": joined(TABLE, "\t").replace("1300.5", "1,300.50").replace("-", "−"),
    "numbers in the title": "Lab,3,2024,spring\n" + joined(TABLE),
    "student numbers": joined([["StudentNo", *HEADER[1:]], *([r[0] ** 5, *r[1:]] for r in ROWS)]),
    "Markdown": joined((["", *r, ""] for r in [HEADER, ["---"] * 4, *ROWS]), " | "),
    "a few notes": joined([[*HEADER, "note"], [*ROWS[0], "redo"], *ROWS[1:]]),
    "workbook": workbook(TABLE),
    "workbook of text": workbook([list(map(str, row)) for row in TABLE]),
    "workbook with a cover": workbook([["Read me"]], [["Fruit"], [], *([None, *r] for r in TABLE)]),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_way_of_saving_gives_the_same_points(read, form):
    points = read(SAVED[form])
    assert points.X.tolist() == [row[1:3] for row in ROWS]
    assert (points.y.tolist(), points.skipped) == ([row[3] for row in ROWS], [])


@pytest.mark.parametrize(
    ("encoding", "header", "labels"),
    [
        *((name, "密度,含糖率,类别", "甲乙") for name in ("utf-8", "utf-8-sig", "utf-16", "gbk")),
        ("utf-16-le", "身高,体重,性别", "男女"),
        ("gbk", "身高,体重,性别", "男女"),
        ("gbk", "x,y,label", ["苹果", "橘子"]),
        ("cp1252", "Größe,Länge,Klasse", ["groß", "klein"]),
        ("cp1252", "largeur,hauteur,espèce", ["café", "thé"]),
    ],
)
def test_encodings(read, encoding, header, labels):
    rows = [[row / 7, row % 5, labels[row % 2]] for row in range(16)]
    points = read(f"{header}\n{joined(rows)}".encode(encoding))
    assert [points.x_name, points.y_name, points.label_name] == header.split(",")
    assert set(points.y) == set(labels)


@pytest.mark.parametrize("rows", [6, 300])
@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        *(("gbk", text) for text in ("甲 乙", "男 女", "好瓜 坏瓜", "A类 B类", "合格 不合格")),
        *(("cp1252", text) for text in ("Größe Süd", "ação reação", "déçu ravi", "½ ¼")),
        *((name, "😀 好") for name in ("gb18030", "utf-8", "utf-8-sig", "utf-16-be")),
    ],
)
def test_two_repeated_labels_are_enough_to_tell_the_encoding(read, encoding, labels, rows):
    column = labels.split() * (rows // 2)
    table = joined([[row / 7, row % 5, label] for row, label in enumerate(column)])
    assert read(f"x,y,label\n{table}".encode(encoding)).y.tolist() == column


def test_the_only_accent_may_come_late_in_a_large_file(read):
    assert read("1.25,2.25,plain cake\n" * 15_000 + "1,2,café\n").y[-1] == "café"


@pytest.mark.parametrize("save", [joined, workbook])
def test_labels_stay_as_typed(read, save):
    labels = ["01", "1", "None", "NA", "甲", "<b>a</b>", "1.0", "%{x}", "nan"]
    rows = [["x", "y", "label"], *([row + 0.5, 2, label] for row, label in enumerate(labels))]
    assert read(save(rows)).y.tolist() == labels


def test_unusable_rows_are_skipped_and_listed_by_line(read):
    points = read(
        "Title\n\nx,y,note,class\n1.5,2,,A\n,2,,A\n\nNA,3,,B\n1,inf,,A\n2,two,,B\n"
        '3,4,,\n3,4,,NA\n5,6\n7,8,"two\nlines",B\n1,2,3,4,5\n9,9.5,,A\n'
    )
    assert points.X.tolist() == [[1.5, 2], [7, 8], [9, 9.5]]
    assert points.skipped == [5, 7, 8, 9, 10, 11, 12, 15]


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("x,y,label\n1,2,+\n2,3,-\n-,4,+\n4,5,-\n", list("+--")),
        ("2.1,7.8,target\n7.1,3,clutter\n4.5,4.6,target\n", ["target", "clutter", "target"]),
        ("h,w,kind,note\n1.1,2,a,\n2.2,3,b,x\n3.3,1,a,\n4.4,5,b,y\n5.5,2,a,\n", list("ababa")),
        ("h w kind\n2.1 7 Iris setosa\n7.1 3 virginica\n", ["Iris setosa", "virginica"]),
    ],
)
def test_labels_that_look_like_something_else(read, content, labels):
    assert read(content).y.tolist() == labels


def test_a_workbooks_padded_numbers_are_labels_as_shown(read):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in (1, 2):
        book.active.append([row + 0.5, 2, row])
        book.active.cell(row, 3).number_format = "00"
    book.save(out)
    assert read(out.getvalue()).y.tolist() == ["01", "02"]


def test_a_first_row_with_a_gap_is_not_a_header(read):
    points = read("?,2.5,A\n1.5,2,B\n3,4.5,A\n")
    assert (points.x_name, points.skipped, len(points.y)) == ("x1", [1], 2)


def test_the_default_columns_and_choosing_others(read):
    rng = np.random.default_rng(0)
    rows = [[i + 1, 900 + 7 * i, *rng.random(3), i % 3, "mf"[i % 2]] for i in range(30)]
    content = joined([["n", "Student ID", "a", "b", "c", "Class", "sex"], *rows])
    found = read(content)
    assert (found.x_name, found.y_name, found.label_name) == ("a", "b", "Class")
    assert read(content.replace("Class", "group")).label_name == "sex"
    chosen = read(content, x="C", y=0, label="sex")
    assert (chosen.X[1].tolist(), chosen.y[1]) == ([rows[1][4], 2], "f")
    assert read(content, y="a").x_name == "b"


def test_the_founding_example_as_a_file(read):
    points = read("1,2,1\n4,3,2\n2,2,3\n1,1,1")
    assert (points.X.tolist(), points.y.tolist()) == (
        [[1, 2], [4, 3], [2, 2], [1, 1]],
        list("1231"),
    )


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ('age,pay,class\n31,"52,000",A\n45,"9,500",B\n', 52_000),
        ("age;pay;class\n31;52,125;A\n45;9,500;B\n", 52.125),
        ("age;pay;class\n31,5;52.000;A\n45;9.500;B\n", 52_000),
        ("age\tpay\tclass\n31\t52,000\tA\n45\t1,009,500\tB\n", 52_000),
        (workbook([["age", "pay", "class"], [31, 52.125, "A"], ["4,5", 9.5, "B"]]), 52.125),
    ],
)
def test_three_digits_after_a_mark(read, content, first):
    assert read(content).X[0, 1] == first


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("", "empty"),
        ("\n ,, \n", "empty"),
        ("x,y,label\n", "No row holds two numbers"),
        (joined([i / 3, i / 7] for i in range(30)), "No column looks like the class"),
        (joined([["x", "y", "label"], *([i / 3, 1, i] for i in range(11))]), "11 different values"),
        ("x,y,label\n1,2,\n3,4,\n", "No row has numbers in both"),
        ("x,y,label\n1,5,2,5,A\n3,1,4,2,B\n", "3 names but line 2 has 5 values"),
        ("age\tpay\tclass\n31\t52,000\tA\n45\t9,500\tB\n", "52,000 in column “pay”, line 2"),
        ("2,07,7,78,a\n7,11,3,04,b\n", "2,07 on line 1 could be one number or two"),
        ('1,2,"A\n' + "3,4,B\n" * 9, "quotation mark"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "neither text nor"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old .xls"),
        (workbook(TABLE)[:900], "damaged"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_an_unusable_file_names_the_cause(read, content, says):
    with pytest.raises(ValueError, match=says):
        read(content)


def test_a_missing_file_or_column_is_named(read, tmp_path):
    with pytest.raises(ValueError, match="no column “depth”. The columns are: id, width"):  # noqa: RUF043
        read(joined(TABLE), x="depth")
    with pytest.raises(ValueError, match="Cannot open"):
        read_points(tmp_path / "nothing.csv")


def test_the_limits_are_exact(read):
    rows = [[i / 7, i / 3, i % 10] for i in range(20_001)]
    assert len(read(joined(rows[1:])).y) == 20_000
    for content in (joined(rows), joined(rows) * 9, workbook(rows * 2)):
        with pytest.raises(ValueError, match="limit of 20,000 points"):
            read(content)
    with pytest.raises(ValueError, match="limit of 10 MB"):
        read(b"1,2,A\n" * 2_000_000)


def test_a_workbook_that_unpacks_to_far_more_is_not_unpacked(read, monkeypatch):
    out = io.BytesIO(workbook(TABLE))
    with zipfile.ZipFile(out, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/padding.xml", bytes(70 * 2**20))
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(ValueError, match="unpacks to more than"):
        read(out.getvalue())


@pytest.mark.parametrize("form", ["title", "decimal commas", "aligned", "workbook"])
def test_a_mangled_file_loads_or_gets_a_message(read, form):
    rng, outcomes = np.random.default_rng(0), set()
    clean = SAVED[form] if form == "workbook" else SAVED[form].encode()
    for _ in range(150):
        content = bytearray(clean)
        for at in rng.integers(len(content), size=rng.integers(1, 9)):
            content[at : at + rng.integers(9)] = rng.choice(list(b',;"\n\t 0.-e\xff\0'), 2).tolist()
        try:
            outcomes.add(bool(np.isfinite(read(bytes(content)).X).all()))
        except Problem:
            outcomes.add("message")
    assert outcomes <= {True, "message"}


@pytest.mark.skipif(
    not WILD.exists(), reason="the files from the wild are not beside this checkout"
)
def test_files_from_the_wild():
    for name, expected in json.loads((WILD / "expected.json").read_text("utf-8")).items():
        points = read_points(WILD / name)
        assert Counter(points.y.tolist()) == expected["class_counts"], name
        assert points.X[[0, -1]].tolist() == [expected["first_point"], expected["last_point"]], name
