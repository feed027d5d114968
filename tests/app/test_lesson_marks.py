"""Marks in a lesson's picture, links to the glossary, recaps, and the menu."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from frames import FrameMaker, assert_valid, figure, frame_of, lines, send, workspace_of

from knn_app.lessons.fields import LessonError
from knn_app.lessons.reading import read_lessons
from knn_app.session.workspace import Workspace

SCENE = "scene = 'data=six-points'\nsay = 'Look.'\n"


@pytest.fixture
def opened(tmp_path):
    def open_lesson(step, head="title = 'Mine'", lang="en"):
        (tmp_path / "mine.toml").write_text(f"{head}\n[[step]]\n{step}\n", "utf-8")
        read_lessons.cache_clear()
        workspace = Workspace({"lesson": "mine"}, lang, read_lessons(tmp_path))
        for name in re.findall('data-figure="(.*?)"', FrameMaker().make(workspace)["html"]):
            send(
                workspace,
                {"op": "screen", "figure": name, "width": 358, "height": 300, "density": 1},
            )
        return workspace

    return open_lesson


def labels(parts):
    marks = [each for each in parts["layout"].get("annotations", []) if each.get("name") == "mark"]
    return {each["text"]: (each["x"], each["y"]) for each in marks}


def test_the_street_is_drawn_once_the_student_has_answered():
    before, after = (frame_of(lesson="near", revealed=revealed) for revealed in (0, 1))
    assert not lines(before, "mark street")
    [street] = lines(after, "mark street")
    assert street.tolist() == [[4, 4], [1, 4], [1, 1]]
    assert labels(after)["Along the streets: 6"] == (1, 4)
    assert labels(frame_of(lesson="near", lang="zh"))["直线距离：4.24"] == (2.5, 2.5)
    assert {"A (5, 1)", "B (4, 4)"} <= set(labels(before))
    assert_valid(after)


def test_marks_follow_the_scene_and_leave_with_its_points():
    workspace, frames = workspace_of(lesson="near", part=2), FrameMaker()
    assert labels(frames.make(workspace)) == {"A: 4": (5, 1), "B: 4.24": (4, 4)}
    send(workspace, {"op": "set", "name": "p", "value": 1})
    workspace.scene = workspace.scene.moving(0, (3, 2))
    assert labels(frames.make(workspace)) == {"A: 3": (3, 2), "B: 6": (4, 4)}
    for other in (
        workspace.scene.erasing(np.array([True, False])),
        workspace.scene.with_setting("data", "iris"),
    ):
        workspace.scene = other
        assert not labels(frames.make(workspace))


def test_the_wrong_point_is_clear_of_the_query_even_on_a_phone():
    workspace = workspace_of(lesson="memorise", part=2, revealed=1)
    gap = np.subtract(
        labels(FrameMaker().make(workspace))["Wrong label"], workspace.scene.queries[0]
    )
    assert np.hypot(*gap) / workspace.view.viewport("playground").unit > 25


def test_a_mark_replaces_a_points_coordinates_on_the_kd_trees_plane():
    frame = frame_of(lesson="tree", part=4, revealed=1)
    written = [each["text"] for each in frame["layout"]["annotations"]]
    assert (len(written), labels(frame)) == (6, {"Nearest: (2, 3)": (2, 3)})
    assert not labels(figure(frame, "search-tree"))


def test_planes_side_by_side_each_have_their_own_k(opened):
    marks = (
        "marks = [{at = [0, 0], text = 'k is {k}'},{at = [1, 0], text = 'One', when = 'k == 1'}]"
    )
    frame = FrameMaker().make(opened(f"scene = 'page=compare&n=40&k=5'\nsay = 'Look.'\n{marks}"))
    assert list(labels(figure(frame, "compare-small"))) == ["k is 1", "One"]
    assert list(labels(figure(frame, "compare-chosen"))) == ["k is 5"]


def test_a_label_stays_text_and_inside_the_plot(opened):
    text = r"<b>R&D</b> costs \$5 or \$6, which is a lot"
    frame = FrameMaker().make(
        opened(f"{SCENE}marks = [{{at = [9, 6], side = 'right', text = '{text}'}}]")
    )
    [mark] = [each for each in frame["layout"]["annotations"] if each.get("name")]
    assert mark["text"] == "&lt;b&gt;R&amp;D&lt;/b&gt; costs &#36;5 or &#36;6, which is a lot"
    assert mark["xshift"] < 0


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ("marks = [{text = 'A'}]", "marks, number 1, at: it is missing"),
        ("marks = [{at = [1]}]", r"at: it must be \[x, y\]"),
        ("marks = [{at = [1, nan]}]", r"at: it must be \[x, y\]"),
        ("marks = [{at = {x = 1}}]", r"at: it must be \[x, y\]"),
        ("marks = [{at = 'radius'}]", "“radius” is not a place"),
        ("marks = [{at = 'point row=7'}]", "this scene has no “point row=7”"),
        ("marks = [{at = 'query', shape = 'box'}]", "shape: it must be one of"),
        ("marks = [{at = 'query', shape = 'street'}]", "from: a line or a street needs it"),
        ("marks = [{at = 'query', side = ['up']}]", "side: it must be one of"),
        ("marks = [{at = 'query', text = '$k$'}]", "cannot hold a formula"),
        ("marks = [{at = 'query', when = 'k is 1'}]", "is not a comparison"),
        ("marks = [" + "{at = 'query'}," * 41 + "]", "at most 40"),
        ("reveal_marks = []", "asks nothing"),
        ("recap = 'All.'", "recap: it must be a list of texts"),
        ("recap = ['{folds|these}']", "recap: the glossary has no “folds”. It has knn, "),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_is_named(opened, fields, says):
    with pytest.raises(LessonError, match=f"^mine.toml, step 1, .*{says}"):
        opened(SCENE + fields)


def test_words_link_to_the_glossary_except_inside_a_button(opened):
    step = """scene = ''
say = 'A {fold|<i>group</i>}, and $|a| = {b|c}$.'
ask = 'So?'
choices = [{text = 'A {tie|draw}', when = 'n > 0'}, {text = 'No', when = 'n == 0'}]
answer = 'So.'"""
    card = FrameMaker().make(opened(step, "title = 'On {k|k}'"))["lesson"]
    assert re.findall('data-term="(.*?)">(.*?)</button>(.)', card) == [
        ("fold", "&lt;i&gt;group&lt;/i&gt;", ",")
    ]
    assert "A draw" in card


def menu_of(workspace):
    send(workspace, {"op": "panel", "name": "lessons"})
    return FrameMaker().make(workspace)["panel"]


def test_the_menu_has_chapters_pictures_and_a_tick_for_each_finished_lesson():
    workspace = workspace_of()
    for name, part in (("near", 4), ("vote", 4), ("challenge", 1)):
        send(workspace, {"op": "lesson", "name": name, "part": part})
    assert workspace.preferences.finished == ("near",)
    send(workspace, {"op": "guess"})  # handing a drawing in is enough
    chapters = [each.split("<li>")[1:] for each in menu_of(workspace).split("<h3>")[1:]]
    assert [len(chapter) for chapter in chapters] == [2, 4, 2, 5]
    cards = [card for chapter in chapters for card in chapter]
    assert [i for i, card in enumerate(cards, start=1) if "knn-tick" in card] == [2, 9]
    pictures = {re.search("<svg.*?</svg>", card)[0] for card in cards}
    assert len(pictures) == 13
    assert all(len(ElementTree.fromstring(each)) >= 2 for each in pictures)


@pytest.mark.parametrize(
    "scene",
    ["data=blank", "page=curve&n=1", "page=curve&n=2", "page=cost", "n=1&voronoi=1", "k=999&p=inf"],
)
def test_any_scene_has_a_picture_and_a_lesson_needs_no_chapter(opened, scene):
    menu = menu_of(opened(f"scene = '{scene}'\nrecap = ['All.']"))
    assert ("<h3>" in menu, "nan" in menu, 'viewBox="0 0 180 135"' in menu) == (False, False, True)


def test_snapping_shows_the_whole_numbers_that_are_far_enough_apart():
    for data, axes in (("six-points", {0, 1}), ("worst-case", set())):
        workspace = workspace_of(data=data)
        workspace.view.snap = True
        grid = lines(FrameMaker().make(workspace), "grid")
        fixed = [(int(line[0, 0] != line[1, 0]), line[0]) for line in grid]
        assert {axis for axis, _ in fixed} == axes
        assert all(start[axis].is_integer() for axis, start in fixed)
