"""A scene that answers a lesson's questions, and fills in its words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from markupsafe import Markup

from knn_app.lessons.facts import Unknown
from knn_app.lessons.prose import to_html, to_plain
from knn_app.lessons.questions import NO_ANSWER, Answer, answer, holds
from knn_app.scene.scene import Scene
from knn_app.text import Catalogue

type Text = Mapping[str, str]  # by language


@dataclass(frozen=True, eq=False)
class Staged:
    """A scene that remembers its facts, so that a class works each out once."""

    scene: Scene
    # Whether a question that does not fit the scene is a mistake. In a student's scene it is not:
    # they may have picked data without the class that a goal names, and the goal is just not met.
    strict: bool = False
    _answers: dict[str, Answer] = field(default_factory=dict)

    def ask(self, question: str) -> Answer:
        if question not in self._answers:
            try:
                self._answers[question] = answer(question, self.scene)
            except Unknown:
                if self.strict:
                    raise
                self._answers[question] = NO_ANSWER
        return self._answers[question]

    def holds(self, condition: str) -> bool:
        try:
            return holds(condition, self.scene, self.ask)
        except Unknown:
            if self.strict:
                raise
            return False

    def tell(self, text: Text, lang: str, say: Catalogue, links: bool = True) -> Markup:
        """Words that stand in a button can have no `links` to the glossary."""
        return to_html(_in(lang, text), partial(self._fact, say), links)

    def tell_plainly(self, text: Text, lang: str, say: Catalogue) -> str:
        return to_plain(_in(lang, text), partial(self._fact, say))

    def _fact(self, say: Catalogue, question: str) -> str:
        return self.ask(question).tell(self.scene, say)


def _in(lang: str, text: Text) -> str:
    """In another language, if the lesson lacks this one."""
    return text.get(lang) or next(iter(text.values()))
