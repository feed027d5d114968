"""On every screen and in both languages, no words overlap or are clipped, and all is in reach."""

import pytest
from layout import SCREENS, Screen, faults_on, send, setting, survey

from knn_app.session.workspace import Workspace
from knn_app.settings import PAGES

pytestmark = pytest.mark.streamlit_only  # both hosts show the same pages

LESSONS = Workspace({}).lessons
LINKS = [f"page={page}" for page in PAGES] + [
    "page=curve&data=penguins&holdout=1&reveal=1&odd=1",
    "page=variance&data=iris",
    "data=wine",
    "page=practice&topic=search",
    "page=practice&topic=vote",
    "page=practice&mode=set",
    "page=practice&mode=homework",
    "data=cancer&features=all",
    "data=digits&features=all&page=confusion",
    "page=digits&wrong=2&right=1&k=30",
    "page=regression&chart=parts",
    "page=regression&chart=error&data=penguins",
    "page=search&data=six-points&k=3&step=1000000",
]


def assert_none(faults):
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.mark.parametrize("link", LINKS)
def test_a_page_fits_every_screen(visit, link):
    assert_none(survey(visit(link), link))


@pytest.mark.parametrize("name", LESSONS)
def test_every_step_of_a_lesson_fits_every_screen(visit, name):
    lab, faults = visit(f"lesson={name}"), []
    for part, step in enumerate(LESSONS[name].steps, start=1):
        for revealed in (False, True) if step.ask or step.goals else (False,):
            send(lab, {"op": "lesson", "name": name, "part": part, "revealed": revealed})
            faults += survey(lab, f"lesson={name}&part={part}{'&revealed=1' * revealed}")
    assert_none(faults)


@pytest.mark.parametrize("page", ["curve", "folds", "search"])
def test_the_unfolded_options_fit_too(visit, page):
    lab = visit(f"page={page}")
    lab.page.get_by_text("More options").click()
    assert_none(survey(lab, page, [screen for screen in SCREENS if screen.width <= 1100]))


def test_the_confusion_table_keeps_every_column_under_long_names(visit):
    names = [
        "Iris-setosa",
        "Iris-versicolor",
        "Iris-virginica",
        "A name that goes on and on and on",
    ]
    rows = [f"{i % 7},{i % 11},{names[i % 4]}" for i in range(40)]
    lab = visit("page=data")
    lab.page.locator("textarea").fill("\n".join(["x,y,class", *rows]))
    lab.press("Use these rows")
    lab.expect_points(40)
    send(lab, setting("page", "confusion"))
    assert_none(survey(lab, "confusion"))


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        (".knn-caption { margin-top: -30px !important }", "“x” overlaps “cross-validation”"),
        (".knn-tabs { width: 60px; overflow: hidden }", "“Error curve” is clipped"),
        ("[data-figure=errors] .xtitle { translate: 0 20px }", "“k (click or drag"),
        (".knn-controls { margin-top: 900px }", "“More options” is below the fold"),
        (".knn-controls { width: 3000px }", "the page scrolls sideways"),
        (".knn-notes::after { content: ''; position: fixed; z-index: 3; inset: 0 }", "is covered"),
    ],
    ids=["overlap", "clipped", "plotly", "fold", "sideways", "covered"],
)
def test_a_spoilt_layout_is_noticed(visit, style, fault):
    lab, laptop = visit("page=curve"), Screen(1366, 768)
    assert faults_on(lab, laptop) == []
    lab.page.add_style_tag(content=style)
    assert fault in "\n".join(faults_on(lab, laptop))
