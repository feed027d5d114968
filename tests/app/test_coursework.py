"""Practising, doing homework, marking it, and printing questions."""

import csv
import io
import re
import subprocess
import zipfile
from html import escape, unescape

import numpy as np
import pytest
from driver import CHECKOUT, KNN_LAB
from frames import AWKWARD, FrameMaker, assert_valid, download, figure, send, workspace_of

from knn_app.exercises import codes
from knn_app.exercises.homework import Assignment
from knn_app.exercises.topics import from_scene, generate, solve
from knn_app.scene.links import parse
from knn_app.session.resuming import take_snapshot
from knn_app.session.workspace import Workspace
from knn_app.settings import TOPIC_NAMES
from knn_app.text import catalogue

SAY = catalogue("en")
SET = Assignment(7, 4, ("distance", "vote", "search"))
LINK = "page=practice&mode=homework&topics=distance,vote,search&count=4&set=7"


def do(workspace, name, value=""):
    send(workspace, {"op": "exercise", "name": name, "value": value})
    return FrameMaker().make(workspace)


def check(workspace, text):
    do(workspace, "answer", text)
    return unescape(do(workspace, "check")["html"])


def reloaded(workspace):
    again = Workspace({})
    stored = {
        "snapshot": take_snapshot(workspace).to_parts(),
        "preferences": workspace.preferences.stored(),
    }
    send(again, {"op": "resume", "locale": "en"} | stored)
    return again


def code_of(student, wrong=(), assignment=SET):
    right = [solve(assignment.question(student, i), SAY).answer for i in range(assignment.length)]
    given = tuple("99" if i in wrong else each for i, each in enumerate(right))
    return codes.write(codes.Homework(student, assignment, given))


def run(folder, *arguments):
    return subprocess.run([KNN_LAB, *arguments], cwd=folder, capture_output=True, encoding="utf-8")


def marks_in(folder):
    rows = csv.DictReader(io.StringIO((folder / "marks.csv").read_text("utf-8-sig")))
    return {row["student"]: row for row in rows}


def test_a_wrong_answer_gets_a_hint_and_then_the_solution():
    number = next(n for n in range(1, 99) if generate("distance", "practice", n).p == 2)
    question, workspace = (
        generate("distance", "practice", number),
        workspace_of(page="practice", question=number),
    )
    squares = sum((a - b) ** 2 for a, b in zip(question.points[0], question.query, strict=True))
    assert "Please give one number" in check(workspace, "far")
    for _ in range(2):  # the same answer again costs nothing
        page = check(workspace, squares)
        assert "You still have to take the root" in page
        assert "Answer:" not in page
    workspace = reloaded(workspace)
    assert f"Answer: {solve(question, SAY).answer}" in check(workspace, "99")
    assert "✓" not in check(workspace, squares**0.5)
    do(workspace, "next")
    assert "✓1" in check(workspace, solve(generate("distance", "practice", number + 1), SAY).answer)
    assert "✓1" in FrameMaker().make(reloaded(workspace))["html"]


@pytest.mark.parametrize("topic", TOPIC_NAMES)
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_nothing_that_is_sent_depends_on_the_answer_until_it_is_asked_for(topic, lang, monkeypatch):
    workspace = workspace_of(page="practice", topic=topic, lang=lang)
    for module in ("topics", "answers"):
        monkeypatch.setattr(f"knn_app.exercises.{module}.answer_to", None)
    frame = FrameMaker().make(workspace)
    assert_valid(frame)
    drawn = {shape["name"].split()[0] for shape in frame["layout"]["shapes"]}
    assert (drawn - {"query", "input"}, frame["images"]) == (
        {"splits"} if topic == "search" else set(),
        [],
    )
    monkeypatch.undo()
    assert "knn-working" in do(workspace, "reveal")["html"]


def test_clicks_on_points_build_the_answer():
    workspace = workspace_of(page="practice", topic="build")
    taps = figure(FrameMaker().make(workspace), "question")["targets"]["tap"]
    answer = solve(generate("build", "practice", 1), SAY).answer
    for row in [0, 0, *(int(each) - 1 for each in re.findall(r"\d", answer))]:
        send(workspace, taps[row]["edit"])
    assert "Right:" in do(workspace, "check")["html"]


@pytest.mark.parametrize("saved", ["", "[]", '{"number": 1e999}', '{"number": "x"}', "KNN1-A-0"])
def test_damaged_progress_starts_afresh(saved):
    workspace = workspace_of(page="practice")
    workspace.preferences = workspace.preferences.saving("practice distance", saved)
    assert "Question 1" in FrameMaker().make(workspace)["html"]


def test_a_lecturers_link_holds_the_homework_and_nothing_else():
    lecturer = workspace_of([(0, 0)], [0], page="practice", mode="set", present=1, count=4, set=7)
    for topic in set(TOPIC_NAMES) - set(SET.topics):
        do(lecturer, topic, "0")
    send(lecturer, {"op": "panel", "name": "share", "base": "http://lab/"})
    link = unescape(
        re.search('type="url" readonly value="(.*?)"', FrameMaker().make(lecturer)["panel"])[1]
    )
    assert link == f"http://lab/?{LINK}&v=1"


def test_homework_goes_from_the_page_to_the_marks(tmp_path):
    workspace = workspace_of(**parse(LINK))
    do(workspace, "student", " 李  明 ")
    for index in range(3):
        workspace.set("question", index + 1)
        page = do(
            workspace, "answer", solve(SET.question("李明", index), SAY).answer if index else "99"
        )
        assert not re.search(
            "knn-working|knn-feedback", page["html"] + do(workspace, "reveal")["html"]
        )
        workspace = reloaded(workspace)
    do(workspace, "student", "Somebody else")
    assert "knn-answered" not in FrameMaker().make(workspace)["html"]
    do(workspace, "student", "李 明")
    workspace.set("question", 5)
    assert "One question has no answer" in FrameMaker().make(workspace)["html"]
    (tmp_path / "a.txt").write_bytes(content := download(workspace, "entry"))
    assert len(content) < 100
    assert run(tmp_path, "mark", "a.txt", "--out", "marks.csv").returncode == 0
    assert list(marks_in(tmp_path)["李 明"].values())[1:7] == ["2", "4", "0", "1", "1", "0"]


def test_each_student_has_their_own_variant_whatever_the_capitals():
    assert SET.question("ＡＢ 12", 1) == SET.question("ab12", 1)
    assert len({repr(SET.question(str(number), 1)) for number in range(100)}) == 100


def test_bad_entries_are_named_and_the_rest_are_marked(tmp_path):
    folder = tmp_path / "in"
    (folder / "deep").mkdir(parents=True)
    wrapped = "\r\n".join(re.findall(".{1,20}", code_of("s2", wrong=[0]).lower()))
    altered = code_of("s4")
    files = {
        "1.txt": code_of("s1").encode(),
        "deep/2.txt": f"Dear lecturer,\n{wrapped}\nThanks".encode("utf-16"),
        "3.txt": code_of("s3")[:-12].encode(),
        "4.txt": (altered[:12] + "AB"[altered[12] == "A"] + altered[13:]).encode(),
        "5.txt": code_of("s5", assignment=SET._replace(length=1)).encode(),
        "6.txt": code_of("S1", wrong=[1, 2]).encode(),
        "7.png": bytes(range(256)) * 9,
        "8.txt": code_of('=HYPERLINK("x")').encode(),
        "9.txt": b"KNN2-AAAA",
        ".DS_Store": b"\0",
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        archive.writestr("s9/onlinetext.html", f"<p>{escape(code_of('s9'))}</p>")
        archive.writestr("s9/copy.txt", code_of("s9"))
    done = run(tmp_path, "mark", "in", "absent.txt")
    scores = {name: row["score"] for name, row in marks_in(tmp_path).items()}
    assert scores == {'\'=HYPERLINK("x")': "4", "s1": "2", "s2": "3", "s9": "4"}
    assert "1.txt, with 4" in marks_in(tmp_path)["s1"]["notes"]
    for named in [
        "1.txt has an entry of S1 that is replaced",
        "3.txt has a code that is cut short",
        "4.txt has a code that is damaged",
        "5.txt has answers by s5 to other homework: set 7, with 1 question on",
        "7.png ",
        "9.txt has a code that is from a newer",
        "copy.txt has an entry of s9 that is repeated",
        "absent.txt cannot be opened",
    ]:
        assert named in done.stderr
    assert (done.returncode, done.stderr.count("\n")) == (0, 8)
    assert (
        run(tmp_path, "mark", "in", "--homework", LINK.replace("count=4", "count=1")).returncode
        == 0
    )
    assert list(marks_in(tmp_path)) == ["s5"]


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "gb18030"), ("\t", "utf-16")]
)
def test_a_course_systems_export_is_read_by_row(tmp_path, separator, encoding):
    with (tmp_path / "export.CSV").open("w", encoding=encoding, newline="") as file:
        rows = [
            [f"学生{n}", f"<p>{code_of(str(n), range(n % 5))}</p>\nbye", "10"] for n in range(30)
        ]
        csv.writer(file, delimiter=separator).writerows(
            [["姓名", "答案", "x"], *rows, ["张三", "", "0"]]
        )
    done = run(tmp_path, "mark", "export.CSV")
    marks = marks_in(tmp_path)
    assert [int(marks[str(n)]["score"]) for n in range(30)] == [4 - n % 5 for n in range(30)]
    assert marks["3"]["source"] == "export.CSV, row 5 (学生3 10)"
    assert done.stderr == "export.CSV, row 32 (张三 0) holds no code.\n"


def test_the_challenge_is_scored_again_from_its_drawing(tmp_path):
    workspace = workspace_of(lesson="challenge")
    for label, x in enumerate((-2, 2)):
        path = (np.random.default_rng(label).normal(x, 0.3, (20, 2))).round(2).tolist()
        send(workspace, {"op": "add", "path": path, "reach": 0, "label": label})
    send(workspace, {"op": "guess"})
    send(workspace, {"op": "panel", "name": "challenge"})
    frame = do(workspace, "student", "s1")
    assert "3 of 4" in frame["lesson"]
    (tmp_path / "a.txt").write_text(
        re.search('value="(KNN1.*?)"', frame["panel"])[1] + " " + code_of("s1")
    )
    (tmp_path / "b.txt").write_text(codes.write(codes.Challenge("s2", "lesson=vote")))
    assert "unknown challenge" in run(tmp_path, "mark", ".").stderr
    [row] = marks_in(tmp_path).values()
    assert (row["score"], row["goals_met"], row["goals"]) == ("4", "3", "4")


def test_released_codes_are_still_marked(tmp_path):
    """Never change this sample to make a test pass."""
    assert run(tmp_path, "mark", CHECKOUT / "tests/samples/codes.txt").stderr == ""
    [row] = marks_in(tmp_path).values()
    assert list(row.values())[:13] == ["学生 01", "6", "8", *"10111011", "1", "4"]


def test_no_other_file_is_overwritten(tmp_path):
    for name in ("grades.csv", "solutions.html"):
        (tmp_path / name).write_text(code_of("s1"))
    for arguments in (["mark", "solutions.html", "--out", "grades.csv"], ["worksheet", "."]):
        assert "not as kNN Lab wrote it" in run(tmp_path, *arguments).stderr
    assert {path.read_text() for path in tmp_path.iterdir()} == {code_of("s1")}


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["worksheet", "a", "--variants", "0"], "from 1 to 200"),
        (["worksheet", "a", "--topics", "vote,trees"], "no topic “trees”"),
        (["mark", "a", "--homework", "page=curve"], "the whole link"),
        (["mark", "a"], "nothing to mark"),
    ],
)
def test_a_mistyped_command_is_told_why(tmp_path, arguments, says):
    done = run(tmp_path, *arguments)
    assert (says in done.stderr, "Traceback" in done.stderr, done.returncode > 0) == (
        True,
        False,
        True,
    )


def test_the_command_and_the_buttons_print_the_same_sheets(tmp_path):
    run(tmp_path, "worksheet", "out", "--seed", "5", "--variants", "3", "--url", "http://lab/")
    workspace = workspace_of(page="practice", mode="set", set=5, variants=3)
    questions, solutions = (
        (tmp_path / f"out/{n}.html").read_text("utf-8") for n in ("questions", "solutions")
    )
    assert download(workspace, "questions").decode() == questions
    assert download(workspace, "solutions").decode() == solutions.replace("http://lab/", "")
    assert not re.search("<ol|href|src=|url\\(|<script", questions)
    assert len({*re.findall("<article>.*?</article>", questions, re.S)}) == 24
    printed = [each for n in (1, 2, 3) for each in Assignment(5, 8, TOPIC_NAMES).printed(n)]
    assert re.findall("<b>Answer: (.*?)</b>", solutions) == [solve(q, SAY).answer for q in printed]


@pytest.mark.parametrize("page", ["playground", "build", "search", "regression"])
@pytest.mark.parametrize(
    "rules", [{}, {"weights": "distance", "standardize": 1, "p": 1.5, "lang": "zh"}]
)
def test_a_small_scene_becomes_a_question(page, rules):
    drawn = np.random.default_rng(0).normal(size=(12, 2)), [0, 1, 4] * 4
    for X, y in [*AWKWARD[1:], drawn, (drawn[0] * [1e-3, 1e6] + 7, drawn[1])]:
        y = [0] * len(y) if page == "regression" else y
        workspace = workspace_of(X, y, page=page, data="blank", k=3, **rules)
        question, solution = (
            download(workspace, kind).decode() for kind in ("question", "solution")
        )
        assert ("<ol" in question, "<ol" in solution) == (False, True)
        assert not re.search(r"\b(nan|inf)\b", solution)
    assert from_scene(workspace_of(n=13).scene, SAY) is None


def test_the_founding_example_is_solved_with_its_tie():
    workspace = workspace_of(data="four-points")
    assert (
        "A tied vote goes to the tied class with the nearest"
        in download(workspace, "question").decode()
    )
    assert "Answer: Class 3" in download(workspace, "solution").decode()
