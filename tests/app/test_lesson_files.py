"""What a lecturer may write in a lesson file: it works, or the mistake is named."""

import shutil

import pytest
from frames import FrameMaker, send, workspace_of

from knn_app.lessons.fields import LessonError
from knn_app.lessons.reading import BUILT_IN, read_lessons
from knn_app.lessons.staged import Staged
from knn_app.text import catalogue

ASKS = """ask = 'So?'
choices = [{text = 'Yes', zh = '是', when = 'n > 0'}, {text = 'No', when = 'n == 0'}]
answer = 'So.'
"""


@pytest.fixture
def step_of(tmp_path):
    def read(fields, scene="data=moons", say="'Look.'"):
        lesson = f"title = 'Mine'\n[[step]]\nscene = '{scene}'\nsay = {say}\n{fields}\n"
        (tmp_path / "mine.toml").write_text(lesson, "utf-8")
        read_lessons.cache_clear()
        return read_lessons(tmp_path)["mine"].steps[0]

    return read


def test_a_step_draws_if_it_says_so_or_has_goals(step_of):
    assert not step_of("").draws
    assert step_of("draw = true").draws
    assert step_of("goals = [{text = 'Ten', when = 'n >= 10'}]").draws
    with pytest.raises(LessonError, match="step 1, draw: it must be true or false"):
        step_of("draw = 'no'")


def address_of(workspace):
    return "http://localhost:8501/?" + FrameMaker().make(workspace)["address"]


def test_a_lessons_short_address_is_named_and_the_remedy_works(step_of):
    workspace = workspace_of(lesson="vote", part=3)
    address = address_of(workspace)
    with pytest.raises(LessonError, match="step 1, scene: this address names the lesson “vote”"):
        step_of("", address)
    with pytest.raises(LessonError, match="step 1, reveal: this address names the lesson"):
        step_of(f"{ASKS}reveal = '{address}'")
    send(workspace, {"op": "leave", "keep": True})
    scene = step_of("", address_of(workspace) + "&embed=true ").before.scene
    assert (scene.settings, len(scene.points)) == (workspace.scene.settings, 4)


@pytest.mark.parametrize("scene", ["data=file", "data=file&v=1#points=none"])
def test_an_address_without_its_rows_is_named(step_of, scene):
    with pytest.raises(LessonError, match="step 1, scene: "):
        step_of("", scene)


def test_an_address_pasted_as_reveal_shows_what_the_app_showed(step_of):
    workspace = workspace_of([(1, 1), (2, 2)], [0, 1], data="blank", k=2)
    fields = f"{ASKS}points = [[1, 1, 'A']]\nreveal = '{address_of(workspace)}'"
    scene = step_of(fields, "data=blank&regions=0&p=1").after.scene
    assert scene.settings == workspace.scene.settings
    assert scene.points.X.tolist() == [[1, 1], [2, 2]]


@pytest.mark.parametrize(
    "latex", [r"\frac{1}{2}", r"\beta", r"a \ne b", r"\theta", r"\rho", r"\sum x", r"a\,b"]
)
@pytest.mark.parametrize("form", ['"It is ${}$."', '"""It\'s "so": $${}$$"""'])
def test_latex_in_double_quotation_marks_is_named(step_of, latex, form):
    with pytest.raises(LessonError, match=r"on line 4, the formula .* single quotation marks"):
        step_of("", say=form.format(latex))


@pytest.mark.parametrize(
    "say",
    [
        r"""'A "$\beta$".' # not "$\beta$" """,
        r'"$\\beta$ costs \\$5\nor \\$6"',
        r'"$\u03b2$\nand $$a\n+b$$"',
        "'''It's \"$$\\beta =\ne^x$$\"'''",
    ],
)
def test_latex_that_toml_leaves_whole_is_shown(step_of, say):
    step = step_of("", say=say)
    assert "<mi>β</mi>" in step.before.tell(step.say, "en", catalogue("en"))


@pytest.mark.parametrize(
    ("when", "says"),
    [
        ("size class=red >= 5", "there is no class “red”. The classes are: A, B"),
        ("area class=a > 50%", "there is no class “a”"),
        ("winner == red", "there is no class “red”"),
        ("votes > 2", "votes: it needs class="),
        ("n class=A > 2", "n takes no class="),
        ("winner row=2 == A", "winner takes no row="),
        ("distance row=0 < 1", "in “row=0”, row must be a whole number"),
        ("cv_error >= 30", "cv_error is at most 100%"),
    ],
)
def test_a_goal_that_could_never_be_scored_is_named_even_on_a_blank_plane(step_of, when, says):
    with pytest.raises(LessonError, match=f"step 1, goals: {says}"):
        step_of(f"goals = [{{text = 'Go', when = '{when}'}}]", "data=blank")


def test_a_goal_is_unmet_on_data_that_lacks_its_class(step_of):
    step = step_of("goals = [{text = 'Now {size class=A}', when = 'winner != A'}]", "data=blank")
    iris, [goal] = Staged(workspace_of(data="iris").scene), step.goals
    assert (iris.holds(goal.when), iris.tell(goal.text, "en", catalogue("en"))) == (
        False,
        "Now <b>–</b>",
    )


@pytest.mark.parametrize("field", ["reveal = 'k=1'", "reveal_points = [[1, 1, 'A']]"])
def test_a_reveal_needs_a_question(step_of, field):
    with pytest.raises(LessonError, match=f"step 1, {field.split()[0]}: .* asks nothing"):
        step_of(field)


def test_a_choice_may_have_a_text_and_a_translation(step_of):
    assert step_of(ASKS).choices[0].text == {"en": "Yes", "zh": "是"}


def test_the_tenth_lesson_comes_after_the_ninth(tmp_path):
    for name in ("10-mine", "9-nine", "02-two", "Z", "a"):
        shutil.copy(BUILT_IN / "1-vote.toml", tmp_path / f"{name}.toml")
    assert list(read_lessons(tmp_path)) == ["two", "nine", "mine", "a", "z"]
