"""The drawing tools and the classes above a plot, which most frames leave as they are."""

from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from knn_app.memo import memo
from knn_app.pages.frame import Frame, colours, templates
from knn_app.settings import MAX_CLASSES
from knn_app.text import catalogue
from knn_app.wording.vote import class_titles


class _Shown(NamedTuple):
    """All that the toolbar depends on."""

    in_hand: str | None  # the tool
    unfolded: bool
    can_undo: bool
    can_redo: bool
    can_clear: bool
    regressing: bool
    chosen_class: int
    class_sizes: tuple[int, ...]
    names: tuple[str, ...]
    titles: tuple[str, ...]


def toolbar(frame: Frame) -> Markup:
    scene, workspace, regressing = frame.scene, frame.workspace, frame.settings.regressing
    classes = max(len(scene.dataset.named_classes), frame.view.label)
    sizes = [] if regressing else np.bincount(scene.points.y, minlength=classes).tolist()
    shown = _Shown(
        in_hand=workspace.tool,
        unfolded=workspace.preferences.all_tools == "1",
        can_undo=bool(workspace.history.past),
        can_redo=bool(workspace.history.future),
        can_clear=bool(frame.training_points),
        regressing=regressing,
        chosen_class=frame.view.label,
        class_sizes=tuple(sizes),
        names=frame.names,
        titles=tuple(class_titles(scene, frame.say)),
    )
    return memo(_toolbar, shown, frame.settings.lang, frame.view.dark)


def _toolbar(shown: _Shown, lang: str, dark: bool) -> Markup:
    values = shown._asdict() | {"can_add_class": len(shown.class_sizes) < MAX_CLASSES}
    template = templates.get_template("toolbar.html")
    return Markup(template.render(values, say=catalogue(lang), looks=colours(dark)["looks"]))
