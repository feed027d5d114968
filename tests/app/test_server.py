import gzip
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from urllib.parse import urlsplit

import ifaddr
import pytest
from driver import KNN_LAB, free_port, knn_lab, running, serving
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from knn_app import cli
from knn_app.hosts import assets
from knn_app.hosts.streamlit import addresses, channel, sending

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


def opens(address, origin, host=None):
    """Whether each of the two websockets lets a page in. `host` is what a proxy sends."""
    port, answers = urlsplit(address).port, set()
    for path in ("_stcore/stream", channel.PATH):
        with socket.create_connection(("127.0.0.1", port)) as line:
            try:
                with connect(
                    f"ws://{host or f'127.0.0.1:{port}'}/{path}", sock=line, origin=origin
                ):
                    answers.add(True)
            except InvalidStatus as refusal:
                answers.add(refusal.response.status_code)
    [answer] = answers
    return answer is True


@pytest.mark.parametrize(
    ("config", "flags", "allowed"),
    [
        ("", [], False),
        ("server.enableCORS = false\nserver.enableXsrfProtection = false", [], True),
        ('browser.serverAddress = "course.invalid"', [], True),
        ('server.corsAllowedOrigins = ["course.invalid"]', [], True),
        ("", ["--public-url", "https://course.invalid:8443/knn"], True),
    ],
)
def test_origins_are_checked_as_set_and_nobody_is_contacted(tmp_path, config, flags, allowed):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(config)
    port, log = free_port(), tmp_path / "log"
    command = [sys.executable, "-c", WATCHED, "--no-browser", "--port", port, *flags]
    options = {"cwd": tmp_path, "env": os.environ | {"HOME": str(tmp_path)}}
    with (
        log.open("w") as output,
        serving(command, port, stdout=output, stderr=output, **options) as address,
    ):
        with urllib.request.urlopen(f"{address}{assets.folder()}plotly.min.js") as reply:
            assert "immutable" in reply.headers["Cache-Control"]
            assert b"plotly.js" in reply.read(100)
        assert opens(address, address.rstrip("/"))
        assert opens(address, "http://proxy.invalid:8080", host="proxy.invalid")  # nginx's $host
        assert opens(address, "https://course.invalid:8443") == allowed
        for origin in ("http://elsewhere.invalid", "http://127.0.0.1:1", "null"):
            assert opens(address, origin) == ("enableCORS" in config)
    said = log.read_text()
    assert "outgoing" not in said
    assert "Traceback" not in said
    refusals = re.findall(
        "Refused a page at 'https://course.invalid:8443'.*Host header.*--public-url", said
    )
    assert len(refusals) == (not allowed)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_stops_the_server_while_a_client_is_stalled_in_a_download():
    port = free_port()
    with running([KNN_LAB, "--no-browser", "--port", port], port, stderr=subprocess.PIPE) as server:
        with socket.socket() as stalled:
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            stalled.connect(("127.0.0.1", port))
            stalled.sendall(
                f"GET /{assets.folder()}plotly.min.js HTTP/1.1\r\nHost: a\r\n\r\n".encode() * 3
            )
            assert stalled.recv(12) == b"HTTP/1.1 200"
            server.send_signal(signal.SIGINT)
            assert server.wait(timeout=30) == 0
        assert b"Traceback" not in server.stderr.read()


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="no IPv6")
def test_listening_on_every_ipv6_address_serves_ipv4_too():
    with cli._listen("::", 0) as listener:
        socket.create_connection(("127.0.0.1", listener.getsockname()[1])).close()


@pytest.fixture
def networks(monkeypatch):
    """Adapters as (make, name, address, prefix), which a test may change."""
    listed = [("lo", "lo", "127.0.0.1", 8), ("e", "e", "169.254.3.3", 16)]
    monkeypatch.setattr(
        ifaddr,
        "get_adapters",
        lambda: [ifaddr.Adapter(a, a, [ifaddr.IP(ip, prefix, b)]) for a, b, ip, prefix in listed],
    )
    monkeypatch.setattr(addresses, "in_a_container", lambda: False)
    monkeypatch.setattr(cli, "in_a_container", lambda: False)
    return listed


def offered(base="http://localhost:8501/", host="0.0.0.0", public=None):
    return [urlsplit(each.base).netloc for each in addresses.candidates(base, host, 8501, public)]


@pytest.mark.parametrize(
    "other",
    [
        ("docker0", "docker0", 16),
        ("utun3", "utun3", 24),
        ("TAP-Windows Adapter V9", "Local Area Connection", 24),
        ("PANGP Ethernet Adapter", "Ethernet 3", 24),
        ("Cisco AnyConnect Secure Mobility Client Miniport", "Ethernet 2", 24),
        ("Microsoft Wi-Fi Direct Virtual Adapter", "Local Area Connection* 2", 24),
        ("An unheard-of tunnel maker", "Campus", 32),
        ("Realtek USB GbE Family Controller", "Ethernet", 24),
    ],
)
@pytest.mark.parametrize("wifi", [("wlp3s0", "wlp3s0"), ("Intel(R) AX211 160MHz", "Wi-Fi")])
def test_wifi_outranks_every_other_adapter(networks, other, wifi):
    networks += [(*other[:2], "198.51.100.2", other[2]), (*wifi, "192.0.2.7", 24)]
    assert offered() == ["192.0.2.7:8501", "198.51.100.2:8501", "localhost:8501"]


def test_the_addresses_follow_the_machine_to_another_network(networks):
    assert offered() == ["localhost:8501"]
    networks.append(("wlan0", "wlan0", "192.0.2.7", 24))
    assert offered()[0] == "192.0.2.7:8501"
    networks[-1] = ("wlan0", "wlan0", "203.0.113.9", 28)
    assert offered()[0] == "203.0.113.9:8501"


def test_an_address_that_works_is_not_rewritten(networks, monkeypatch):
    networks.append(("eth0", "eth0", "192.0.2.7", 16))
    assert offered(host="127.0.0.1") == ["localhost:8501"]
    assert offered("http://localhost:9000/") == ["localhost:9000"]
    assert offered("http://lab.example:8501/") == ["lab.example:8501"]
    assert offered(public="https://lab.example/knn/")[0] == "lab.example"
    monkeypatch.setattr(addresses, "in_a_container", lambda: True)
    assert offered() == ["localhost:8501", "192.0.2.7:8501"]


def test_the_command_prints_the_address_for_a_class(networks, monkeypatch, capsys):
    networks += [("docker0", "docker0", "172.17.0.1", 16), ("wlan0", "wlan0", "192.0.2.7", 24)]
    monkeypatch.setattr("sys.argv", ["knn-lab", "--host", "0.0.0.0", "--no-browser"])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        monkeypatch.setattr(cli, "_listen", lambda host, port: listener)
        monkeypatch.setattr(cli, "serve", lambda *arguments: None)
        monkeypatch.delattr(socket, "socket")  # so it cannot connect anywhere
        cli.main()
        port = listener.getsockname()[1]
    assert f"Students open http://192.0.2.7:{port}/ (wlan0)" in capsys.readouterr().out


def test_a_first_visit_gets_every_script_compressed_and_each_is_compressed_once():
    largest = max(
        sending._SCRIPTS, key=lambda name: len(sending._script(name)) * ("index." in name)
    )
    wanted = {
        f"{assets.folder()}plotly.min.js": assets.assets()["plotly.min.js"],
        f"static/js/{largest}": sending._script(largest),
    }
    with knn_lab() as address:
        for path, content in wanted.items():
            asking = urllib.request.Request(address + path, headers={"Accept-Encoding": "gzip"})
            first = urllib.request.urlopen(asking).read()
            time.sleep(1)  # gzip writes the second of its making into its header
            assert urllib.request.urlopen(asking).read() == first
            assert (gzip.decompress(first), len(first) < len(content) / 3) == (content, True)
            assert urllib.request.urlopen(address + path).read() == content
