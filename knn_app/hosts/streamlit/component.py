"""The Streamlit component that puts the canvas on the page and tells it whose visit it shows."""

from collections.abc import Callable
from functools import cache

from streamlit.components.v2 import component

from knn_app.hosts.streamlit import assets, channel
from knn_app.hosts.streamlit.visit import Visit
from knn_app.text import Catalogue


def mount(visit: Visit, in_sidebar: str, say: Catalogue) -> None:
    """The canvas asks for a rerun when a frame's settings differ from those `in_sidebar`."""
    data = {
        "channel": channel.PATH,
        "visit": visit.token,
        "applied": visit.applied,
        "sidebarEdits": visit.sidebar_edits,
        "inSidebar": in_sidebar,
        "words": {"offline": say("tool.offline"), "failed": say("tool.failed")},
    }
    _component("show")(key="knn-canvas", data=data, on_rerun_change=lambda: None)


def make_room_for(part: str) -> None:
    """Show this part of every frame here, outside the canvas."""
    _component("lodge")(key=f"knn-{part}", data=part)


@cache
def _component(function: str) -> Callable[..., object]:
    # Inline code is sent again with every rerun, so it is only a pointer to the real modules.
    loader = f"""
        const canvas = import(new URL("{assets.folder()}canvas.js", document.baseURI));
        export default async (component) => (await canvas).{function}(component);
    """
    return component(f"knn_{function}", js=loader, isolate_styles=False)
