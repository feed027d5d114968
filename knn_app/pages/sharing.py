"""The scene's links: for the address bar, and for the Share panel."""

import ipaddress
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from markupsafe import Markup

from knn_app.memo import memo
from knn_app.scene.links import LEFT_OUT, MAX_LINK, PRIVATE, Link, write_link
from knn_app.scene.scene import Scene
from knn_app.session.edits import ChooseAddress
from knn_app.session.exercises import Attempt
from knn_app.session.work import Work
from knn_app.session.workspace import Workspace
from knn_app.settings import Settings

_DENSEST_CODE = 28  # a QR version: 129 squares a side, which a projector can still show


class Address(NamedTuple):
    """One at which others may be able to open the app."""

    base: str
    network: str = ""  # the name of the adapter that it belongs to


type FindAddresses = Callable[[str], list[Address]]  # from the page's own; the likeliest first


def only_its_own(base: str) -> list[Address]:
    return [Address(base)]


def address(workspace: Workspace) -> str:
    """For the address bar, which holds no private rows."""
    scene, lang = workspace.scene, workspace.usual_lang
    if scene.dataset.private:
        return str(Link(write_link(Scene.of(scene.settings), lang), LEFT_OUT))
    link = str(workspace.work.link(lang))
    return link if len(link) <= MAX_LINK else str(Link(write_link(scene, lang), LEFT_OUT))


def share(workspace: Workspace, addresses: FindAddresses) -> dict[str, Any]:
    """The link opens the student's view, also while the lecturer is presenting."""
    scene, view = _for_students(workspace), workspace.view
    if scene.dataset.private and not view.panel.rows:
        return {"withheld": "private"}
    candidates = addresses(view.panel.base)
    base = _chosen(view.address, candidates)
    if (work := Work(workspace.place, scene)).storable() is not work:
        return {"withheld": "too_long"}
    own = work.link(workspace.usual_lang)
    start, points = f"{base}?{own.settings.removesuffix(PRIVATE)}", own.points
    if len(link := str(Link(start, points))) > MAX_LINK:
        return {"withheld": "too_long"}
    return {
        "withheld": None,
        "link": link,
        "code": memo(_qr_code, link.removesuffix(points or ""), points or ""),
        "base": base,
        "candidates": candidates,
        "local": is_loopback(base),
        "unshared": all(is_loopback(each.base) for each in candidates),
    }


def _for_students(workspace: Workspace) -> Scene:
    """A link to exercises holds those alone, and none of the points that wait behind them."""
    now = workspace.scene.settings
    if now.page != "practice":
        return workspace.scene.with_setting("present", 0)
    page = Settings(page="practice", lang=now.lang)
    if now.mode != "practise":
        return Scene.of(
            replace(page, mode="homework", set=now.set, count=now.count, topics=now.topics)
        )
    number = Attempt.saved(workspace.preferences, now.topic, now.question).number
    return Scene.of(replace(page, topic=now.topic, question=number))


def _chosen(choice: ChooseAddress | None, candidates: list[Address]) -> str:
    """A choice lapses when this machine leaves that network, unless the address was typed."""
    if choice and choice.name == "typed" and (typed := choice.value.strip().partition("?")[0]):
        return typed if typed.startswith(("http://", "https://")) else f"http://{typed.strip('/')}/"
    bases = [each.base for each in candidates]
    return choice.value if choice and choice.value in bases else bases[0]


def is_loopback(base: str) -> bool:
    """Whether the address leads only to the machine that opens it."""
    try:
        host = urlsplit(base).hostname or ""
        return host in ("localhost", "0.0.0.0") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _qr_code(start: str, points: str) -> Markup | None:
    """The points are a segment of their own, in the code's denser alphabet."""
    import segno  # here, because most visits never need it

    try:
        segments: Any = [start, points] if points else start
        code = segno.make_qr(segments, error="L")
    except segno.DataOverflowError:
        return None
    fits = int(code.version) <= _DENSEST_CODE
    return Markup(code.svg_inline(omitsize=True, border=3, light="#fff")) if fits else None
