"""The sidebar: which data, and the rules of the vote."""

from functools import lru_cache

from knn_app.pages.frame import Frame, templates
from knn_app.settings import DATA, MEASURED, OWN_FILE, REGRESSION_DATA, Settings
from knn_app.text import catalogue
from knn_core import SHAPES
from knn_core.vote import TIES, WEIGHTS

_SIZES = (10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 2000, 5000, 10_000, 20_000)
_HUNDREDTHS = [each / 100 for each in range(121)]


def sidebar(frame: Frame) -> str:
    now = frame.settings
    page = "regression" if now.regressing else "playground"
    return _sidebar(Settings(page, **now.recipe, weights=now.weights, ties=now.ties, lang=now.lang))


@lru_cache(maxsize=256)
def _sidebar(settings: Settings) -> str:
    shape = SHAPES.get(settings.data)
    stops = {
        "n": _SIZES,
        "noise": _HUNDREDTHS,
        "classes": range(2, shape.most_classes + 1) if shape else (),
        "balance": _HUNDREDTHS[1:101],
        "flip": _HUNDREDTHS[:101],
    }
    return templates.get_template("sidebar.html").render(
        say=catalogue(settings.lang),
        settings=settings,
        datasets=REGRESSION_DATA if settings.regressing else (*DATA, OWN_FILE),
        generated=settings.uses("n"),
        has_columns=settings.data in MEASURED and not settings.regressing,
        stops=stops,
        rules={"weights": WEIGHTS} | ({} if settings.regressing else {"ties": TIES}),
    )
