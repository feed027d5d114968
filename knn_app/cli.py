"""The `knn-lab` command."""

import argparse
import contextlib
import errno
import socket
import sys
import threading
import webbrowser

import streamlit as st
import uvicorn
from streamlit.web.bootstrap import load_config_options

from knn_app import server


def main() -> None:
    options = _parser().parse_args()
    listener = _listen(options.host, options.port)
    port = listener.getsockname()[1]
    load_config_options(
        server.streamlit_options() | {"server.address": options.host, "server.port": port}
    )
    app = st.App(server.PAGE, routes=server.routes(), middleware=server.middleware())

    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(options.host, options.host)
    address = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    print(f"kNN Lab is at {address} (Ctrl+C stops it)", flush=True)
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    config = uvicorn.Config(app, log_level="warning", ws_per_message_deflate=False)
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run(sockets=[listener])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="knn-lab", description="Start kNN Lab.")
    parser.add_argument("--port", type=int, default=8501, help="default 8501; 0 picks a free one")
    parser.add_argument("--host", default="127.0.0.1", help="default 127.0.0.1: this machine only")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    return parser


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        sys.exit(f"--port must be from 0 to 65535, got {port}.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(
                f"Port {port} is already in use, perhaps by another kNN Lab. "
                f"Stop that program, or run: knn-lab --port {port % 65535 + 1}"
            )
        sys.exit(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        )
    # Connections inherit this. Without it, each small message waits about 40 ms for the next.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
