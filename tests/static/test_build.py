"""`knn-lab build`: what it fetches, what it refuses and what it writes."""

import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import sites
from driver import CHECKOUT, missing
from PIL import Image

from knn_app import cli
from knn_app.figures.png import palette_png
from knn_app.hosts.static import pins, programs, site
from knn_app.hosts.static.channel import Channel
from knn_app.hosts.static.opening import first_frame
from knn_app.hosts.static.poster import poster
from knn_app.hosts.static.programs import BuildError


def command(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["knn-lab", *map(str, arguments)])
    cli.main()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("target", [".", "index.html"])
def test_what_the_build_did_not_make_is_left_alone(monkeypatch, tmp_path, target):
    (tmp_path / "index.html").write_text("My course")
    with pytest.raises(SystemExit, match="did not make it"):
        command(monkeypatch, "build", tmp_path / target)
    assert contents(tmp_path) == {"index.html": b"My course"}


def test_a_new_build_removes_the_old_one_and_keeps_what_was_added(tmp_path):
    site.write(tmp_path, {"knn-assets/0123456789ab/old.js": b"", "index.html": b"old"})
    (tmp_path / "CNAME").write_text("knn.example.org")
    new = {"knn-assets/ba9876543210/new.js": b"", "index.html": b"new"}
    site.write(tmp_path, new)
    assert contents(tmp_path).keys() == {*new, "CNAME", site.MARK}
    assert (tmp_path / "index.html").read_text() == "new"


def test_without_node_the_build_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"needs node.*Install Node\.js 26"):
        command(monkeypatch, "build", tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_node_that_is_too_old_is_named(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(programs, "run", lambda *arguments: "v16.20.2\n")
    with pytest.raises(BuildError, match=r"v16\.20\.2 is too old"):
        programs.node()


@pytest.mark.parametrize("order", ["build site --lessons mine", "--lessons mine build site"])
def test_a_mistake_in_a_lesson_stops_the_build(monkeypatch, tmp_path, order):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "mine").mkdir()
    (folder / "broken.toml").write_text("title = ")
    with pytest.raises(SystemExit, match=r"broken\.toml"):
        command(monkeypatch, *order.split())
    assert not (tmp_path / "site").exists()


@pytest.fixture
def pin(monkeypatch, tmp_path):
    """Of a wheel in a folder, which is all that pip's settings let it see."""
    wheel = tmp_path / "sample-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        about = "Metadata-Version: 2.1\nName: sample\nVersion: 1.0\n"
        archive.writestr("sample-1.0.dist-info/METADATA", about)
        archive.writestr("sample-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(pins, "user_cache_path", lambda *name, **options: tmp_path / "cache")
    return pins.Pin(wheel.name, hashlib.sha256(wheel.read_bytes()).hexdigest())


def test_a_file_is_fetched_by_pips_own_settings_once_and_again_if_damaged(pin, tmp_path):
    told = []
    kept = pins.fetched(pin, told.append)
    assert (pins.fetched(pin, told.append), len(told)) == (kept, 1)
    kept.write_bytes(b"damaged")
    assert pins.fetched(pin).read_bytes() == (tmp_path / pin.file).read_bytes()


def test_a_file_that_differs_from_its_pin_is_not_used(pin, tmp_path):
    with pytest.raises(BuildError, match=r"not the published sample-1\.0"):
        pins.fetched(pin._replace(sha256="0" * 64))
    assert not any((tmp_path / "cache").iterdir())


def test_a_failed_fetch_gives_pips_reason(pin, tmp_path):
    (tmp_path / pin.file).unlink()
    with pytest.raises(BuildError, match=r"(?s)pip could not fetch.*No matching distribution"):
        pins.fetched(pin)


def test_the_first_frame_imports_no_server_and_nothing_that_can_wait():
    program = """import sys
from knn_app.hosts.static.opening import first_frame
from knn_app.lessons.reading import read_lessons
first_frame(800, 600)
assert not read_lessons.cache_info().misses
print(*sys.modules)"""
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    unwanted = {"streamlit", "starlette", "PIL", "plotly", "pandas"}
    unwanted |= {"chardet", "contourpy", "latex2mathml", "openpyxl", "segno"}
    assert "numpy" in imported
    assert not unwanted.intersection(imported)


@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (257, 31)])
def test_pillow_reads_our_png(shape):
    rng = np.random.default_rng(0)
    pixels, palette = rng.integers(0, 9, shape, np.uint8), rng.integers(0, 256, (9, 4), np.uint8)
    png = palette_png(pixels, palette[:, :3].tobytes(), palette[:, 3].tobytes())
    Image.open(io.BytesIO(png)).verify()
    np.testing.assert_array_equal(Image.open(io.BytesIO(png)).convert("RGBA"), palette[pixels])


def test_the_poster_has_every_point_of_the_default_scene():
    points = first_frame(800, 600)["about"]["points"]
    assert poster(dark=False).count("translate(") == points > 0
    assert poster(dark=True) != poster(dark=False)


def message(*edits):
    numbered = [edit | {"id": number} for number, edit in enumerate(edits, start=1)]
    return json.dumps({"visit": "v" * 32, "edits": numbered})


def test_the_worker_drops_unwanted_work_and_applies_no_edit_twice():
    edits = [{"op": "resume", "locale": "en"}, {"op": "follow", "link": "page=curve&k=5"}]
    edits += [{"op": "nudge", "name": "k", "by": 1, "top": 100}]
    channel = Channel(lambda task, done: False)
    assert channel.answer(message(*edits), True) is None
    edits += [{"op": "follow", "link": "data=blank"}, edits[-1]]
    k = json.loads(channel.answer(message(*edits), True))["parts"]["about"]["k"]
    assert json.loads(channel.answer(message(*edits), False))["parts"] == {}
    assert json.loads(channel.answer(message(*edits), True))["parts"]["about"]["k"] == k
    assert json.loads(channel.answer(message(*edits, {"op": "?"}), False)) == {"refused": 6}


@pytest.mark.slow
def test_a_second_build_needs_no_network_and_is_the_same(tmp_path, monkeypatch):
    first = contents(sites.build(tmp_path / "site"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("npm_config_offline", "true")
    assert contents(sites.build(tmp_path / "site")) == first

    notices = first["NOTICES.txt"].decode()
    for name in ("Pyodide", "plotly.js", "Source Sans", *(pin.name for pin in pins.WHEELS)):
        assert re.search(f"=\n[^\n]*{name}", notices), name
    assert "NumPy Developers" in notices
    assert "SIL OPEN FONT LICENSE" in notices.upper()

    unpacked = [body for name, body in first.items() if not name.endswith(".zip")]
    for name in (name for name in first if name.endswith(".zip")):
        with zipfile.ZipFile(io.BytesIO(first[name])) as archive:
            unpacked += map(archive.read, archive.namelist())
    assert not any(os.fsencode(CHECKOUT) + b"/knn_" in body for body in unpacked)


@pytest.mark.slow
def test_actionlint_accepts_the_workflow():
    subprocess.run([shutil.which("actionlint") or missing("actionlint")], cwd=CHECKOUT, check=True)
