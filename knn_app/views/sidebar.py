"""The sidebar: which data, and the rules of the vote."""

import base64
import itertools
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from knn_app.figures.thumbnails import thumbnail
from knn_app.settings import DATA, MEASURED, OWN_FILE, Settings
from knn_app.text import Catalogue
from knn_core import SHAPES
from knn_core.vote import TIES, WEIGHTS

_serials = itertools.count()
_SIZES = (10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 2000, 5000, 10_000, 20_000)


def show(settings: Settings, edit: Callable[[str, object], None], say: Catalogue) -> None:
    def control(widget: Callable[..., Any], name: str, **options: Any) -> None:
        """A widget that shows a setting of the scene, and edits it."""
        state, value = st.session_state, getattr(settings, name)
        # A value from elsewhere gets a new widget. The browser may yet send the old one's value,
        # which must not be taken for an edit.
        key = state.get(f"key-{name}")
        if key is None or state.get(key) != value:
            key = state[f"key-{name}"] = f"{name}-{next(_serials)}"
            state[key] = value

        def changed() -> None:
            if key == state[f"key-{name}"]:
                edit(name, state[key])

        widget(say(f"setting.{name}"), key=key, on_change=changed, **options)

    st.title(say("words.title"), anchor=False)
    _data_buttons(settings, edit, say)

    with st.container():  # always one element, so that what follows keeps its state
        if settings.data in SHAPES:
            _generator_controls(control, settings, say)
        else:
            st.caption(say(f"about.{settings.data}"))
            if settings.data in MEASURED:
                st.button(say("file.columns_title"), on_click=edit, args=("page", "data"))

    with st.expander(say("setting.rules"), key="rules"):
        control(st.radio, "weights", options=WEIGHTS, format_func=lambda x: say(f"weights.{x}"))
        control(st.radio, "ties", options=TIES, format_func=lambda x: say(f"ties.{x}"))


def _data_buttons(settings: Settings, edit: Callable[[str, object], None], say: Catalogue) -> None:
    st.html(_thumbnail_style())
    with st.container(key="datasets"):
        for data in DATA:
            st.button(
                say(f"data.{data}"),
                key=f"data-{data}",
                type="primary" if data == settings.data else "secondary",
                on_click=edit,
                args=("data", data),
                width="stretch",
            )
        st.button(
            say("data.file"),
            key="data-file",
            type="primary" if settings.data == OWN_FILE else "secondary",
            on_click=edit,
            args=("page", "data"),
            width="stretch",
        )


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
        f".st-key-data-{data} button {{ background-image: "
        f"url(data:image/svg+xml;base64,{base64.b64encode(thumbnail(data).encode()).decode()}) }}"
        for data in (*DATA, OWN_FILE)
    )
    return f"<style>{''.join(rules)}</style>"
