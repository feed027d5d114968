import os
import socket
import subprocess
import sys
import urllib.request

import ifaddr
import pytest
from driver import KNN_LAB, free_port, knn_lab, serving
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from knn_app import cli
from knn_app.hosts.streamlit import assets, channel, deployment

# Runs the command with every outgoing connection or name look-up blocked and written down.
WATCHED = """
import sys
def watch(event, arguments):
    if event in {"socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"}:
        if "127.0.0.1" not in repr(arguments[1:] if event == "socket.connect" else arguments):
            print("outgoing", event, flush=True)
            raise OSError("blocked")
sys.addaudithook(watch)
from knn_app.cli import main
main()
"""


def run(*arguments):
    command = [KNN_LAB, "--no-browser", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_a_busy_port_gets_a_clear_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("--port", port)
    assert result.returncode == 1
    assert result.stderr.startswith(f"Port {port} is already in use")
    assert "knn-lab --port" in result.stderr


def test_an_impossible_port_gets_a_clear_message():
    assert run("--port", 70000).stderr == "--port must be from 0 to 65535, got 70000.\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs all of 127.0.0.0/8 on loopback")
def test_only_this_machine_can_connect_by_default():
    port = free_port()
    with knn_lab(port), socket.socket() as other:
        other.bind(("127.0.0.2", port))  # would be taken if the app listened on every address
        assert other.getsockname()[1] == port


def test_the_server_contacts_nobody_even_for_a_foreign_origin(tmp_path):
    port, log = free_port(), tmp_path / "log"
    command = [sys.executable, "-c", WATCHED, "--no-browser", "--port", port]
    home = os.environ | {"HOME": str(tmp_path)}
    with (
        log.open("w") as output,
        serving(command, port, stdout=output, cwd=tmp_path, env=home) as address,
    ):
        with urllib.request.urlopen(f"{address}{assets.folder()}plotly.min.js") as reply:
            assert "immutable" in reply.headers["Cache-Control"]
            assert b"plotly.js" in reply.read(100)
        for path in ("_stcore/stream", channel.PATH):
            stream = f"ws://127.0.0.1:{port}/{path}"
            with connect(stream, origin=address.rstrip("/"), proxy=None):
                pass
            with (
                pytest.raises(InvalidStatus, match="403"),
                connect(stream, origin="http://elsewhere.invalid", proxy=None),
            ):
                pass
    assert log.read_text() == f"kNN Lab is at {address} (Ctrl+C stops it)\n"


def test_the_address_for_a_class_comes_from_the_machines_own_interfaces(monkeypatch, capsys):
    listed = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.0.2.7", "e": "169.254.3.3"}
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in listed.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(deployment, "current", deployment.Deployment())
    monkeypatch.setattr("sys.argv", ["knn-lab", "--host", "0.0.0.0", "--no-browser"])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        monkeypatch.setattr(cli, "_listen", lambda host, port: listener)
        monkeypatch.setattr(cli, "_serve", lambda *arguments: None)
        monkeypatch.delattr(socket, "socket")  # so it cannot connect anywhere
        cli.main()
        assert (
            f"Students open http://192.0.2.7:{listener.getsockname()[1]}/"
            in capsys.readouterr().out
        )
    assert deployment.current.class_host == "192.0.2.7"
