"""What a lecturer may write in a lesson file: it works, or the mistake is named."""

import pytest

from knn_app.lessons.fields import LessonError
from knn_app.lessons.reading import read_lessons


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
