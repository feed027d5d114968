"""The sidebar: which data, and the rules of the vote."""

import base64
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import streamlit as st

from knn_app.figures.thumbnails import thumbnail
from knn_app.hosts.streamlit.component import make_room_for
from knn_app.hosts.streamlit.widgets import Widgets
from knn_app.settings import DATA, MEASURED, OWN_FILE, Settings
from knn_app.text import Catalogue
from knn_core import SHAPES
from knn_core.vote import TIES, WEIGHTS

_SIZES = (10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 2000, 5000, 10_000, 20_000)


def show(settings: Settings, widgets: Widgets, say: Catalogue) -> None:
    def control(widget: Callable[..., object], name: str, **options: object) -> None:
        value = getattr(settings, name)
        key = widgets.key_for(name, value, settings.lang)
        widget(say(f"setting.{name}"), key=key, value=value, **options)

    st.title(say("words.title"), anchor=False)
    st.html(_thumbnail_style())
    make_room_for("datasets")

    with st.container():  # always one element, so that what follows keeps its state
        if settings.data in SHAPES:
            _generator_controls(control, settings, say)
        else:
            st.caption(say(f"about.{settings.data}"))
            if settings.data in MEASURED:
                make_room_for("columns")

    with st.expander(say("setting.rules"), key="rules"):
        control(_radio, "weights", options=WEIGHTS, format_func=lambda x: say(f"weights.{x}"))
        control(_radio, "ties", options=TIES, format_func=lambda x: say(f"ties.{x}"))


def _radio(label: str, value: str, options: Sequence[str], **others: Any) -> None:
    st.radio(label, options, options.index(value), **others)


def _generator_controls(control: Callable[..., None], settings: Settings, say: Catalogue) -> None:
    unused = settings.data == "noise"
    # A link may go past the usual end. Streamlit resets a slider whose end moves back, so it stays.
    top = st.session_state["top-noise"] = max(
        st.session_state.get("top-noise", 1.2), settings.noise
    )
    control(st.select_slider, "n", options=sorted({*_SIZES, settings.n}))
    control(st.slider, "noise", min_value=0.0, max_value=top, step=0.01, disabled=unused)
    with st.expander(say("setting.more"), key="more"):
        if (most := SHAPES[settings.data].most_classes) > 2:
            control(st.slider, "classes", min_value=2, max_value=most)
        share = {"step": 0.01, "format": "percent"}
        control(st.slider, "balance", min_value=0.01, max_value=1.0, **share)
        control(st.slider, "flip", min_value=0.0, max_value=1.0, disabled=unused, **share)
        control(st.number_input, "seed", min_value=0, max_value=2**32 - 1)


@cache
def _thumbnail_style() -> str:
    rules = (
        f".knn-data-{data} {{ background-image: "
        f"url(data:image/svg+xml;base64,{base64.b64encode(thumbnail(data).encode()).decode()}) }}"
        for data in (*DATA, OWN_FILE)
    )
    return f"<style>{''.join(rules)}</style>"
