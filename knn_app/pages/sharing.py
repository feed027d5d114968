"""The scene's links: for the address bar, for the tab to keep, and for the Share panel."""

import ipaddress
from typing import Any
from urllib.parse import urlencode, urlsplit

import segno
from markupsafe import Markup

from knn_app.analysis.memo import Memo
from knn_app.scene import drawings
from knn_app.scene.datasets import Dataset, Points
from knn_app.scene.links import LEFT_OUT, MAX_LINK, link_parts, write_link
from knn_app.scene.scene import Scene
from knn_app.session.workspace import Workspace

_ABOUT_THE_VISITOR = ("present", "lang", "v")
_PRIVATE = "&private"
_MOST_LIVE_POINTS = 1000  # a larger drawing is packed only at the end of a drag
_MOST_IN_QR = 1200  # characters; a denser code cannot be scanned across a room


def links(workspace: Workspace, memo: Memo) -> dict[str, Any] | None:
    """The address, and the links that the tab keeps. None if they are not worth making now."""
    scene, lang = workspace.settled, workspace.usual_lang
    if workspace.view.live and scene.is_own and len(scene.points) > _MOST_LIVE_POINTS:
        return None
    earlier = [
        write_link(each, lang, _packed(each, memo.within(age))) + _PRIVATE * each.dataset.private
        for age, each in enumerate(workspace.set_aside)
    ]
    address = whole = _link(workspace, memo)
    if scene.dataset.private or len(whole) > MAX_LINK:
        address = write_link(
            Scene.of(scene.settings) if scene.dataset.private else scene, lang, LEFT_OUT
        )
    return {"address": address, "kept": [*earlier, whole + _PRIVATE * scene.dataset.private]}


def share_panel(workspace: Workspace, memo: Memo, class_host: str | None) -> dict[str, Any]:
    """`class_host` is this machine's address, if others can reach the server."""
    scene, panel = workspace.scene, workspace.view.panel
    if scene.dataset.private and not panel.get("rows"):
        return {"withheld": "private"}
    base, local = _reachable(str(panel.get("base", "")), class_host)
    link = f"{base}?{_link(workspace, memo)}"
    if len(link) > MAX_LINK:
        return {"withheld": "too_long"}
    code = memo(_qr_code, link) if len(link.encode()) <= _MOST_IN_QR else None
    return {"withheld": None, "link": link, "code": code, "local": local}


def _link(workspace: Workspace, memo: Memo) -> str:
    """A lesson's step has a short link, for as long as its scene is untouched."""
    scene, place, lang = workspace.settled, workspace.place, workspace.usual_lang
    step = f"{urlencode(place.link_parts())}&" if place else ""
    if place and scene == place.scene(scene.settings):
        parts = link_parts(scene, lang)
        return step + urlencode([part for part in parts.items() if part[0] in _ABOUT_THE_VISITOR])
    return step + write_link(scene, lang, _packed(scene, memo.within("current")))


def _reachable(base: str, class_host: str | None) -> tuple[str, bool]:
    """The page's address as others would type it, and whether it works only on this machine."""
    try:
        parts = urlsplit(base)
        local = (
            parts.hostname == "localhost" or ipaddress.ip_address(parts.hostname or "").is_loopback
        )
        if local and class_host:
            return parts._replace(netloc=f"{class_host}:{parts.port or 80}").geturl(), False
    except ValueError:
        local = False
    return base, local


def _packed(scene: Scene, memo: Memo) -> str | None:
    return memo(_pack, scene.dataset, scene.points, scene.settings.data)


def _pack(dataset: Dataset, points: Points, data: str) -> str | None:
    drawing = drawings.describe(dataset, points, data)
    return drawings.to_text(drawing) if drawing else None


def _qr_code(link: str) -> Markup:
    return Markup(segno.make_qr(link, error="L").svg_inline(omitsize=True, border=3, light="#fff"))
