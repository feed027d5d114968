"""The code that the pages show is the textbook's own."""

import inspect
import re
from html import unescape
from pathlib import Path

import pytest
from frames import frame_of

import knn_core
from knn_app.pages.frame import templates
from knn_app.pages.listing import listing
from knn_app.settings import LANGUAGES, LAST_STEP, PAGES
from knn_app.text import catalogue
from knn_core import textbook


def shown_lines(html):
    return [unescape(re.sub("<.*?>", "", code)) for code in re.findall("<code.*?</code>", html)]


def names(page):
    return [source.name for source in listing(page)["sources"]]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_page_lists_whole_definitions_as_they_stand_in_their_files(page, lang):
    html = templates.get_template("code.html").render(say=catalogue(lang), **listing(page))
    sections = re.findall("<small>(.*?)</small>(.*?)</section>", html, re.DOTALL)
    for name, (file, section) in zip(names(page), sections, strict=True):
        in_file = (Path(knn_core.__file__).parents[1] / file).read_text("utf-8").splitlines()
        numbered = [in_file[int(n) - 1] for n in re.findall(r'data-number="(\d+)"', section)]
        definition = inspect.getsource(getattr(textbook, name)).splitlines()
        assert shown_lines(section) == numbered == definition


def test_a_page_leads_with_its_own_idea_or_else_with_the_classifier():
    firsts = [names(page)[0] for page in ("folds", "build", "search", "playground")]
    assert firsts == ["cross_validate", "build", "search", "classify"]
    assert names("a new page") == names("playground")


@pytest.mark.parametrize(
    ("step", "function", "head"),
    [
        (1, textbook.search, "def search(node, ball):"),
        (LAST_STEP, textbook.vote, "def vote(votes):"),
    ],
)
def test_the_search_page_shows_every_statement_of_the_function_that_runs(step, function, head):
    body = inspect.getsource(function).splitlines()[1:]
    statements = [line for line in body if not line.strip().startswith(("#", '"""'))]
    assert shown_lines(frame_of(page="search", step=step)["html"]) == [head, *statements]
