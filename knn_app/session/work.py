"""What is on screen: a scene, and the step of a lesson if it belongs to one."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from knn_app.lessons.lesson import Lesson
from knn_app.lessons.place import Place, read_scene_and_place
from knn_app.scene.features import flattened
from knn_app.scene.links import Fault, Link, link_parts, link_to
from knn_app.scene.scene import Scene

_ABOUT_THE_VISITOR = ("present", "lang", "v")
_LARGEST_STORED = 60_000  # as a bulk: 120,000 values, which the digits are within


@dataclass(frozen=True, eq=False)
class Work:
    place: Place | None
    scene: Scene

    @property
    def is_drawing(self) -> bool:
        """Whether these points are the visitor's, which no setting or lesson could bring back."""
        given = self.place and self.place.step.sets(self.scene)
        return self.scene.is_own and len(self.scene.points) > 0 and not given

    @property
    def step(self) -> object:
        return self.place and self.place.step

    def is_same_drawing(self, other: Work) -> bool:
        return self.step is other.step and self.scene.has_points_of(other.scene)

    def link(self, usual_lang: str) -> Link:
        """A lesson's step has a short link, for as long as its scene is untouched."""
        place, scene = self.place, self.scene
        if not place:
            return link_to(scene, usual_lang)
        if scene == place.scene(scene.settings):
            parts = link_parts(scene, usual_lang).items()
            visitor = {name: text for name, text in parts if name in _ABOUT_THE_VISITOR}
            return Link(urlencode(place.link_parts() | visitor))
        link = link_to(scene, usual_lang)
        return Link(f"{urlencode(place.link_parts())}&{link.settings}", link.points)

    def storable(self, largest: int = _LARGEST_STORED) -> Work:
        """A large table of the visitor's own keeps only its two axes, so that a tab can hold it."""
        scene = self.scene
        too_large = scene.probe and scene.is_own and scene.points.bulk > largest
        return Work(self.place, flattened(scene)) if too_large else self

    @cached_property
    def own_link(self) -> Link:
        """Whoever opens it keeps their own language."""
        return self.link(self.scene.settings.lang)


def read_work(
    given: Mapping[str, str], lang: str, lessons: Mapping[str, Lesson]
) -> tuple[Work, list[Fault]]:
    place, scene, faults = read_scene_and_place(given, lang, lessons)
    return Work(place, scene), faults
