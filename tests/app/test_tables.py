"""Kinds of table that classes use: which rows and columns are read, and when the reader asks."""

import datetime
import io
import re

import numpy as np
import pytest
from scipy.io import arff
from workbooks import book, rewritten

from knn_app.files import read_points
from knn_app.problems import Problem


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        if isinstance(content, str):
            content = content.replace(" / ", "\n").encode()
        (tmp_path / "table").write_bytes(content)
        return read_points(tmp_path / "table", **options)

    return read


def names(points):
    return points.x_name, points.y_name, points.label_name


def table(rows=60, **columns):
    """A CSV whose columns are each made from a seeded generator and the number of rows."""
    rng = np.random.default_rng(0)
    cells = zip(*(make(rng, rows) for make in columns.values()), strict=True)
    return "\n".join(",".join(map(str, row)) for row in (columns, *cells))


def one_of(*values, p=None):
    return lambda rng, n: rng.choice(values, n, p=p)


def measured(rng, n):
    return rng.normal(30, 9, n).round(2)


def counting(rng, n):
    return range(1, n + 1)


def headerless(content):
    return content.partition("\n")[2]


NOTES = "% Collected 1988 by 2 people / % Checked 1990 by 3 experts / % Revised 1992 by 4 students"
POTS = (
    f"{NOTES} / @relation pots / @attribute width numeric / @attribute 'rim height' real"
    " / @attribute kind {jug,cup} / @data / 1,2,jug / ?,3,cup / 4,5,cup"
)


@pytest.mark.parametrize("mark", "%#")
@pytest.mark.parametrize("separator", [",", " ", "\t", ";"])
def test_comments_are_neither_points_nor_skipped_rows(read, mark, separator):
    data = '1.5,2.5,a / % 7,8,c / % a 5" pot, 2, 3 / 3.5,4.5,b'.replace(",", separator)
    points = read(f"{NOTES} / {data} / % the end".replace("%", mark))
    assert points.X.tolist() == [[1.5, 2.5], [3.5, 4.5]]
    assert (points.y.tolist(), points.skipped) == (["a", "b"], [])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("# made in 2024 / # w h kind / 1.5 2 a / 3 4 b", ("w", "h", "kind")),
        ("#,w,h,kind / 7,1.5,2,a / 9,3,4,b", ("w", "h", "kind")),
        ("% cover,h,kind / 1.5,2,a / 3,4,b", ("% cover", "h", "kind")),
        ("kind,w,h / #ff0000,1.5,2 / blue,3,4", ("w", "h", "kind")),
        ("#1,1.5,2,a / #2,3,4,b", ("x2", "x3", "x4")),
    ],
)
def test_a_header_or_a_point_may_begin_like_a_comment(read, content, expected):
    points = read(content)
    assert (names(points), points.X.tolist()) == (expected, [[1.5, 2], [3, 4]])


def test_an_arff_file(read):
    points = read(POTS)
    assert names(points) == ("width", "rim height", "kind")
    assert (points.X.tolist(), points.skipped) == ([[1, 2], [4, 5]], [10])


def test_an_arff_file_is_read_as_scipy_reads_it(read):
    rng = np.random.default_rng(0)
    kinds = rng.choice(["'tall jug'", "cup", "'a,b'"], 40)
    rows = [f"{rng.integers(1, 6)},{rng.normal():.3f},{rng.normal():.3e},{kind}" for kind in kinds]
    content = "\n".join(
        [
            NOTES.replace(" / ", "\n"),
            "@RELATION pots\n@ATTRIBUTE shelf {1,2,3,4,5}",
            "@ATTRIBUTE w\tREAL\n@ATTRIBUTE h NUMERIC",
            "@ATTRIBUTE kind {'tall jug',cup,'a,b'}\n\n@DATA",
            *sorted(rows, key=lambda row: "'" not in row),
            "%\n%",
        ]
    )
    points, (truth, _) = read(content), arff.loadarff(io.StringIO(content))
    assert points.X.tolist() == np.column_stack([truth["w"], truth["h"]]).tolist()
    assert (points.y.tolist(), points.skipped) == (truth["kind"].astype(str).tolist(), [])


def test_arff_weights_comments_escapes_and_missing_classes(read):
    points = read(POTS.replace("?,3,cup", r"2 3 'Bo\'s', {5} % odd / 6,7,?"))
    assert (points.y.tolist(), points.skipped) == (["jug", "Bo's", "cup"], [11])


@pytest.mark.parametrize(
    "header",
    [
        "kind,n,w,h,shelf / d,c,c,c,d / class,meta,,,",
        "kind,n,w,h,shelf / a b,discrete,continuous,continuous,top low / c",
        "cD#kind,i#n,C#w,h,shelf",
    ],
)
def test_orange_says_which_columns_are_which(read, header):
    points = read(f"{header} / a,5,1.5,2,top / b,9,3,4,top / a,7,5,6,low".replace(",", "\t"))
    assert (names(points), len(points.y), points.skipped) == (("w", "h", "kind"), 3, [])


FRUIT = (
    "fruit_label,fruit_name,subtype,mass,width / 1,apple,gala,190,8.4 / 1,apple,fuji,180,8.0"
    " / 2,lemon,lisbon,120,6.1 / 2,lemon,meyer,118,5.9"
)
YES_NO, PORT, SEX = one_of("Yes", "No"), one_of(*"SCQ"), one_of("male", "female")
RARE = one_of(0, 1, 2, 3, 4, p=[0.72, 0.1, 0.06, 0.06, 0.06])
SCORE = one_of(*range(1, 11), p=[0.73] + [0.03] * 9)


def tickets(rng, n):
    return [f"{'PC ' * (row % 4 == 0)}{rng.integers(10**5)}" for row in range(n)]


def codes(rng, n):
    return rng.integers(60_000, 1_400_000, n)


DEFAULTS = {
    "Orange's type rows": ("w\th\tkind / c\tc\td / \t\tclass / 1\t2\ta / 3\t4\tb", "w h kind"),
    "the class twice": (FRUIT, "mass width fruit_name"),
    "the class twice, with no telling name": (
        "n,fruit,mass,width / 1,a,19,8.4 / 1,a,18,8 / 2,b,12,6 / 2,b,11,5 / 3,c,7,2 / 3,c,8,1",
        "mass width fruit",
    ),
    "an outcome first": (
        table(Survived=one_of(0, 1), Age=measured, Fare=measured, Embarked=PORT),
        "Age Fare Survived",
    ),
    "a ship's passengers": (
        table(
            300,
            PassengerId=counting,
            Survived=one_of(0, 1),
            Pclass=one_of(1, 2, 3),
            Sex=SEX,
            Age=measured,
            SibSp=RARE,
            Ticket=tickets,
            Fare=measured,
            Embarked=PORT,
        ),
        "Age Fare Survived",
    ),
    "passengers with a class": (
        table(survived=YES_NO, age=measured, fare=measured, **{"class": PORT}, alone=YES_NO),
        "age fare survived",
    ),
    "defaults on a loan": (
        table(default=YES_NO, student=YES_NO, balance=measured, income=measured),
        "balance income default",
    ),
    "an outcome among the features": (
        table(age=measured, default=YES_NO, balance=measured, y=YES_NO),
        "age balance y",
    ),
    "the last place, before a name": (
        table(
            w=measured, h=measured, sex=SEX, team=PORT, who=lambda _, n: map("p{}".format, range(n))
        ),
        "w h team",
    ),
    "a short table with its class first": (
        "k,w,h,d / a,1,2,3 / a,2,3,3 / b,7,8,5 / b,8,9,6",
        "w h k",
    ),
    "an id with no name": (
        "1000025,5,1,2 / 1002945,5,4,2 / 1015425,8,7,4 / 1016277,6,8,4",
        "x2 x3 x4",
    ),
    "unsorted ids, and scores that are mostly 1": (
        headerless(table(200, id=codes, a=one_of(*range(1, 11)), b=SCORE, c=SCORE, k=one_of(2, 4))),
        "x2 x3 x5",
    ),
    "round prices are no ids": ("221900,3,1.5,a / 538000,4,2,b / 604000,2,1,a", "x1 x2 x4"),
    **{
        name: (f"{name},w,h,kind / 842,1,2.5,a / 17,3,4,b / 9001,5,6,a", "w h kind")
        for name in ("ID number", "Sample code number", "id_no", "Date")
    },
    "two-valued and constant": (
        "1,0,0.99,-0.05,g / 1,0,0.42,0.18,b / 0,0,0.71,0.33,g / 1,0,0.12,0.45,b",
        "x3 x4 x5",
    ),
    "two-valued, with nothing better": ("0,0,a / 0,1,a / 1,0,b / 1,1,b", "x1 x2 x3"),
    "a column that is mostly empty": ("a,b,c,k / ,1,2.5,p / 7,3,4,q / ,5,6,p", "b c k"),
    "days and rooms are not units": (
        "day,room,w,h,k / 3 Jan,1班,1,2.5,p / 4 Jan,2班,3,4,q / 9 Jan,3班,5,6,p",
        "w h k",
    ),
    "distances as names": ("100m,400m,k / 11.2,49,p / 10.9,48,q", "100m 400m k"),
}


@pytest.mark.parametrize("kind", DEFAULTS)
def test_default_columns(read, kind):
    content, expected = DEFAULTS[kind]
    points = read(content)
    assert (names(points), points.skipped) == (tuple(expected.split()), [])


def test_a_named_copy_of_the_label_is_not_a_feature_even_as_a_last_resort(read):
    with pytest.raises(ValueError, match="two columns of numbers are needed"):
        read(re.sub(r",(width|\d\.\d)", "", FRUIT))


def test_where_nothing_settles_the_label_the_candidates_are_named(read):
    content = table(colour=PORT, ripe=one_of(0, 1), w=measured, h=measured)
    with pytest.raises(ValueError, match="could be the class: colour, ripe"):
        read(content)
    assert names(read(content, label="ripe")) == ("w", "h", "ripe")
    assert names(read(content, x="ripe")) == ("ripe", "w", "colour")


BODY = "kind,w,h / a,1,2 / a,2,3 / b,7,8 / b,8,9"


@pytest.mark.parametrize(
    ("content", "skipped"),
    [
        (f"{BODY} / Total,18,22", [6]),
        (f"{BODY} / 合计,17,20", [6]),  # out of date
        (f"{BODY} / Sum,18,22 / Mean,4.5,5.5 / SD,3.51,3.51 / Max,8,9", [6, 7, 8, 9]),
        ("kind,w,h / a,1,2 / a,2,3 / Subtotal,3,5 / b,7,8 / b,8,9 / Subtotal,15,17", [4, 7]),
        ("w,h,kind / 1,2,a / 2,3,a / 7,8,b / 8,9,b / 18,22,TOTAL", [6]),
        ("id,w,h,kind / p,1,2,0 / q,2,3,0 / r,7,8,1 / s,8,9,1 / Average,4.5,5.5,0.5", [6]),
    ],
)
def test_rows_that_sum_up_the_others_are_reported(read, content, skipped):
    points = read(content)
    assert (points.X.tolist(), points.skipped) == ([[1, 2], [2, 3], [7, 8], [8, 9]], skipped)


@pytest.mark.parametrize(
    "content",
    [
        f"{BODY} / Average,5,2",
        f"{BODY} / total,18,1 / total,3,3",
        "name,w,h,kind / Al,1,2,a / Bo,2,3,b / Cy,5,1,a / Max,3,2,b",
        "1,1,Poor / 3,3,Good / 2,2,Average",
    ],
)
def test_a_class_or_a_pupil_may_be_named_like_a_summary(read, content):
    assert read(content).skipped == []


@pytest.mark.parametrize("separator", [",", ", ", "\t", ";", "   "])
@pytest.mark.parametrize("unit", [" mm", "kg", " °C", " mg/dL", "厘米", " m²"])
def test_one_unit_in_every_cell(read, separator, unit):
    rows = "bill,wing,kind / 39.1@,181@,a / 40.3@,195@,b / NA,190@,b / -2@,186@,a"
    points = read(rows.replace(",", separator).replace("@", unit))
    assert (names(points), points.skipped) == (("bill", "wing", "kind"), [4])
    assert points.X.tolist() == [[39.1, 181], [40.3, 195], [-2, 186]]


def test_another_unit_is_never_taken_for_the_same(read):
    points = read("w,h,kind / 39 mm,1,5kg / 40 mm,2,5kg / 4 cm,3,9kg / 42 mm,4,9kg")
    assert (points.skipped, points.y.tolist()) == ([4], ["5kg", "5kg", "9kg"])


def test_one_label_after_decimal_commas_is_not_a_unit(read):
    assert read("5,1 3,5 a / " * 70 + "6,2 2,9 b").X[-1].tolist() == [6.2, 2.9]


def test_a_percentage_is_the_same_number_in_a_workbook_and_in_text(read):
    rows = [["seen", "mark", "kind"], [0.35, 1, "a"], [0.07, 2, "b"], [1, 3, "a"], [0.125, 4, "b"]]
    styles = {"A2": "0%", "A3": "0.00%", "A4": "0%", "B2": '0"%"', "B3": r"0\%", "B4": '0"%"'}
    text = read("seen,mark,kind / 35%,1,a / 7%,2,b / 100%,3,a / 12.5%,4,b")
    assert read(book(styles, Marks=rows)).X.tolist() == text.X.tolist()
    assert text.X[:, 0].tolist() == [35, 7, 100, 12.5]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (
            "w,h,k / 1,2,a / 3,4,b" + " / 5,n.d.,a / 6,?,b" * 2 + " / 7,8,b / 1,,a",
            "5 of the 8 rows",
        ),
        ("w,h,k / 1,2,a / 3,4,b" + " / 5,6," * 3, "line 4 has “” in column “k”"),
        ("1,2,a / 3,4,b" + " / 5 x,a" * 3, "line 3 has 2 cells and not 3"),
        (POTS.replace("@data", "@attribute more real / @data"), "has 3 cells and not 4"),
        ("+1 1:0.7 2:1 / -1 1:0.5 3:-1", "libsvm"),
        (POTS.replace("1,2,jug", "{0 1, 2 cup}"), "sparse ARFF"),
    ],
)
def test_a_file_that_would_be_misread_is_refused(read, content, says):
    with pytest.raises(ValueError, match=says):
        read(content)


def test_notes_under_a_short_table_do_not_count_against_it(read):
    assert len(read("w,h,k / 1,2,a / 3,4,b / Notes / Measured by Bo / in the rain").y) == 2


HEAD = ["w", "h", "kind"]
DOZEN = [HEAD, *([row / 4, row % 5, "ab"[row % 2]] for row in range(12))]


def test_the_sheet_is_named_and_can_be_chosen(read):
    content = book(Totals=[HEAD, [1, 2, "a"], [3, 4, "b"]], Data=DOZEN, Empty=[])
    assert (read(content).sheet, len(read(content).y)) == ("Data", 12)
    assert len(read(content, sheet="totals").y) == len(read(content, sheet=0).y) == 2
    with pytest.raises(ValueError, match="no sheet “Pots”. The sheets are: Totals, Data, Empty"):  # noqa: RUF043
        read(content, sheet="Pots")
    with pytest.raises(ValueError, match="Sheet “Empty”"):
        read(content, sheet=2)
    with pytest.raises(ValueError, match="not a workbook"):
        read(BODY, sheet=0)


def test_limits_apply_to_the_sheet_that_is_read(read):
    row = b"<row>" + b"<c><v>1</v></c>" * 3 + b"</row>"
    content = book(Few=DOZEN, Many=[[987, 654]])
    content = rewritten(content, rb"<row[^>]*><c[^>]*><v>987.*</row>", row * 30_000)
    assert len(read(content).y) == 12
    with pytest.raises(ValueError, match=r"Sheet “Many”: .* limit of 20,000 points"):
        read(content, sheet="Many")


def test_a_workbooks_errors_are_missing_labels_and_its_escapes_are_undone(read):
    labels = ["a", "#N/A", "a_x000D_", "#DIV/0!", "b_x000D_\n"]
    points = read(book(Data=[HEAD, *([row, 0.5, kind] for row, kind in enumerate(labels))]))
    assert (points.y.tolist(), points.skipped) == (["a", "a", "b"], [3, 5])


def test_dates_are_neither_axes_nor_a_default_label(read):
    days = [[datetime.date(2024, 3, 1 + row % 2), row / 2, row * row] for row in range(12)]
    with pytest.raises(ValueError, match="No column looks like the class"):
        read(book(Data=[["day", "w", "h"], *days]))
    assert set(read(book(Data=days), label=0).y) == {"2024-03-01", "2024-03-02"}


@pytest.mark.parametrize("result", [b"", b"<v></v>", b"<v>0</v>"])
@pytest.mark.parametrize("column", [1, 2])
def test_formulas_that_were_never_calculated_are_named(read, column, result):
    rows = [HEAD, *([*row[:column], "=A2*2", *row[column + 1 :]] for row in DOZEN[1:])]
    content = rewritten(book(Data=rows), rb"</f><v ?(/>|></v>)", b"</f>" + result)
    with pytest.raises(
        ValueError, match=f"never calculated, such as the one in cell {'ABC'[column]}2"
    ):
        read(content)


def test_formulas_that_are_calculated_or_not_needed_do_no_harm(read):
    content = book(Data=[[*HEAD, "more"], *([*row, "=A2*2"] for row in DOZEN[1:])])
    assert len(read(content).y) == 12
    calculated = rewritten(content, rb"</f><v ?(/>|></v>)", b"</f><v>2.5</v>")
    assert set(read(calculated, y="more", label="kind").X[:, 1]) == {2.5}


def test_a_strict_workbook_is_named(read):
    strict = b"purl.oclc.org/ooxml/spreadsheetml/main"
    content = rewritten(
        book(Data=DOZEN), rb"schemas.openxmlformats.org/spreadsheetml/2006/main", strict
    )
    with pytest.raises(ValueError, match="Strict Open XML"):
        read(content)


def test_the_encoding_can_be_given(read):
    content = "x,y,label\n1,2,学校\n3,4,医院\n".encode("gbk")
    assert content.decode("utf-8")  # which is why no guess can be sure
    assert read(content, encoding="gbk").y.tolist() == ["学校", "医院"]
    assert (
        read(BODY.replace(" / ", "\n").encode("utf-8-sig"), encoding="utf-8").label_name == "kind"
    )
    for wrong in ("ascii", "no such thing", "hex"):
        with pytest.raises(ValueError, match=f"in the encoding “{wrong}”"):
            read(content, encoding=wrong)


@pytest.mark.parametrize(
    "clean", [POTS, DEFAULTS["Orange's type rows"][0], f"{NOTES} / {BODY} / Total,18 mm,22"]
)
def test_a_mangled_file_of_these_kinds_loads_or_gets_a_message(read, clean):
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(150):
        content = bytearray(clean.replace(" / ", "\n").encode())
        for at in rng.integers(len(content), size=rng.integers(1, 4)):
            content[at : at + rng.integers(5)] = rng.choice(list(b",'\"\n\t 0{}%#@\\"), 2).tolist()
        try:
            outcomes.add(bool(np.isfinite(read(bytes(content)).X).all()))
        except Problem:
            outcomes.add("message")
    assert outcomes == {True, "message"}


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (NOTES, "empty"),
        ("id,w,h / 1,2.5,3 / 2,4,1.5 / 3,7,2", "two columns of numbers are needed"),
        (
            book(Data=[["a", "b", "c", "kind"], *([r[0], r[0], r[1], "=A2>1"] for r in DOZEN[1:])]),
            "never calculated",
        ),
    ],
    ids=["only comments", "ids", "formulas"],
)
def test_nothing_stands_in_for_a_label_that_is_not_there(read, content, says):
    with pytest.raises(ValueError, match=says):
        read(content)
