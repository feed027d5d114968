"""The lessons: each figure against scikit-learn and SciPy, and mistakes in a lecturer's files."""

import re
import subprocess
import tomllib
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from driver import KNN_LAB
from frames import FrameMaker, figure, frame_of, picture, send, workspace_of
from scipy import optimize, stats
from scipy.spatial.distance import minkowski
from sentences import plain
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_app.figures.regions import BORDER
from knn_app.figures.style import LOOKS
from knn_app.lessons.fields import LessonError
from knn_app.lessons.questions import answer
from knn_app.lessons.reading import BUILT_IN, read_lessons
from knn_app.lessons.staged import Staged
from knn_app.lessons.truth import verify
from knn_app.scene.datasets import Points
from knn_app.scene.links import parse
from knn_app.session.workspace import Workspace
from knn_app.settings import LANGUAGES
from knn_app.text import catalogue
from knn_core import KNNClassifier, hold_out, make_population, stratified_folds

LESSONS = read_lessons()
FILES = sorted(BUILT_IN.glob("*.toml"), key=lambda path: int(path.name.partition("-")[0]))


def texts(step):
    claims = [each.text for each in (*step.choices, *step.goals, *step.marks, *step.marks_after)]
    return [text for text in (step.say, step.ask, step.answer, *claims, *step.recap) if text]


@pytest.mark.parametrize("name", LESSONS)
def test_every_fact_exists_every_claim_holds_and_one_choice_is_right(name):
    verify(LESSONS[name])
    assert all(len(step.right_choices) == 1 for step in LESSONS[name].steps if step.ask)
    assert all(step.ask or step.goals for step in LESSONS[name].steps[:-1])


@pytest.mark.parametrize("name", LESSONS)
def test_both_languages_are_whole_and_quote_the_same_facts(name):
    lesson = LESSONS[name]
    for text in [lesson.title, lesson.chapter, *(t for step in lesson.steps for t in texts(step))]:
        assert set(text) == set(LANGUAGES)
        en, zh = (set(re.findall(r"\{.*?[|}]|\d+(?:\.\d+)?", text[lang])) for lang in LANGUAGES)
        assert en == zh
        assert re.search("[一-鿿]", text["zh"]) or not re.search(
            "[a-z]{3}", re.sub("{.*?}", "", text["en"])
        )


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_no_result_is_typed_into_the_prose(path):
    """A number in a step's words is one that the step's own scene, facts or conditions use."""
    named = {"3.1", "3.2", "10", "20", "1", "8"}  # the book's sections, folds, samples, pixels
    used = ""  # by all the steps so far, which a recap may quote
    for step in tomllib.loads(path.read_text("utf-8"))["step"]:
        recap = step.pop("recap", [])
        words = [step.pop(name) for name in ("say", "ask", "answer") if name in step]
        prose = " ".join(text["en"] for text in words + recap)
        given = f"{step} {re.findall('{[^|]*?}', prose)}"
        used += given
        typed = re.findall(r"\d+(?:\.\d+)?", re.sub(r"\$\$.*?\$\$|{.*?}", "", prose))
        assert set(typed) - named <= set(re.findall(r"\d+(?:\.\d+)?", used if recap else given))


def told(name, part, question, when="after"):
    return getattr(LESSONS[name].steps[part - 1], when).ask(question).value


def test_the_worked_examples_are_the_published_ones():
    assert [told("vote", part, "winner") + 1 for part in (3, 4)] == [3, 1]
    assert told("vote", 3, "winner k=1") + 1 == 3
    for p in (1, 2, 3):
        assert told("near", 1, f"distance row=2 p={p}") == pytest.approx(
            minkowski((1, 1), (4, 4), p)
        )
    crossing = optimize.brentq(lambda p: minkowski((1, 1), (4, 4), p) - 4, 1, 9)
    assert told("near", 3, "crossover_p") == pytest.approx(crossing)
    assert [told("tree", 1, f"node number={i}") for i in (1, 2)] == [(7, 2), (5, 4)]
    book = {"first_measured": (4, 7), "measured": 4, "nearest": (2, 3), "radius": 3.25**0.5}
    assert {name: told("tree", 4, name) for name in book} == book


def test_the_error_rates_are_scikit_learns():
    for lesson, part, population in (
        ("memorise", 3, make_population("moons", noise=0.35)),
        ("choose", 2, make_population("rings", noise=0.22, flip=0.2, seed=6)),
    ):
        (X, y), test = population.sample(200), population.sample(10_000, draw=1)
        folds = PredefinedSplit(stratified_folds(y))
        for k in (1, 15, 19):
            peer = KNeighborsClassifier(k).fit(X, y)
            scores = [
                peer.score(X, y),
                peer.score(*test),
                cross_val_score(peer, X, y, cv=folds).mean(),
            ]
            found = [told(lesson, part, f"{kind}_error k={k}") for kind in ("train", "test", "cv")]
            assert found == pytest.approx(1 - np.array(scores))

    points = LESSONS["units"].steps[1].after.scene.points
    folds = PredefinedSplit(stratified_folds(points.y))
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(9))
    score = cross_val_score(peer, points.X, points.y, cv=folds).mean()
    assert told("units", 2, "cv_error ties=first") == pytest.approx(1 - score)
    assert told("units", 1, "winner") == peer.fit(points.X, points.y).predict([(50, 3700)])

    points = LESSONS["choose"].steps[2].after.scene.points
    train, held = points[~hold_out(points.y)], points[hold_out(points.y)]
    scores = [
        KNeighborsClassifier(k).fit(train.X, train.y).score(held.X, held.y) for k in range(1, 61, 2)
    ]
    assert told("choose", 3, "lowest_test_error ties=first") == pytest.approx(1 - max(scores))


def test_bias_and_variance_are_those_of_twenty_scikit_learn_models():
    moons = make_population("moons", noise=0.35)
    places = moons.sample(10_000, draw=1)[0][np.linspace(0, 9999, 1000).astype(int)]
    samples = [moons.sample(200, draw) for draw in (0, *range(2, 21))]
    for k in (1, 101):
        answers = np.array([KNeighborsClassifier(k).fit(*each).predict(places) for each in samples])
        usual = stats.mode(answers).mode
        assert told("forget", 3, f"variance k={k}") == pytest.approx(np.mean(answers != usual))
        best = moons.posterior(places).argmax(axis=1)
        assert told("forget", 3, f"bias k={k}") == pytest.approx(np.mean(usual != best))


def test_the_penguins_and_the_weights_vote_as_in_scikit_learn():
    points = LESSONS["vote"].steps[0].before.scene.points
    for part, k, query in ((1, 1, (185, 53)), (2, 1, (210, 39.5)), (2, 3, (210, 39.5))):
        peer = make_pipeline(StandardScaler(), KNeighborsClassifier(k)).fit(points.X, points.y)
        assert told("vote", part, f"winner k={k}") == peer.predict([query])
    assert sorted(peer.predict_proba([query])[0] * 3) == [0, 1, 2]  # an ordinary majority

    points = LESSONS["weights"].steps[0].before.scene.points
    peer = KNeighborsClassifier(5, weights="distance").fit(points.X, points.y)
    totals = np.array([told("weights", 1, f"total_weight class={name}") for name in "AB"])
    assert totals == pytest.approx([1 / 2 + 1 / 2, 1 / 4 + 1 / 4 + 1 / 5])
    assert totals / totals.sum() == pytest.approx(peer.predict_proba([(0, 0)])[0])
    weights = [told("weights", 1, f"weight number={number}") for number in range(1, 6)]
    assert weights == pytest.approx(1 / peer.kneighbors([(0, 0)])[0][0])

    points = LESSONS["weights"].steps[2].before.scene.points
    for weights in ("uniform", "distance"):
        peer = KNeighborsClassifier(5, weights=weights).fit(points.X, points.y)
        found = told("weights", 3, f"train_error weights={weights}")
        assert found == pytest.approx(1 - peer.score(points.X, points.y))


def test_the_farthest_point_is_scipys():
    X = LESSONS["curse"].steps[1].before.scene.points.X
    distances = [minkowski(point, (0.7, 0.4)) for point in X]
    assert told("curse", 2, "farthest") == tuple(X[np.argmax(distances)])
    assert told("curse", 2, "farthest_distance") == pytest.approx(max(distances))


def test_the_challenge_is_scored_live_and_can_be_won():
    workspace, frames = workspace_of(lesson="challenge"), FrameMaker()
    assert "0 of 4 goals" in frames.make(workspace)["lesson"]
    # Each stray point is the nearest neighbour of the four around it.
    for side, label in ((-2, 0), (2, 1)):
        for row in (-2, 0, 2):
            cross = np.array([(0.2, 0), (-0.2, 0), (0, 0.2), (0, -0.2)]) + (side, row)  # noqa: RUF005
            extra = [(side + dx, row + 0.8) for dx in (-0.3, 0, 0.3)]
            for path, each in (([*cross.tolist(), *extra], label), ([(side, row)], 1 - label)):
                send(workspace, {"op": "add", "path": path, "reach": 0, "label": each})
    card = frames.make(workspace)["lesson"]
    assert "You did it" in card
    assert re.findall("<b>(.*?)</b>", card) == ["48", "24", "62.5%", "12.5%"]
    others = {"holdout": 1, "p": 1, "weights": "distance", "ties": "first", "standardize": 1}
    for name, value in (others | {"page": "curve", "folds": 5, "k": 7}).items():
        send(workspace, {"op": "set", "name": name, "value": value})
        assert frames.make(workspace)["lesson"] == card


STEPS = [(name, part) for name in LESSONS for part in range(1, len(LESSONS[name].steps) + 1)]
# Figures that the page beside the step does not give, each with what it is.
NOT_ON_THE_PAGE = {
    ("features", 2): {"cv_error standardize=1"},  # that is the step before it is revealed
    ("regression", 3): {"line_error data=wave", "squared_error data=wave"},  # other data
    ("regression", 2): {"prediction_variance", "squared_bias"},  # on the chart that is revealed
    ("digits", 1): {"images"},  # the end of the slider, without a comma
    ("digits", 3): {"images"},
    ("curse", 2): {"nearest_over_farthest dimensions=2"},  # on the chart that is revealed
    ("memorise", 2): {"winner k=3"},  # for the student to try
    ("memorise", 3): {"test_error"},  # the playground has no test set
}


@pytest.mark.parametrize(("name", "part"), STEPS)
def test_a_steps_figures_are_those_of_the_page_beside_it(name, part, monkeypatch):
    # The whole page, of which a step shows a part.
    monkeypatch.setattr("knn_app.lessons.place.Place.shows", lambda place, control: True)
    step = LESSONS[name].steps[part - 1]
    for revealed, staged, words in ((0, step.before, step.say), (1, step.after, step.answer)):
        workspace = workspace_of(lesson=name, part=part, revealed=revealed)
        measure(workspace)
        frame, say = FrameMaker().make(workspace), catalogue("en")
        labels = [each["text"] for each in frame["layout"].get("annotations", [])]
        page = " ".join([plain(frame["html"].replace("<", " <")), *labels])
        for question in re.findall(
            "{([^{|]*?)}", re.sub(r"\$\$?.*?\$\$?", "", (words or {}).get("en", ""))
        ):
            fact, quoted = staged.ask(question), staged.ask(question).tell(staged.scene, say)
            if question.startswith("area"):
                pixels = np.asarray(picture(frame)[0])
                classes = pixels[pixels < BORDER] // (BORDER // len(LOOKS))
                assert np.mean(classes == "ABC".index(question[-1])) == fact.value
            elif question not in NOT_ON_THE_PAGE.get((name, part), ()):
                assert is_shown(quoted, fact, page + labelled(frame)), (question, quoted, page)


def measure(workspace):
    for name in re.findall('data-figure="(.*?)"', FrameMaker().make(workspace)["html"]):
        send(workspace, {"op": "screen", "figure": name, "width": 358, "height": 246, "density": 1})


def is_shown(quoted, fact, page):
    """A page may give a length more decimals, and a rate a trailing 0."""
    if fact.kind in ("class", "point"):
        return quoted in page
    if quoted == "0%" and re.search(r"all \d+ are right", page):
        return True
    numbers = re.findall(r"(\d[\d,]*(?:\.\d+)?)(%?)", page)
    wanted = float(quoted.strip("%").replace(",", ""))
    slack = 0.0051 if fact.kind == "length" else 0
    return any(
        abs(float(number.replace(",", "")) - wanted) <= slack and bool(sign) == ("%" in quoted)
        for number, sign in numbers
    )


def labelled(frame):
    """What a page shows outside its text: the fields for k and p, and where a chart ends."""
    charts = [frame[key] for key in frame if key.endswith("dimension.data")]
    ends = [f"{trace['y'][-1]:.0f}" for chart in charts for trace in chart]
    return " " + " ".join([*re.findall('name="[kp]" data-value="(.*?)"', frame["html"]), *ends])


@pytest.mark.parametrize("name", LESSONS)
def test_no_answer_hangs_on_the_last_digits_of_generated_points(name):
    """Another machine's sines and logarithms may round differently."""
    rng, say = np.random.default_rng(0), catalogue("en")
    for step in LESSONS[name].steps:
        scene = step.after.scene
        if scene.dataset.population:
            X, y = scene.points.X, scene.points.y
            points = Points(X + rng.uniform(-1e-12, 1e-12, X.shape), y)
            dataset = scene.dataset if scene.edited else replace(scene.dataset, points=points)
            moved = Staged(replace(scene, points=points, dataset=dataset), strict=True)
            for condition in (*step.checks, *(choice.when for choice in step.choices)):
                assert moved.holds(condition) == step.after.holds(condition)
            for text in filter(None, (step.answer, *step.recap)):
                assert moved.tell(text, "en", say) == step.after.tell(text, "en", say)


def test_each_lesson_names_its_controls_and_ends_with_a_recap():
    assert list(LESSONS) == [
        "vote",
        "near",
        "memorise",
        "forget",
        "choose",
        "units",
        "tree",
        "curse",
        "challenge",
        "weights",
        "features",
        "digits",
        "regression",
    ]
    for lesson in LESSONS.values():
        assert all(step.shown is not None for step in lesson.steps)
        assert [bool(step.recap) for step in lesson.steps] == [False] * lesson.last_task + [True]


TERMS = {
    "query": "query",
    "training": "training point",
    "feature": "feature",
    "region": "decision region",
    "voronoi": "Voronoi",
    "tie": r"\btie\b",
    "weight": r"\bweight",
    "standardize": "standardis",
    "train_error": "training error",
    "test_error": "test error",
    "cv": "cross-validation",
    "fold": r"\bfold",
    "bayes": "Bayes error",
    "overfit": "overfit",
    "underfit": "underfit",
    "bias": "bias",
    "variance": "variance",
    "kdtree": "kd-tree",
    "scan": r"\bscan",
    "median": "median",
    "dimension": "dimension",
}


@pytest.mark.parametrize("name", LESSONS)
def test_a_term_is_linked_where_a_lesson_first_uses_it(name):
    steps = LESSONS[name].steps
    told = [text for step in steps for text in (step.say, step.ask, step.answer, *step.recap)]
    prose = re.sub("{[^{|]*?}", "", " ".join(text["en"] for text in told if text))
    for term, words in TERMS.items():
        before_its_link = re.split(rf"{{(?:part_|part_squared_)?{term}\|", prose)[0]
        assert not re.search(words, before_its_link, re.I), term


def test_the_best_k_on_the_test_set_is_marked_on_its_curve():
    frame = frame_of(lesson="choose", part=3, revealed=1)
    chart = figure(frame, "errors")
    [(ks, errors)] = [
        (trace["x"], trace["y"]) for trace in chart["data"] if trace["name"] == "test"
    ]
    shapes = {shape["name"]: shape for shape in chart["layout"]["shapes"]}
    assert (shapes["cursor"]["x0"], shapes["dot test"]["yanchor"]) == (
        ks[np.argmin(errors)],
        min(errors),
    )
    assert f"It is <b>{min(errors):.0%}</b>" in frame["lesson"]


def test_a_fact_holds_points_out_where_its_page_does():
    for page, n in (("playground", 150), ("curve", 111)):
        scene = workspace_of(page=page, data="iris", holdout=1).scene
        train = scene.points[~hold_out(scene.points.y) | (n == 150)]
        wrong = (
            KNNClassifier(15, standardize=True).fit(train.X, train.y).predict(train.X) != train.y
        )
        assert (len(train), answer("train_error", scene).value) == (n, wrong.mean())


@pytest.mark.parametrize(("name", "part"), STEPS)
def test_a_step_that_asks_for_drawing_shows_the_tools(name, part):
    step = LESSONS[name].steps[part - 1]
    words = " ".join(text["en"] for text in texts(step))
    assert step.draws == bool(re.search(r"\b(Draw|Add|Erase|Relabel|Spray)\b", words))


def test_each_step_has_a_link_and_a_wrong_one_is_named():
    assert Workspace(parse("lesson=7&part=3&lang=zh")).scene.settings.page == "search"
    for link in ("lesson=nothing", "lesson=vote&part=9"):
        assert "Ignored" in FrameMaker().make(Workspace(parse(link)))["notices"]


OWN = """title = "Mine <b>"
[[step]]
scene = "http://example.org/?data=iris&k=3"
say = 'There are {n} <i>flowers</i> at \\$5, and $a < b \\text{<u>}$.'
ask = "Which?"
choices = [{ text = "Few", when = "n < 9" }, { text = "Many", when = "n >= 9" }]
reveal = "k=5"
answer = "It is {winner}."
"""


def test_a_lecturers_own_lesson_needs_one_language_and_stays_text(tmp_path):
    (tmp_path / "01 Mine.TOML").write_text(OWN, encoding="utf-8-sig")
    workspace = Workspace({"lesson": "mine"}, "zh", read_lessons(tmp_path))
    card = FrameMaker().make(workspace)["lesson"]
    assert "There are <b>150</b> <i>flowers</i> at $5" in unescape(card)
    assert not re.search("<i>|<u>|Mine <b>", card)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("title =", "titel =", "titel: there is no such field"),
        ('"Which?"', '"Which?', "cannot be read as TOML.*line 5"),
        ("k=3", "k=three", "step 1, scene: Ignored k=three"),
        ('"k=5"', '"kk=5"', "step 1, reveal: Ignored kk=5"),
        ("{winner}", "{winer}", "step 1, answer: there is no fact “winer”"),
        ("{winner}", "{votes}", "step 1, answer: votes: it needs class="),
        ("{winner}", "{bayes_error}", "step 1, answer: this scene has no “bayes_error”"),
        ("{n}", "{n k=0}", "step 1, say: in “k=0”"),
        ("a < b", "\\frac{", "step 1, say: the formula"),
        ("\\$5", "5} ", "step 1, say: a } has no partner"),
        ("n < 9", "n > 9", "step 1, choices: exactly one must be true, but 2 are"),
        ("n < 9", "n is 9", "step 1, choices: “n is 9” is not a comparison"),
        (', when = "n < 9"', "", "step 1, choices, number 1, when: it is missing"),
        ('answer = "It is {winner}."', "", "step 1, answer: it is missing"),
        ("ask =", "points = [[1, 2]]\nask =", "step 1, points:"),
        ("ask =", 'check = ["k == 3"]\nask =', "step 1, check: “k == 3” is not true"),
        ("ask =", "ask.fr =", "step 1, ask, fr: there is no such field"),
    ],
)
def test_a_mistake_is_reported_by_file_and_field(tmp_path, old, new, says):
    (tmp_path / "mine.toml").write_text(OWN.replace(old, new), encoding="utf-8")
    with pytest.raises(LessonError, match=f"^mine.toml[,:] .*{says}"):
        read_lessons(tmp_path)


def test_a_mangled_lesson_loads_or_gets_a_message(tmp_path):
    rng, loaded = np.random.default_rng(0), 0
    junk = [
        "",
        "1",
        "-1",
        "nan",
        '""',
        "[]",
        "[[]]",
        "{}",
        "[1]",
        '["x"]',
        "[{}]",
        "true",
        "$",
        "{",
        "1e999",
    ]
    for trial in range(400):
        text = FILES[[0, 1, 6, 8][trial % 4]].read_text("utf-8")
        pattern = [r"(?<== ).*", r"[\w.]+", r'"[^"\n]*"'][trial % 3]
        spot = rng.choice(list(re.finditer(pattern, text)))
        (folder := tmp_path / str(trial)).mkdir()
        (folder / "a.toml").write_text(
            text[: spot.start()] + rng.choice(junk) + text[spot.end() :], "utf-8"
        )
        try:
            loaded += len(read_lessons(folder))
        except LessonError as error:
            assert str(error).startswith("a.toml")
    assert 0 < loaded < 400


def test_the_command_copies_the_lessons_and_names_a_mistake(tmp_path):
    subprocess.run([KNN_LAB, "--copy-lessons", tmp_path / "mine"], check=True, capture_output=True)
    path = tmp_path / "mine" / FILES[0].name
    path.write_text(path.read_text("utf-8").replace("{winner}", "{winer}"), "utf-8")
    run = subprocess.run(
        [KNN_LAB, "--lessons", path.parent], capture_output=True, encoding="utf-8", timeout=60
    )
    assert (run.returncode, "Traceback" in run.stderr) == (1, False)
    assert "1-vote.toml, step 1, answer: there is no fact" in run.stderr
