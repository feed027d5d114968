"""The canvas component: numbered edits come in from the browser, and frames go out to it.

`st.plotly_chart` reports neither a drag nor a click on empty space, and `st.slider` reports only on
release, so the plot and its live controls are one component. `static/channel.js` is the other end.
"""

import secrets
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v2 import component

from knn_app.server import assets_folder

_KEY = "knn-canvas"


class Channel:
    """Applies every edit exactly once, and sends only the parts of a frame that have changed.

    Streamlit may merge or drop messages. So the browser repeats each edit until a frame
    acknowledges its number, and asks for a whole frame if it finds that it missed one.
    """

    def __init__(self) -> None:
        self._visit = secrets.token_hex(8)
        self._applied = 0
        self._serial = 0
        self._sent: dict[str, Any] = {}

    def take(self, message: Mapping[str, Any] | None, apply: Callable[[Any], None]) -> None:
        if not message or message["visit"] != self._visit:
            return  # meant for a connection that has since been lost
        for edit in message["edits"]:
            if edit["id"] > self._applied:
                self._applied = edit["id"]
                if edit["op"] == "resend":
                    self._sent = {}
                else:
                    apply(edit)

    def pack(self, parts: dict[str, Any]) -> dict[str, Any]:
        before, self._sent = self._sent, parts
        self._serial += 1
        return {
            "visit": self._visit,
            "serial": self._serial,
            "whole": not before,
            "applied": self._applied,
            "parts": {
                name: part
                for name, part in parts.items()
                if part is not before.get(name) and part != before.get(name)
            },
        }


class Canvas(Channel):
    """A channel whose messages travel through Streamlit."""

    def receive(self, apply: Callable[[Any], None]) -> None:
        self.take(st.session_state.get(_KEY, {}).get("outbox"), apply)

    def draw(self, parts: dict[str, Any]) -> None:
        _component()(key=_KEY, data=self.pack(parts), on_outbox_change=lambda: None)


@cache
def _component() -> Callable[..., object]:
    # Inline code is sent again with every frame, so it is only a pointer to the real modules.
    loader = f"""
        const canvas = import(new URL("{assets_folder()}canvas.js", document.baseURI));
        export default async (component) => (await canvas).show(component);
    """
    return component("knn_canvas", js=loader, isolate_styles=False)
