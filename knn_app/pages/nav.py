"""The bar at the top, which most frames leave as it is."""

from functools import lru_cache

from knn_app.pages.frame import Frame, templates
from knn_app.settings import Settings
from knn_app.text import catalogue


def nav(frame: Frame) -> str:
    now, workspace = frame.settings, frame.workspace
    return _nav(
        Settings(now.page, data=now.data, odd=now.odd, lang=now.lang, present=now.present),
        drawings=len(workspace.earlier.drawings),
        n=frame.training_points,
        dark=frame.view.dark,
        pared=workspace.pared,
        offers_tools=not (workspace.tool or workspace.pared or frame.scene.probe),
    )


@lru_cache(maxsize=256)
def _nav(settings: Settings, **values: object) -> str:
    template = templates.get_template("nav.html")
    return template.render(say=catalogue(settings.lang), settings=settings, **values)
