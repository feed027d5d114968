"""From a visitor's state to the snapshot that their tab stores, and back."""

from dataclasses import replace

from knn_app.lessons.place import Place
from knn_app.scene.history import History, UndoStep
from knn_app.scene.links import Link, link_to, parse
from knn_app.scene.viewport import Window
from knn_app.session.earlier import Earlier
from knn_app.session.snapshot import FLATTENED, SWITCHES, Snapshot, StoredHistory
from knn_app.session.state import State
from knn_app.session.work import Work, read_work
from knn_app.settings import LANGUAGES


def take_snapshot(state: State) -> Snapshot:
    outside, window, work = state.outside, state.view.window, state.work
    stored = work.storable()
    waiting = outside and Work(None, outside.scene).storable().scene
    return Snapshot(
        now=StoredHistory.of(stored.link(state.usual_lang), state.history),
        outside=StoredHistory.of(link_to(waiting), outside) if outside and waiting else None,
        earlier=[drawing.own_link for drawing in state.earlier.drawings],
        centre=window.centre,
        size=window.size,
        tool=state.view.tool,
        label=state.view.label,
        guess=state.place.guess if state.place else None,
        switches=[name for name in SWITCHES if getattr(state.view, name)]
        + [FLATTENED] * (stored is not work),
    )


def resume(state: State, locale: str, snapshot: Snapshot | None) -> None:
    state.usual_lang = locale[:2] if locale[:2] in LANGUAGES else "en"
    state.scene = state.scene.with_setting("lang", state.usual_lang)
    if not snapshot:
        return
    place, state.history = _read_history(state, snapshot.now)
    state.place = place and replace(place, guess=snapshot.guess)
    state.outside = _read_history(state, snapshot.outside)[1] if snapshot.outside else None
    state.earlier = Earlier(_read(state, link) for link in snapshot.earlier)
    state.view.window = Window(snapshot.centre, snapshot.size, state.scene.dataset.stretch)
    state.view.tool, state.view.label = snapshot.tool, snapshot.label
    for name in SWITCHES:
        setattr(state.view, name, name in snapshot.switches)
    if FLATTENED in snapshot.switches:
        state.notices, state.view.window = ["notice.flattened"], Window.around(state.scene)


def _read_history(state: State, stored: StoredHistory) -> tuple[Place | None, History]:
    work = _read(state, stored.link)
    history = History(work.scene)
    for steps, way in ((history.past, stored.past), (history.future, stored.future)):
        steps.extend(UndoStep(_read(state, link).scene, replaces) for link, replaces in way)
    return work.place, history


def _read(state: State, link: Link) -> Work:
    return read_work(parse(str(link)), state.usual_lang, state.lessons)[0]
