"""A seeded random walk through all that a student does, and all that can happen to them."""

import contextlib

import numpy as np
import pytest
from driver import free_port, knn_lab
from playwright.sync_api import Error

DATA = ["Blank", "Moons", "Iris", "Four points"]
LESSONS = ["Neighbours vote", "Challenge"]


class Student:
    """`drawings` holds the points of every drawing, as the student last saw them."""

    def __init__(self, visit, seed, servers):
        self.rng, self.port, self.servers = np.random.default_rng(seed), free_port(), servers
        self.drawings, self.muted, self.sockets, self.entries = [], [], [], 0
        self.address = self.servers.enter_context(knn_lab(self.port))
        self.lab = visit("data=blank", address=self.address, prepare=self.take_over_the_line)
        self.page = self.lab.page

    def take_over_the_line(self, page):
        def connect(socket):
            self.sockets.append(socket)
            server = socket.connect_to_server()
            socket.on_message(lambda message: self.muted or server.send(message))

        page.route_web_socket("**/knn-channel", connect)

    def pick(self, options):
        return options[self.rng.integers(len(options))]

    def leave_lesson(self):
        if self.page.locator(".knn-lesson").count():
            self.lab.press("Leave the lesson")
            self.lab.wait()

    def take_the_tools(self):
        if not self.page.locator(".knn-playground").count():
            self.leave_lesson()
        self.page.keyboard.press("a")  # a lesson's step may have put them away

    @contextlib.contextmanager
    def drawing(self):
        """Gives a function that adds a point. Whatever else happens in the block, it must count."""
        self.take_the_tools()
        before, corners = self.lab.points(), np.reshape(self.lab.ranges(), (2, 2))
        place = corners[:, 0] + np.ptp(corners, axis=1) * self.rng.uniform((0.05, 0.6), (0.3, 0.95))
        [pixel] = self.lab.pixels(place)
        yield lambda: self.page.mouse.click(*pixel)
        self.lab.expect_points(len(before) + 1)
        after = self.lab.points()
        assert after[:-1] == before
        assert after[-1][:2] == pytest.approx(place, abs=np.ptp(corners, axis=1).max() / 300)
        self.drawings = [each for each in self.drawings if each != before] + [after]

    def draw(self):
        with self.drawing() as click:
            click()

    def draw_and_undo_after_a_refresh(self):
        self.draw()
        drawn = self.lab.points()
        self.refresh()
        for keys, expected in (("Control+z", drawn[:-1]), ("Control+y", drawn)):
            self.page.keyboard.press(keys)
            assert self.lab.points() == expected

    def choose_data(self):
        self.draw()
        self.leave_lesson()
        self.lab.press(self.pick(DATA))

    def clear(self):
        self.take_the_tools()
        self.lab.press("Clear all points")

    def open_lesson(self):
        self.lab.press("Lessons")
        self.page.get_by_role("dialog").get_by_role("button", name=self.pick(LESSONS)).click()

    def turn_the_page(self):
        if not self.page.locator(".knn-lesson").count():
            self.open_lesson()
            self.lab.wait()
        self.page.keyboard.press("PageDown")

    def refresh(self):
        before = self.lab.points()
        self.page.reload()
        assert self.lab.points() == before

    def follow_a_link(self):
        self.page.goto(
            f"{self.address}?{self.pick(['data=rings', 'lesson=challenge'])}&k={self.entries + 2}"
        )
        self.entries += 1

    def go_back(self):
        if not self.entries:
            self.follow_a_link()
            self.draw()
        self.page.go_back()
        self.entries -= 1

    def draw_across_a_cut(self):
        with self.drawing() as click:
            self.sockets[-1].close()
            click()

    def draw_and_refresh_on_a_dead_line(self):
        with self.drawing() as click:
            self.muted.append(True)
            click()
            self.page.reload(wait_until="commit")
            self.muted.clear()

    def draw_across_a_restart(self, refresh=False):
        with self.drawing() as click:
            self.servers.close()
            click()
            link = self.page.url
            with pytest.raises(Error) if refresh else contextlib.nullcontext():
                refresh and self.page.reload()
            self.servers.enter_context(knn_lab(self.port))
            if refresh:
                self.page.goto(link)
                self.entries = 0  # the error page may have taken an entry of the history

    def draw_across_a_restart_and_an_error_page(self):
        self.draw_across_a_restart(refresh=True)

    def listed(self):
        return self.page.locator(".knn-drawings button")

    def reopen(self, number=None):
        """One of the list's drawings; by default, any."""
        button = self.page.locator("[title='Your earlier drawings']")
        if button.is_visible():
            button.click()
            self.lab.wait()
            self.listed().nth(
                self.rng.integers(self.listed().count()) if number is None else number
            ).click()

    def within_reach(self):
        """Every drawing that is on screen or in the list, found by opening each in turn."""
        found = [self.lab.points()]
        for _ in range(int(self.page.locator("[title='Your earlier drawings'] b").text_content())):
            self.reopen(-1)
            found.append(self.lab.points())
        return found


ACTIONS = [
    *[Student.draw] * 3,
    *[Student.choose_data] * 2,
    Student.clear,
    Student.open_lesson,
    Student.turn_the_page,
    Student.leave_lesson,
    Student.reopen,
    Student.refresh,
    Student.draw_and_undo_after_a_refresh,
    Student.follow_a_link,
    Student.go_back,
    Student.draw_across_a_cut,
    Student.draw_and_refresh_on_a_dead_line,
    Student.draw_across_a_restart,
    Student.draw_across_a_restart_and_an_error_page,
]


@pytest.mark.parametrize("seed", range(2))
def test_every_drawing_stays_within_reach(visit, seed):
    with contextlib.ExitStack() as servers:
        student, done = Student(visit, seed, servers), []
        for _ in range(2):
            for action in student.rng.permutation(ACTIONS):
                done.append(action.__name__)
                action(student)
                student.lab.wait()
            reach = student.within_reach()
            assert [each for each in student.drawings if each not in reach] == [], done
        assert len(student.drawings) >= 4
