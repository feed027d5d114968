"""The `knn-lab` command."""

import argparse
import errno
import shutil
import socket
import sys
import threading
import webbrowser
from functools import partial
from pathlib import Path

from knn_app import coursework
from knn_app.hosts.static.programs import BuildError
from knn_app.hosts.static.site import build
from knn_app.hosts.streamlit.addresses import EVERY_ADDRESS, in_a_container, interfaces
from knn_app.hosts.streamlit.running import serve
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
    if options.command == "build":
        _build(options.folder, options.lessons)
    elif options.command in ("mark", "worksheet"):
        options.run(options)
    else:
        _serve(options)


def _build(folder: Path, lessons: Path) -> None:
    try:
        build(folder, lessons, partial(print, flush=True))
    except BuildError as error:
        sys.exit(str(error))
    print(f"The site is in {folder}. Copy that folder to any web server.")
    print(f"To try it here, run: python -m http.server --bind 127.0.0.1 --directory {folder}")


def _serve(options: argparse.Namespace) -> None:
    listener = _listen(options.host, options.port)
    port = listener.getsockname()[1]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(options.host, options.host)
    address = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    print(f"kNN Lab is at {address} (Ctrl+C stops it)", flush=True)
    if options.public_url:
        print(f"Students open {options.public_url}", flush=True)
    elif options.host in EVERY_ADDRESS:
        print(_for_the_class(port), flush=True)
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    serve(listener, options.host, options.lessons, options.public_url)


def _for_the_class(port: int) -> str:
    if in_a_container():
        return "Students open the address of the machine that runs this container."
    found = [f"http://{ip}:{port}/ ({name})" for ip, name in interfaces()]
    if not found:
        return "This machine is on no network yet. Once it is, Share shows the students' address."
    return "\n  or, on another of its networks, ".join([f"Students open {found[0]}", *found[1:]])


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
    parser.add_argument(
        "--public-url",
        type=coursework.web_address,
        metavar="URL",
        help="the address that students open, behind a proxy or in a container",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    _add_lessons(parser, BUILT_IN)
    parser.add_argument(
        "--copy-lessons", type=Path, metavar="DIR", help="copy the lessons to a new folder, to edit"
    )
    commands = parser.add_subparsers(dest="command", title="instead of starting the server")
    about = "write the lab as a static site, which runs in each visitor's browser"
    builder = commands.add_parser("build", help=about, description=f"{about.capitalize()}.")
    builder.add_argument("folder", type=Path, metavar="DIR", help="new, empty or an earlier build")
    _add_lessons(builder, argparse.SUPPRESS)  # so that it may also come before the command
    _add_lessons(coursework.add_commands(commands), argparse.SUPPRESS)
    return parser


def _add_lessons(parser: argparse.ArgumentParser, default: object) -> None:
    about = "use the lessons in this folder"
    parser.add_argument("--lessons", type=Path, default=default, metavar="DIR", help=about)


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        sys.exit(f"--port must be from 0 to 65535, got {port}.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except ValueError:
        sys.exit("This machine has no IPv6. Use --host 0.0.0.0.")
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
