"""Build the static site, and serve it as the plainest file server would."""

import contextlib
import functools
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from driver import KNN_LAB, missing

SUB_PATH = "/~teacher/knn%20lab/"


def build(folder, *options):
    if not shutil.which("npm"):
        missing("npm")
    subprocess.run([KNN_LAB, "build", folder, *options], check=True)
    return folder


class PlainFiles(SimpleHTTPRequestHandler):
    """Under a sub-path, with no special headers, and knowing only the oldest types of file."""

    def guess_type(self, path):
        types = {"html": "text/html", "js": "text/javascript", "css": "text/css"}
        return types.get(str(path).rpartition(".")[2], "application/octet-stream")

    def translate_path(self, path):
        inside = path.removeprefix(SUB_PATH[:-1]) if path.startswith(SUB_PATH[:-1]) else "/none"
        return super().translate_path(inside)

    def log_message(self, *message):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, address):
        pass  # a page that closes in the middle of a download


@contextlib.contextmanager
def file_server(folder, handler=PlainFiles, port=0):
    with _Server(("127.0.0.1", port), functools.partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()
