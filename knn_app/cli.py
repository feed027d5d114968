"""The `knn-lab` command."""

import argparse
import contextlib
import errno
import shutil
import socket
import sys
import threading
import webbrowser
from pathlib import Path

import streamlit as st
import uvicorn
from streamlit.web.bootstrap import load_config_options

from knn_app.hosts.streamlit import deployment, server
from knn_app.lessons.fields import LessonError
from knn_app.lessons.reading import BUILT_IN, read_lessons


def main() -> None:
    options = _parser().parse_args()
    if options.copy_lessons:
        _copy_lessons(options.copy_lessons)
        return
    try:
        read_lessons(options.lessons)
    except LessonError as error:
        sys.exit(f"{error}.")
    listener = _listen(options.host, options.port)
    port = listener.getsockname()[1]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(options.host, options.host)
    address = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    print(f"kNN Lab is at {address} (Ctrl+C stops it)", flush=True)
    deployment.current.lessons = options.lessons
    if options.host in ("0.0.0.0", "::"):
        _tell_the_class(port)
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    _serve(listener, options.host, port)


def _serve(listener: socket.socket, host: str, port: int) -> None:
    load_config_options(server.streamlit_options() | {"server.address": host, "server.port": port})
    app = st.App(server.PAGE, routes=server.routes(), middleware=server.middleware())
    config = uvicorn.Config(app, log_level="warning", ws_per_message_deflate=False)
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run(sockets=[listener])


def _tell_the_class(port: int) -> None:
    addresses = deployment.own_addresses()
    if not addresses:
        print("This machine is on no network, so students cannot reach it yet.", flush=True)
        return
    deployment.current.class_host = addresses[0]
    first, *others = (f"http://{address}:{port}/" for address in addresses)
    print(
        f"Students open {first}",
        *(f"  or, on another of its networks, {o}" for o in others),
        sep="\n",
        flush=True,
    )


def _copy_lessons(folder: Path) -> None:
    try:
        shutil.copytree(BUILT_IN, folder, copy_function=shutil.copyfile)
    except OSError as error:
        sys.exit(f"Cannot make {folder}: {error.strerror}. Name a folder that does not exist yet.")
    print(f"Edit the files in {folder}, then run: knn-lab --lessons {folder}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="knn-lab", description="Start kNN Lab.")
    parser.add_argument("--port", type=int, default=8501, help="default 8501; 0 picks a free one")
    parser.add_argument("--host", default="127.0.0.1", help="default 127.0.0.1: this machine only")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--lessons",
        type=Path,
        default=BUILT_IN,
        metavar="DIR",
        help="use the lessons in this folder",
    )
    parser.add_argument(
        "--copy-lessons", type=Path, metavar="DIR", help="copy the lessons to a new folder, to edit"
    )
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
