"""The visitor's drawings that are no longer on screen. One click opens any of them again."""

from collections.abc import Iterable

from knn_app.session.work import Work

MOST_DRAWINGS = 24
MOST_POINTS = 60_000  # in all of them, so that they fit in a tab's storage


class Earlier:
    def __init__(self, drawings: Iterable[Work] = ()) -> None:
        self.drawings = list(drawings)  # the latest first

    def keep(self, drawing: Work) -> None:
        self.discard(drawing)
        self.drawings.insert(
            0, Work(drawing.place, drawing.storable(MOST_POINTS // 6).scene.without_table())
        )

    def discard(self, shown: Work) -> None:
        self.drawings = [each for each in self.drawings if not each.is_same_drawing(shown)]

    def make_room(self) -> int:
        """Drops the oldest drawings until the rest are within the limits. Says how many went."""
        before = len(self.drawings)
        del self.drawings[MOST_DRAWINGS:]
        while sum(each.scene.points.bulk for each in self.drawings) > MOST_POINTS:
            self.drawings.pop()
        return before - len(self.drawings)

    def with_key(self, key: str) -> Work | None:
        return next((each for each in self.drawings if each.own_link.digest == key), None)

    def made_in(self, step: object) -> Work | None:
        return next((each for each in self.drawings if each.step is step), None)
