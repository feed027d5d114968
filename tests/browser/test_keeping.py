"""Keeping a drawing when the page, the line or the server goes away."""

import re
import time

import numpy as np
import pytest
from driver import Lab, free_port, knn_lab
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


def test_data_is_chosen_in_order_with_clicks_even_while_streamlit_hears_nothing(visit):
    lab, muted = visit_on_a_line_that_can_go_dead(visit, "data=iris", "**/stream")
    muted.append(True)
    lab.reach(lab.page.locator(".knn-sidebar"))
    x, y = lab.pixels((6, 3))[0]
    lab.press("Blank")
    lab.page.mouse.click(x, y)
    assert lab.number("points") == 1
    expect(lab.page.get_by_role("button", name="Blank", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )


def test_a_restarted_server_keeps_the_scene_and_clicks_made_meanwhile(visit):
    port = free_port()
    with knn_lab(port) as address:
        lab = visit("data=iris", address=address)
        points, queries, k = draw_something(lab)
        lab.press("Zoom out")
        view, [pixel] = lab.ranges(), lab.pixels((6, 2))
    lab.page.mouse.click(*pixel)
    expect(lab.page.get_by_text("Reconnecting to the server")).to_be_visible()
    lab.page.wait_for_timeout(8000)  # by now Streamlit would have opened a dialog of its own
    expect(lab.page.get_by_role("dialog")).to_have_count(0)
    with knn_lab(port):
        expect(lab.canvas).to_have_attribute("data-points", "153")
        assert (lab.points()[:152], lab.queries(), lab.number("k")) == (points, queries, k)
        assert lab.ranges() == pytest.approx(view)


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


def test_a_voting_rule_clicked_during_a_silent_cut_arrives(visit):
    lab, muted = visit_on_a_line_that_can_go_dead(visit, "data=four-points")
    lab.switch("The class listed first")
    muted.append(True)
    lab.page.get_by_label("The class listed first").check()
    muted.clear()
    assert lab.text(".knn-winner") == "Class 1 wins a tie"
    expect(lab.page.get_by_label("The class listed first")).to_be_checked()


def test_a_refresh_keeps_the_zoom_the_tool_the_class_and_the_undo_steps(visit):
    lab = visit("data=blank")
    lab.click((1, 1))
    lab.press("Moons")
    lab.click((0, -1), (0.5, -1), (1, -1))
    lab.press("Zoom in")
    lab.choose("tool", "relabel")
    lab.choose("label", 2)
    view, points = lab.ranges(), lab.points()
    lab.page.reload()
    assert lab.ranges() == pytest.approx(view)
    for chosen in ("[name=tool][value=relabel]", "[name=label][value='2']"):
        expect(lab.page.locator(chosen)).to_be_checked()
    lab.page.keyboard.press("Control+z")
    assert lab.points() == points[:-1]
    lab.press("Drawings 1")
    lab.page.get_by_role("button", name="1 point Blank").click()
    assert_allclose(lab.points(), [(1, 1, 0)], atol=1e-4)


# Chromium leaves for its error page in another process, and now and then loses what is stored then.
TOO_LATE = """for (const name of ["pagehide", "visibilitychange"])
    addEventListener(name, (event) => event.stopImmediatePropagation(), true);
"""
TYPE_AND_REFRESH = """() => {
    const field = document.querySelector("[type=text][name=p]");
    field.value = "1";
    field.dispatchEvent(new Event("change", { bubbles: true }));
    location.reload();
}"""


@pytest.mark.parametrize("rows", [0, 3777])
def test_work_done_while_the_server_is_down_survives_the_browsers_error_page(visit, rows):
    port, table = free_port(), np.random.default_rng(0).normal(size=(rows, 2)).tolist()
    with knn_lab(port) as address:
        lab = visit(
            "data=blank&page=data",
            address=address,
            prepare=lambda page: page.add_init_script(TOO_LATE),
        )
        if rows:  # these are private, so the address does not hold them
            content = "".join(f"{x},{y},{'ab'[x > 0]}\n" for x, y in table).encode()
            lab.page.set_input_files(
                "[name=open]", {"name": "a", "mimeType": "", "buffer": content}
            )
            lab.expect_points(rows)
        lab.press("Playground")
        lab.click((1, 1), (2, 1), (2, 2))
        later = lab.pixels((-1, 1), (-2, 1), (-2, 2))
    for pixel in later:
        lab.page.mouse.click(*pixel)
    expect(lab.page.get_by_text("Your work is kept")).to_be_visible()
    link = lab.page.url
    with lab.page.expect_event("requestfailed", lambda call: call.is_navigation_request()):
        lab.page.evaluate(TYPE_AND_REFRESH)
    with knn_lab(port):
        lab.page.goto("about:blank")
        lab.page.goto(link)
        assert lab.number("points") == rows + 6
        expect(lab.page.locator("[type=text][name=p]")).to_have_value("1")


@pytest.mark.parametrize(
    "script",
    [
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
        """Object.defineProperty(window, "sessionStorage",
            { get() { throw new DOMException("", "SecurityError") } })""",
    ],
    ids=["full", "blocked"],
)
def test_full_or_blocked_storage_gets_a_message_that_is_true(visit, script):
    port = free_port()
    with knn_lab(port) as address:
        lab = visit(
            "data=blank", address=address, prepare=lambda page: page.add_init_script(script)
        )
        expect(lab.page.locator(".knn-notice")).to_be_hidden()  # there is nothing to lose yet
        lab.click((1, 1))
        expect(lab.page.locator(".knn-notice")).to_contain_text("storage is full or blocked")
        expect(lab.page).to_have_url(re.compile("#points="))
        lab.page.reload()
        assert lab.number("points") == 1
    expect(lab.page.locator(".knn-status")).to_contain_text("Do not refresh")


def test_a_snapshot_that_cannot_be_read_gives_way_to_the_address(chromium, server):
    page = chromium.new_page()
    lab = Lab(page, f"{server}?data=blank")
    lab.click((1, 1))
    expect(page).to_have_url(re.compile("#points="))
    page.add_init_script(
        """const key = "knn-lab-work";
        sessionStorage[key] = sessionStorage[key].replace('"now":', '"then":')"""
    )
    page.reload()
    assert lab.number("points") == 1
    page.close()


@pytest.mark.streamlit_only
def test_an_edit_during_a_slow_refresh_loses_nothing(visit):
    lab = visit("data=blank")
    lab.click((1, 1))
    lab.page.wait_for_url("**points=*")
    lab.press("Lessons")
    lab.page.get_by_role("button", name="Units matter").click()
    lab.expect_points(342)
    lab.page.evaluate("""addEventListener("beforeunload", () =>
        setTimeout(() => document.querySelector('[data-key="]"]').click(), 50))""")
    lab.page.route(lambda url: "?" in url, lambda route: (time.sleep(1), route.continue_()))
    lab.page.reload()
    lab.expect_points(342)


def test_a_refresh_just_as_the_address_changes_loses_nothing(visit):
    lab = visit("data=blank")
    lab.page.add_init_script('addEventListener("beforeunload", () => window.store?.())')
    lab.page.reload()
    lab.expect_points(0)
    lab.click((1, 1))
    lab.page.wait_for_url("**points=*")
    # The page's wait before it stores ends only after the browser has taken the old address.
    lab.page.evaluate("""() => {
        const later = setTimeout;
        setTimeout = (work, ms) => (ms === 350 ? void (window.store = work) : later(work, ms));
    }""")
    lab.press("Lessons")
    lab.page.get_by_role("button", name="Units matter").click()
    lab.expect_points(342)
    assert "points=" in lab.page.url
    lab.page.reload()
    lab.expect_points(342)
