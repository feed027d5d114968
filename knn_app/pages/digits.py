"""Draw a digit, and see the images that are nearest to it."""

from typing import Any

from knn_app.analysis.digits import Reading, digits, read_digit
from knn_app.figures.digits import difference_source, image_source, pad_figure
from knn_app.pages.frame import Frame
from knn_app.pages.vote import first_and_last
from knn_app.scene.ink import EXAMPLE, strokes_of
from knn_app.wording.digits import caption

_LISTED_IMAGES = 19  # and the last


def compose(frame: Frame) -> None:
    settings, dark = frame.settings, frame.view.dark
    reading = read_digit(settings, frame.task("curve"))
    vote, frame.training_points = reading.vote, len(digits().points)
    if screen := frame.view.screen("digits"):
        shown = None if reading.row is None else digits().points.features[reading.row].reshape(8, 8)
        strokes = strokes_of(settings.ink or EXAMPLE) if shown is None else []
        frame.draw("digits", pad_figure(strokes, not settings.ink, shown, screen))
    ranks = first_and_last(len(vote.rows), _LISTED_IMAGES)
    rank = next((each for each in ranks if each == frame.view.pointer), 0)
    total = sum(vote.tally.values())
    frame.write(
        "digits",
        caption=caption(reading, frame.say),
        winner=vote.winner,
        tally=sorted(
            ((label, votes, votes / total) for label, votes in vote.tally.items() if votes),
            key=lambda each: (each[0] != vote.winner, -each[1]),
        ),
        neighbors=[_neighbor(reading, each, dark) for each in ranks],
        unlisted=len(vote.rows) - len(ranks),
        compared=_neighbor(reading, rank, dark),
        image=image_source(reading.image, dark),
        difference=difference_source(reading.image, reading.neighbor(rank), dark),
        differing=int((reading.image != reading.neighbor(rank)).sum()),
        mistakes=len(reading.mistakes.rows) if reading.mistakes else 0,
    )


def _neighbor(reading: Reading, rank: int, dark: bool) -> dict[str, Any]:
    vote = reading.vote
    return {
        "rank": rank,
        "image": image_source(reading.neighbor(rank), dark),
        "digit": vote.labels[rank],
        "distance": vote.distances[rank],
        "is_new": bool(reading.unshifted and vote.rows[rank] not in reading.unshifted.rows),
    }
