"""The frame that a newcomer sees first, made with no browser to ask for it."""

import json
import re
from typing import Any

from knn_app.engine import Parts
from knn_app.hosts.static.channel import Channel

_FIGURE = re.compile(r'data-figure="([^"]+)"')


def first_frame(width: int, height: int, density: float = 1, dark: bool = False) -> Parts:
    """Every figure gets room of this size."""
    channel = Channel(lambda task, done: True)
    edits: list[dict[str, Any]] = [
        {"op": "resume", "locale": "en"},
        {"op": "theme", "dark": dark},
        {"op": "follow", "link": ""},
    ]

    def answer() -> Parts:
        numbered = [edit | {"id": number} for number, edit in enumerate(edits, start=1)]
        message = json.dumps({"visit": "0" * 32, "edits": numbered})
        return Parts(json.loads(channel.answer(message, new_connection=True) or "")["parts"])

    room = {"op": "screen", "width": width, "height": height, "density": density}
    edits += [room | {"figure": name} for name in _FIGURE.findall(answer()["html"])]
    return answer()
