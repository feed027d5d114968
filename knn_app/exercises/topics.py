"""Every topic, and a question from a seed or from the scene on screen."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from knn_app.exercises import estimating, trees, voting
from knn_app.exercises.dice import Dice
from knn_app.exercises.question import Answer, Question, Step, names_of, written
from knn_app.scene.scene import Scene
from knn_app.text import Catalogue
from knn_app.text.numbers import Precision, rate, rounded
from knn_app.wording.vote import class_names, class_titles

TOPICS = voting.TOPICS | estimating.TOPICS | trees.TOPICS
MOST_POINTS = 12  # of a scene that can be worked by hand


class Solution(NamedTuple):
    steps: list[Step]
    answer: str


@lru_cache(maxsize=512)
def generate(topic: str, *seed: str | int) -> Question:
    dice = Dice(topic, *seed)
    while not (question := TOPICS[topic].draw(dice)):
        pass
    return question


def from_scene(scene: Scene, say: Catalogue) -> Question | None:
    """With coordinates rounded for working by hand. None if the scene is too large or too small."""
    settings = scene.settings
    if scene.probe or not 2 <= len(scene.points) <= MOST_POINTS:
        return None
    decimals = Precision.of(scene.points.X).decimals
    *points, query = (
        (round(x, decimals[0]) + 0.0, round(y, decimals[1]) + 0.0)
        for x, y in np.vstack([scene.points.X, scene.query]).tolist()
    )
    topic, k = settings.page, min(settings.k, len(points))
    if topic == "build":
        return Question(topic, points)
    if topic == "search":
        return Question(topic, points, query=query, k=k, p=settings.p)
    if topic == "regression":
        return Question(topic, points, query=query, k=k, weights=settings.weights)
    labels, names = scene.points.y.tolist(), class_names(scene, say)
    return Question("vote", points, labels, query, k, *settings.rules, names[: max(labels) + 1])


def answer_to(question: Question) -> Answer:
    return TOPICS[question.topic].answer(question)


def asking(question: Question, say: Catalogue) -> str:
    """The question in words, with every rule that its answer depends on."""
    x, y = map(written, question.target)
    values: dict[str, Any] = {
        "k": question.k,
        "p": written(question.p),
        "x": x,
        "query": f"({x}, {y})",
    }
    key = "search_many" if question.topic == "search" and question.k > 1 else question.topic
    rules = {
        "rule.weighted": question.weights == "distance",
        "rule.scaled": question.standardize,
        "rule.level": question.topic in trees.TOPICS and trees.has_a_tie(question),
        f"rule.ties_{question.ties}": question.topic == "vote" and voting.has_a_tie(question),
        "rule.equally_near": question.topic == "regression" and estimating.has_a_tie(question),
    }
    sentences = [say(f"ask.{key}", **values), *(say(rule) for rule in rules if rules[rule])]
    return say("words.space").join(sentences).replace(" = ", "\xa0=\xa0")


def solve(question: Question, say: Catalogue) -> Solution:
    topic, answer = TOPICS[question.topic], answer_to(question)
    if not isinstance(answer, tuple):
        told = rate(answer) if topic.kind == "share" else rounded(answer, 2).removesuffix(".00")
    elif topic.kind == "class":
        told = class_titles(question.scene, say)[answer[0]]
    else:
        told = names_of(answer, say)
    return Solution(topic.steps(question, say), told)
