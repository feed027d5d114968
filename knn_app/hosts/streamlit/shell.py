"""The Streamlit page: the sidebar, and one canvas on which every page is drawn."""

from pathlib import Path

import streamlit as st

from knn_app.figures.thumbnails import thumbnail
from knn_app.hosts.streamlit import deployment, sidebar
from knn_app.hosts.streamlit.component import mount
from knn_app.hosts.streamlit.visit import Visit
from knn_app.hosts.streamlit.widgets import Widgets
from knn_app.lessons.reading import read_lessons
from knn_app.pages.frame_maker import FrameMaker
from knn_app.session.workspace import Workspace
from knn_app.settings import LANGUAGES
from knn_app.text import catalogue

_PAGE_STYLE = f"<style>{Path(__file__).with_name('page.css').read_text(encoding='utf-8')}</style>"


def show() -> None:
    if "visit" not in st.session_state:
        st.session_state.visit = _new_visit()
    visit: Visit = st.session_state.visit
    widgets: Widgets = st.session_state.setdefault("widgets", Widgets())
    widgets.pass_on_changes(st.session_state, visit.set)
    settings = visit.workspace.scene.settings
    say = catalogue(settings.lang)
    # Streamlit would fetch a named icon from another host.
    st.set_page_config(say("words.title"), thumbnail("four-points"), "wide", 280)
    st.html(_PAGE_STYLE)
    mount(visit, settings.in_sidebar, say)
    with st.sidebar:
        sidebar.show(settings, widgets, say)


def _new_visit() -> Visit:
    spoken = (st.context.locale or "")[:2]
    lang = spoken if spoken in LANGUAGES else "en"
    workspace = Workspace(st.query_params.to_dict(), lang, read_lessons(deployment.current.lessons))
    return Visit(workspace, FrameMaker(deployment.current.class_host))
