"""Visitors share answers and the processor, and nothing else."""

import asyncio
import re
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from frames import FrameMaker, frame_of, lines, send, text, upload, workspace_of
from sklearn.neighbors import KNeighborsClassifier

from knn_app import scheduling
from knn_app.analysis.models import fit, mistakes
from knn_app.engine import Abandoned
from knn_app.figures.colours import in_theme
from knn_app.files.cells import numeral
from knn_app.files.packed import PackedRows
from knn_app.files.rows import Row
from knn_app.hosts.streamlit.scheduler import Scheduler, Share
from knn_app.lessons.reading import read_lessons
from knn_app.memo import Memo, memo
from knn_app.memory_use import parts_of
from knn_app.pages import composing
from knn_app.scene.datasets import Points
from knn_app.settings import PAGES, Settings

MB = 2**20


def run(lesson):
    with ThreadPoolExecutor() as other_thread:  # Playwright may have a loop running in this one
        return other_thread.submit(asyncio.run, asyncio.wait_for(lesson, 60)).result()


def test_equal_points_share_an_answer_and_the_least_difference_does_not():
    X, y = np.random.default_rng(0).normal(size=(9, 2)), np.arange(9) % 2
    rules, nudged = Settings().rules, X.copy()
    nudged[4, 1] = np.nextafter(X[4, 1], 9)
    model = memo(fit, Points(X, y), 3, rules)
    assert memo(fit, Points(X.copy(), y.copy()), 3, rules) is model
    for other in (Points(nudged, y), Points(X, 1 - y), Points(X, y, np.hstack([X, X]))):
        assert memo(fit, other, 3, rules) is not model


def test_a_visitor_sees_their_own_names_even_when_the_numbers_are_another_visitors():
    def shown(secret):
        workspace = workspace_of()
        rows = (f"{i % 7},{i % 5},{i % 3},{secret}{i % 2}\n" for i in range(30))
        upload(workspace, f"a{secret},b{secret},c{secret},class\n" + "".join(rows))
        frames = []
        for page in ("data", "playground", "curve", "confusion", "variance", "search"):
            workspace.set("page", page)
            frames.append(str(FrameMaker().make(workspace)))
        return "".join(frames)

    first, second = shown("Quince"), shown("Zebra")
    assert ("Quince" in first, "Zebra" in second, "Quince" in second) == (True, True, False)


def test_the_same_step_on_another_phone_needs_no_new_models(monkeypatch):
    workspace = workspace_of(lesson="4", part=3, revealed=1)
    first = FrameMaker().make(workspace)
    monkeypatch.setattr("knn_app.analysis.resampling.fit", None)
    for name in first["about"]["figures"]:
        send(workspace, {"op": "screen", "figure": name, "width": 330, "height": 260, "density": 3})
    assert FrameMaker().make(workspace)["images"] == first["images"] != []


def test_the_overlay_changes_no_figure():
    percentages = [
        re.findall(r"[\d.]+%", frame_of(page="variance", overlay=on)["html"]) for on in (0, 1)
    ]
    assert percentages[0] == percentages[1] != []


def test_the_memo_keeps_to_its_bytes_and_drops_what_was_used_longest_ago():
    small = Memo(most_bytes=5 * MB, most_answers=99)

    def zeros(number):
        return {"inside": [np.zeros(MB, np.uint8)[1:]]}

    tracemalloc.start()
    for number in range(30):
        small(zeros, number), small(zeros, 0)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert [number for number in range(30) if small.knows(zeros, number)] == [0, 27, 28, 29]
    assert held == pytest.approx(small.bytes, rel=0.05)
    small(np.zeros, 6 * MB)
    assert (small.knows(np.zeros, 6 * MB), small.knows(zeros, 0)) == (False, True)
    small.forget(seconds=0)
    assert (small.bytes, small.knows(zeros, 0)) == (0, False)


def test_an_array_that_many_answers_hold_counts_once():
    small, array = Memo(most_bytes=2 * MB, most_answers=5), np.zeros(MB, np.uint8)
    for start in range(9):
        small(np.take, array, start)
    assert [start for start in range(9) if small.knows(np.take, array, start)] == [4, 5, 6, 7, 8]


def test_what_the_items_of_a_long_list_share_counts_once():
    tracemalloc.start()
    table = np.ones(MB // 8)
    items = [(table, str(number) * 9) for number in range(20_000)]
    really = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    large, rest = parts_of(items)
    assert rest + sum(part.size for part in large) == pytest.approx(really, rel=0.1)


@pytest.mark.parametrize("page", [page for page in PAGES if page not in ("variance", "grid")])
def test_a_page_of_the_most_points_works_nothing_out_twice(page, monkeypatch):
    workspace, frames, worked_out = workspace_of(page=page, n=20_000), FrameMaker(), []
    frames.make(workspace)
    monkeypatch.setattr(memo, "_keep", lambda question, answer: worked_out.append(question[0]))
    frames.make(workspace)
    assert set(worked_out) <= {in_theme}  # of a small chart, which is drawn afresh


@pytest.mark.parametrize("abandoned", [0, 2])
def test_work_in_progress_is_joined_and_is_taken_up_if_its_owner_leaves(abandoned):
    shared, scheduler, attempts = Memo(MB, 9), Scheduler(long_seconds=0.001, lanes=1), []

    def slow():
        attempts.append(None)
        for _ in range(10):
            time.sleep(0.01)
            scheduling.give_way()
        if len(attempts) <= abandoned:
            raise Abandoned
        return "answer"

    async def lesson():
        asking = (scheduler.take(lambda: shared(slow), Share()) for _ in range(20))
        return await asyncio.gather(*asking, return_exceptions=True)

    assert (run(lesson()).count("answer"), len(attempts)) == (20 - abandoned, 1 + abandoned)


def test_any_number_of_long_frames_leave_room_for_a_quick_one():
    scheduler, finish = Scheduler(long_seconds=0.01, lanes=2), threading.Event()
    in_lanes = set()

    def long():
        time.sleep(0.02)
        scheduling.give_way()
        in_lanes.add(threading.get_ident())
        while not finish.wait(0.001):
            scheduling.give_way()
        return True

    async def lesson():
        waiting = asyncio.gather(*(scheduler.take(long, Share()) for _ in range(12)))
        await asyncio.sleep(0.6)
        running = await scheduler.take(lambda: len(in_lanes), Share())
        finish.set()
        return running, await waiting

    running, results = run(lesson())
    assert (running <= 2, results) == (True, [True] * 12)


def test_who_has_had_the_least_time_goes_first():
    scheduler, order = Scheduler(), []

    def first():
        while scheduling.current.get().others_waiting() < 3:
            time.sleep(0.001)

    async def lesson():
        blocking = asyncio.create_task(scheduler.take(first, Share()))
        await asyncio.sleep(0.1)
        others = (
            scheduler.take(lambda had=had: order.append(had), Share(had)) for had in (9, 1, 5)
        )
        await asyncio.gather(blocking, *others)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("knn_app.hosts.streamlit.scheduler._PATIENCE_SECONDS", 60)
        run(lesson())
    assert order == [1, 5, 9]


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr("os.process_cpu_count", lambda: 2)
    return Scheduler()


def test_a_frame_that_is_alone_gets_a_helper_and_the_same_answers(two_cores):
    both, done_by, told = threading.Barrier(2), [], []

    def square(number, tell):
        if number in (0, 8):
            both.wait(30)
        done_by.append(threading.get_ident())
        return number**2

    frame = two_cores.take(lambda: scheduling.side_by_side(square, range(9), told.append), Share())
    assert run(frame) == [number**2 for number in range(9)]
    assert (len(done_by), len(set(done_by)), max(told)) == (9, 2, 1)


def test_a_helper_drops_its_work_for_another_visitor_and_its_frame_takes_that_up(two_cores):
    helping, dropped, attempts = threading.Event(), threading.Event(), []

    def work(name, tell):
        attempts.append(name)
        if name == "first":
            helping.wait(30)
        elif not helping.is_set():
            helping.set()
            try:
                for _ in range(30_000):
                    time.sleep(0.001)
                    tell(0)
            finally:
                dropped.set()
        return name

    async def lesson():
        long = two_cores.take(lambda: scheduling.side_by_side(work, ["first", "last"]), Share())
        long = asyncio.create_task(long)
        await asyncio.to_thread(helping.wait, 30)
        return await two_cores.take(lambda: dropped.wait(20), Share()), await long

    assert run(lesson()) == (True, ["first", "last"])
    assert sorted(attempts) == ["first", "last", "last"]


def test_a_fault_in_a_helper_reaches_its_frame(two_cores):
    both = threading.Barrier(2)

    def invert(number, tell):
        both.wait(30)
        return 1 / number

    with pytest.raises(ZeroDivisionError):
        run(two_cores.take(lambda: scheduling.side_by_side(invert, [1, 0]), Share()))


@pytest.mark.parametrize("page", ["variance", "grid"])
def test_a_helper_changes_nothing_on_a_page(page, two_cores):
    def shown():
        memo.forget(0)
        parts = frame_of(page=page, data="mixture", classes=3, n=300)
        return {name: part for name, part in parts.items() if name == "html" or "." in name}

    assert run(two_cores.take(shown, Share())) == shown()


def test_packed_rows_are_the_rows():
    random, cells = (
        np.random.default_rng(1),
        ["", "甲", "a\0b", "1.5", "𝛼 β", numeral("7", {".": 7})],
    )
    rows = [Row(3 * i, [cells[c] for c in random.integers(0, 6, 4)]) for i in range(333)]
    packed = PackedRows(rows, 4)
    assert (list(packed), packed[-1], packed[5:90:7]) == (rows, rows[-1], rows[5:90:7])
    for column in range(4):
        kinds = [(type(row.cells[column]), row.cells[column]) for row in rows]
        assert [(type(cell), cell) for cell in packed.column(column)] == kinds


@pytest.mark.parametrize("seed", range(5))
def test_mistakes_under_weights_need_only_a_points_copies(seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(0, 9, (400, 2)).astype(float), random.integers(0, 3, 400)
    model = fit(Points(X, y), 300, Settings(weights="distance", ties="first").rules)
    expected = KNeighborsClassifier(300, weights="distance").fit(X, y).predict(X) != y
    assert mistakes(model, Points(X, y)).tolist() == np.flatnonzero(expected).tolist()
    assert model.k == 300


def test_mistakes_that_would_take_too_many_votes_are_said_to_be_left_out():
    link = {"data": "mixture", "n": 20_000, "k": 20_000, "mistakes": 1, "regions": 0}
    uniform, weighted = frame_of(**link), frame_of(**link, weights="distance")
    assert ("too many votes" in text(uniform, "caption"), lines(uniform, "mistakes")) == (True, [])
    assert "too many votes" not in text(weighted, "caption")


@pytest.mark.parametrize("lesson", read_lessons())
def test_the_page_that_a_class_shares_is_the_one_that_each_would_get(lesson, monkeypatch):
    workspace = workspace_of(lesson=lesson, lang="zh")
    send(workspace, {"op": "prefer", "name": "options", "value": "1"})
    send(workspace, {"op": "theme", "dark": True})
    for edit in ({"op": "lesson", "name": lesson, "part": 1}, {"op": "guess", "choice": 1}):
        send(workspace, edit)
        assert composing._viewing_of(workspace)
        shared = FrameMaker().make(workspace)
        with monkeypatch.context() as patch:
            patch.setattr(composing, "_viewing_of", lambda workspace: None)
            assert FrameMaker().make(workspace) == shared
    send(workspace, {"op": "set", "name": "k", "value": 44})
    assert composing._viewing_of(workspace) is None
