"""Running the server, for the `knn-lab` command."""

import contextlib
import socket
from pathlib import Path

import streamlit as st
import uvicorn
from streamlit.web.bootstrap import load_config_options

from knn_app.hosts.streamlit.page import whole_page
from knn_app.hosts.streamlit.server import hosting, streamlit_options


def serve(listener: socket.socket, host: str, lessons: Path, public_url: str | None) -> None:
    """Until Ctrl+C."""
    options = streamlit_options() | {"server.address": host}
    options["server.port"] = listener.getsockname()[1]
    load_config_options(options | ({"browser.serverAddress": public_url} if public_url else {}))
    config = uvicorn.Config(
        st.App(whole_page, **hosting(lessons, public_url)),
        log_level="warning",
        ws_per_message_deflate=False,
        ws_ping_timeout=None,  # on a slow line, the answer to a ping waits behind a whole file
    )
    with contextlib.suppress(KeyboardInterrupt):
        _Server(config).run(sockets=[listener])


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Waits for no client. One may have stalled, and each tab holds its own work anyway."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)
