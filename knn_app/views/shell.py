"""The Streamlit page: the sidebar, and one canvas on which every page is drawn."""

import time
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knn_app import deployment
from knn_app.canvas import Canvas
from knn_app.figures.thumbnails import thumbnail
from knn_app.lessons.reading import read_lessons
from knn_app.settings import LANGUAGES
from knn_app.text import catalogue
from knn_app.turns import turn
from knn_app.views import sidebar
from knn_app.views.frame import FrameMaker
from knn_app.workspace import Workspace

_PAGE_STYLE = f"<style>{Path(__file__).with_name('page.css').read_text(encoding='utf-8')}</style>"
_QUIET_SECONDS = 0.5  # work that is done sooner shows no progress bar


@dataclass
class _Visit:
    workspace: Workspace
    frames: FrameMaker
    canvas: Canvas = field(default_factory=Canvas)
    in_sidebar: object = None  # the settings that the sidebar shows


def show() -> None:
    if "visit" not in st.session_state:
        spoken = (st.context.locale or "")[:2]
        lang = spoken if spoken in LANGUAGES else "en"
        workspace = Workspace(
            st.query_params.to_dict(), lang, read_lessons(deployment.current.lessons)
        )
        st.session_state.visit = _Visit(workspace, FrameMaker(deployment.current.class_host))
    visit: _Visit = st.session_state.visit
    visit.canvas.receive(visit.workspace.apply)

    settings = visit.workspace.scene.settings
    say = catalogue(settings.lang)
    # Streamlit would fetch a named icon from another host.
    st.set_page_config(say("words.title"), thumbnail("four-points"), "wide", 280)
    st.html(_PAGE_STYLE)
    with st.sidebar:
        sidebar.show(visit.workspace, say)
    visit.in_sidebar = sidebar.shown(settings)
    _canvas(visit, _ProgressBar(st.container(key="progress").empty()))


class _ProgressBar:
    def __init__(self, place: DeltaGenerator) -> None:
        # A fragment may write outside itself only where it also wrote during the whole run.
        self._place, self._shown, self._due = place, True, 0.0

    def start(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS

    def report(self, task: str, done: float) -> None:
        if time.monotonic() >= self._due:
            self._place.progress(done, task)
            self._due, self._shown = time.monotonic() + 0.1, True

    def clear(self) -> None:
        if self._shown:
            self._place.empty()
        self._shown = False


@st.fragment
def _canvas(visit: _Visit, bar: _ProgressBar) -> None:
    """An edit on the canvas reruns only this, unless it changes what the sidebar shows."""
    with turn():
        visit.canvas.receive(visit.workspace.apply)
        if sidebar.shown(visit.workspace.scene.settings) != visit.in_sidebar:
            st.rerun()
        bar.start()
        parts = visit.frames.make(visit.workspace, bar.report)
        bar.clear()
        visit.canvas.draw(parts)
