"""Starting the app in each way, and keeping a drawing when the page or the server goes away."""

import os
import re
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from driver import CHECKOUT, free_port, knn_lab, serving
from numpy.testing import assert_allclose
from playwright.sync_api import expect


def draw_something(lab):
    lab.choose("label", 1)
    lab.click((5, 4.2), (7.5, 2.1))
    lab.drag(lab.queries()[0], (6.5, 4))
    lab.type("k", 4)
    return state(lab)


def state(lab):
    return lab.points(), lab.queries(), lab.number("k")


def test_a_refresh_keeps_the_scene_and_another_visitor_does_not_see_it(visit):
    lab = visit("data=iris")
    drawn = draw_something(lab)
    expect(lab.page).to_have_url(re.compile("k=4.*query="))
    lab.page.reload()
    assert state(lab) == drawn
    assert visit("data=iris").number("points") == 150


def test_the_address_opens_the_same_scene_on_another_server(visit):
    lab = visit("data=iris")
    drawn = draw_something(lab)
    expect(lab.page).to_have_url(re.compile("k=4.*#points="))
    with knn_lab() as elsewhere:
        assert state(visit(lab.page.url.partition("?")[2], address=elsewhere)) == drawn


def test_a_link_that_differs_only_in_its_points_opens(visit):
    lab = visit("data=blank")
    lab.click((1, 1))
    expect(lab.page).to_have_url(re.compile("#points="))
    one_point = lab.page.url
    lab.click((2, 2))
    expect(lab.page).not_to_have_url(one_point)
    lab.page.goto(one_point)
    expect(lab.canvas).to_have_attribute("data-points", "1")


def test_back_returns_to_a_drawing_after_another_link_was_opened(visit, server):
    lab = visit("data=iris")
    drawn = draw_something(lab)
    lab.page.goto(f"{server}?data=blank")
    lab.click((1, 1))
    assert lab.number("points") == 1
    lab.page.go_back()
    assert state(lab) == drawn


def visit_on_a_line_that_can_go_dead(visit, link, line="**/knn-*"):
    muted = []

    def unreliable(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: muted or server.send(message))

    return visit(link, prepare=lambda page: page.route_web_socket(line, unreliable)), muted


def test_a_click_just_before_a_refresh_is_kept(visit):
    lab, muted = visit_on_a_line_that_can_go_dead(visit, "data=blank")
    muted.append(True)
    lab.click((1, 1))
    lab.page.reload(wait_until="commit")
    muted.clear()
    assert lab.number("points") == 1


def test_a_refresh_in_the_middle_of_a_drag_moves_that_point_and_no_other(visit):
    lab, muted = visit_on_a_line_that_can_go_dead(visit, "data=six-points")
    [end] = lab.pixels((4, 1.5))
    lab.drag((2, 3), (3, 2), release=False)
    lab.wait()
    muted.append(True)
    lab.page.mouse.move(*end)
    lab.page.reload(wait_until="commit")
    muted.clear()
    lab.wait()
    lab.page.mouse.up()
    lab.drag((4, 7), (6, 6))
    expected = [(4, 1.5), (5, 4), (9, 6), (6, 6), (8, 1), (7, 2)]
    assert_allclose(np.array(lab.points())[:, :2], expected, atol=0.05)


def test_downloads_that_are_asked_for_together_all_arrive(visit):
    lab, names = visit("data=iris"), []
    lab.page.on("download", lambda file: names.append(file.suggested_filename))
    lab.press("Share")
    lab.wait()
    with lab.page.expect_download(lambda file: len(names) == 3):
        lab.page.evaluate(
            """["points", "curve", "scene"].forEach(
                (kind) => document.querySelector(`[data-edit*='"kind": "${kind}"']`).click())"""
        )
    assert sorted(names) == ["knn-errors.csv", "knn-points.csv", "knn-scene.json"]


def test_quick_undos_on_a_slow_line_leave_the_sidebar_right(visit):
    # Streamlit's messages are held back, so that both reruns carry the sidebar's old values.
    held, holding = [], []

    def slow(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda m: held.append((server, m)) if holding else server.send(m))

    lab = visit("noise=0.5", prepare=lambda page: page.route_web_socket("**/stream", slow))
    noise, first = lab.page.get_by_role("slider", name="Noise"), lab.points()
    noise.press("ArrowRight")
    expect(lab.page).to_have_url(re.compile("noise=0.51"))
    lab.page.get_by_role("button", name="Rings").click()
    expect(lab.page).to_have_url(re.compile("data=rings"))
    expect(noise).not_to_have_attribute("aria-valuetext", "0.51")
    holding.append(True)
    for reruns in (1, 2):
        lab.press("Undo")
        for _ in range(600):
            lab.page.wait_for_timeout(100)
            if len(held) >= reruns:
                break
    for server, message in held:
        server.send(message)
        lab.page.wait_for_timeout(700)
    holding.clear()
    expect(lab.page.get_by_test_id("stSliderThumbValue").nth(1)).to_have_text("0.50")
    assert (len(held), lab.points()) == (2, first)


def test_data_is_chosen_in_order_with_clicks_even_while_streamlit_hears_nothing(visit):
    lab, muted = visit_on_a_line_that_can_go_dead(visit, "data=iris", "**/stream")
    muted.append(True)
    x, y = lab.pixels((6, 3))[0]
    lab.press("Blank")
    lab.page.mouse.click(x, y)
    assert lab.number("points") == 1
    expect(lab.page.get_by_role("button", name="Blank")).to_have_attribute("aria-pressed", "true")


def test_a_restarted_server_keeps_the_scene_and_clicks_made_meanwhile(visit):
    port = free_port()
    with knn_lab(port) as address:
        lab = visit("data=iris", address=address)
        points, queries, k = draw_something(lab)
        lab.press("Zoom out")
        view, [pixel] = lab.ranges(), lab.pixels((6, 2))
    lab.page.mouse.click(*pixel)
    expect(lab.page.get_by_text("Reconnecting to the server")).to_be_visible()
    with knn_lab(port):
        expect(lab.canvas).to_have_attribute("data-points", "153")
        assert (lab.points()[:152], lab.queries(), lab.number("k")) == (points, queries, k)
        assert lab.ranges() == pytest.approx(view)


def assert_has_our_theme(lab):
    assert lab.number("points") == 200
    chosen = lab.page.get_by_role("button", name="Moons")
    expect(chosen).to_have_css("border-color", "rgb(36, 59, 107)")


def test_streamlit_run_serves_the_same_app(visit):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app.py"]
    command += [f"--server.port={port}", "--server.headless=true"]
    with serving(command, port, cwd=CHECKOUT) as address:
        assert_has_our_theme(visit(address=address))


def test_the_built_wheel_runs_from_any_folder(visit, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    # Another project's settings in the current folder must not leak in.
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text('[theme]\nprimaryColor = "red"')

    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = [sys.executable, "-c", "import knn_app; print(knn_app.__file__)"]
    assert subprocess.check_output(where, text=True, **options).startswith(str(site))
    with knn_lab(**options) as address:
        assert_has_our_theme(visit(address=address))


def test_a_cut_connection_keeps_the_undo_history(visit):
    sockets = []

    def remember(socket):
        sockets.append(socket)
        socket.connect_to_server()

    lab = visit(
        "data=blank", prepare=lambda page: page.route_web_socket("**/knn-channel", remember)
    )
    lab.click((1, 1))
    [pixel] = lab.pixels((2, 2))
    sockets[0].close()
    lab.page.mouse.click(*pixel)
    assert (lab.number("points"), len(sockets)) == (2, 2)
    lab.press("Undo")
    lab.press("Undo")
    assert lab.number("points") == 0
