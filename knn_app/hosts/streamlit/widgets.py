"""Keeps Streamlit's widgets and the scene's settings in step, in both directions.

Any use of the session state can end a run, if a newer one is waiting. A callback that ends so is
never called again, and its edit is lost. So there are no callbacks: each run looks for changes.
"""

import secrets
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple


class _Widget(NamedTuple):
    key: str
    value: object  # the last that the scene and the widget agreed on
    lang: str  # the browser sends a choice as the words on it


class Widgets:
    def __init__(self) -> None:
        self._shown: dict[str, _Widget] = {}

    def pass_on_changes(
        self, state: Mapping[Any, object], edit: Callable[[str, object], None]
    ) -> None:
        for name, widget in self._shown.items():
            if (value := state.get(widget.key, widget.value)) != widget.value:
                self._shown[name] = widget._replace(value=value)
                edit(name, value)

    def key_for(self, name: str, value: object, lang: str) -> str:
        """The key of a widget that shows this value.

        A value from elsewhere gets a new widget. The browser may yet send the old one's value,
        which must not be taken for an edit.
        """
        widget = self._shown.get(name)
        if not widget or (widget.value, widget.lang) != (value, lang):
            widget = self._shown[name] = _Widget(f"{name}-{secrets.token_hex(4)}", value, lang)
        return widget.key
