"""Which pages may open the app's websockets.

Streamlit checks this for its own socket, but asks a public service for this machine's address when
it meets an origin that it does not know. This app contacts no other host, so it decides first.
"""

import logging
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config

_log = logging.getLogger(__name__)
_MOST_LOGGED = 100  # different refusals; a refused page tries again every second


class CheckOrigin:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._logged: set[tuple[str, str]] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and (origin := Headers(scope=scope).get("origin")):
            headers = MutableHeaders(scope=scope)
            host = headers.get("host", "")
            if not is_allowed(origin, host):
                self._explain(origin, host)
                await WebSocketClose(code=1008)(scope, receive, send)
                return
            headers["host"] = origin.partition("://")[2]  # so Streamlit finds nothing to look up
        await self.app(scope, receive, send)

    def _explain(self, origin: str, host: str) -> None:
        if (origin, host) not in self._logged and len(self._logged) < _MOST_LOGGED:
            self._logged.add((origin, host))
            _log.warning(
                "Refused a page at %r, because it reached this server as %r. If that page is "
                "yours, make your proxy pass the Host header on, or name the page's address with "
                "knn-lab --public-url or in Streamlit's server.corsAllowedOrigins.",
                origin[:200],
                host[:200],
            )


def is_allowed(origin: str, host: str) -> bool:
    """As in Streamlit, a name that is set stands for every scheme and port."""
    if not st.get_option("server.enableCORS") or origin.partition("://")[2] == host:
        return True
    named = [*st.get_option("server.corsAllowedOrigins"), *filter(None, [set_address()])]
    # A proxy that sends nginx's $host leaves the port out.
    portless = [host] if host.endswith("]") or ":" not in host else []
    return _hostname(origin) in {_hostname(each) for each in (*named, *portless)} - {None}


def set_address() -> str | None:
    """Streamlit's `browser.serverAddress`, if it is not just the default."""
    is_set = config.is_manually_set("browser.serverAddress")
    return str(st.get_option("browser.serverAddress")) if is_set else None


def _hostname(address: str) -> str | None:
    try:
        return urlsplit(address.strip() if "://" in address else f"//{address.strip()}").hostname
    except ValueError:
        return None
