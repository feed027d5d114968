"""The lab on a Streamlit page: as the whole page, or within a script of your own."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v2 import component

from knn_app.figures.thumbnails import thumbnail
from knn_app.hosts.assets import folder
from knn_app.hosts.streamlit import channel

_STYLE = f"<style>{Path(__file__).with_name('page.css').read_text(encoding='utf-8')}</style>"


def whole_page() -> None:
    # Streamlit would fetch a named icon from another host.
    st.set_page_config("kNN Lab", thumbnail("four-points"), "wide")
    st.html(_STYLE)
    show()


def show(start: dict[str, str] | None = None) -> Any:
    """With a `start`, the lab opens its link, and gives back the link of each new scene.

    The lab is one component, because `st.plotly_chart` reports neither a drag nor a click on empty
    space, and `st.slider` reports only on release.
    """
    data = {"channel": channel.PATH, "start": start}
    return _component()(key="knn-lab", data=data, on_scene_change=lambda: None).get("scene")


@cache
def _component() -> Callable[..., Any]:
    # Inline code is sent again with every rerun, so it is only a pointer to the real module.
    loader = f"""
        const lab = import(new URL("{folder()}streamlit.js", document.baseURI));
        export default async (component) => (await lab).show(component);
    """
    return component("knn_lab", js=loader, isolate_styles=False)
