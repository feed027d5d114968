"""A class on one server, beside the usual Streamlit demo.

    uv run --group bench python benchmarks/classroom.py --students 60 --json

Each student has real websockets on loopback, data of their own and an edit every 2 s. Ours
alternate between a new k and a new point; the demo can only take a new k. An edit's time runs
until a frame that includes it arrives. With --churn, students also keep leaving and joining.
With --lessons, --drag or --tables, they do that instead, on phones: see `phones.py`.
"""

import argparse
import asyncio
import json
import secrets
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import phones
import psutil
from peers import usual_demo
from phones import connect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driver import KNN_LAB, knn_lab

PERIOD, POINTS, PATIENCE = 2.0, 200, 20.0
SHAPES = ["moons", "blobs", "rings", "spirals", "xor", "mixture"]


class Student:
    """Speaks Streamlit's protocol. `made` and `shown` are the times of each edit."""

    def __init__(self, address, socket, link):
        self.address, self.socket, self.link = address, socket, link
        self.made, self.shown = [], []
        self.ready = asyncio.Event()

    async def rerun(self, **state):
        message = BackMsg(rerun_script={"query_string": self.link})
        if state:
            message.rerun_script.widget_states.widgets.add(id=self.widget, **state)
        await self.socket.send(message.SerializeToString())

    async def listen(self):
        async for data in self.socket:
            await self.hear(ForwardMsg.FromString(data))

    def reached(self, edits):
        self.shown += [time.perf_counter()] * (edits - len(self.shown))
        self.ready.set()


class OurStudent(Student):
    """As channel.js: one message in flight, holding every edit that is not yet acknowledged."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        screen = {"op": "screen", "figure": "playground", "width": 658, "height": 646, "density": 1}
        opening = [{"op": "resume", "locale": "en"}, {"op": "follow", "link": self.link}, screen]
        self.edits = [edit | {"id": number} for number, edit in enumerate(opening, start=1)]
        self.visit, self.sent, self.applied, self.points = secrets.token_hex(16), 0, 0, None

    async def hear(self, message):
        element = message.delta.new_element
        if element.bidi_component.component_name == "knn_lab":
            self.path = json.loads(element.bidi_component.json)["channel"]
            self.tasks.create_task(self.draw())

    async def listen(self):
        async with asyncio.TaskGroup() as self.tasks:
            await super().listen()

    async def draw(self):
        async with connect(self.address, self.path) as self.channel:
            await self.flush()
            async for data in self.channel:
                if "parts" in (frame := json.loads(data)):
                    self.applied = frame["applied"]
                    self.points = frame["parts"].get("about", {}).get("points", self.points)
                    self.reached(self.applied - 3)
                    await self.flush()

    async def edit(self, rng):
        if len(self.edits) % 2:
            edit = {"op": "set", "name": "k", "value": int(rng.integers(1, 40))}
        else:
            edit = {"op": "add", "path": rng.normal(size=(1, 2)).tolist(), "reach": 0, "label": 0}
        self.edits.append(edit | {"id": len(self.edits) + 1})
        await self.flush()

    async def flush(self):
        if self.sent <= self.applied < len(self.edits):
            self.sent = len(self.edits)
            message = {"visit": self.visit, "edits": self.edits[self.applied :]}
            await self.channel.send(json.dumps(message))

    @property
    def lost(self):
        added = sum(edit["op"] == "add" for edit in self.edits)
        return max(len(self.made) - len(self.shown), abs(POINTS + added - self.points))


class TheirStudent(Student):
    async def hear(self, message):
        element = message.delta.new_element
        if element.WhichOneof("type") == "slider":
            self.widget = element.slider.id
        if element.WhichOneof("type") == "plotly_chart":
            title = json.loads(element.plotly_chart.spec)["layout"]["title"]["text"]
            self.reached(int(title.strip("k is.")) - 5)  # each edit adds 1 to k

    async def edit(self, rng):
        await self.rerun(double_array_value={"data": [5 + len(self.made)]})


async def attend(kind, address, number, seconds, everyone=None, link=None):
    link = link or f"data={SHAPES[number % len(SHAPES)]}&n={POINTS}&seed={number}"
    rng = np.random.default_rng(number)
    async with connect(address, "_stcore/stream") as socket:
        student = kind(address, socket, link)
        listening = asyncio.create_task(student.listen())
        await student.rerun()
        await student.ready.wait()
        if everyone:
            await everyone.wait()
        start = time.perf_counter() + rng.uniform(0, PERIOD)
        for due in start + np.arange(0, seconds, PERIOD):
            await asyncio.sleep(due - time.perf_counter())
            student.made.append(time.perf_counter())
            await student.edit(rng)
        deadline = time.perf_counter() + PATIENCE
        while len(student.shown) < len(student.made) and time.perf_counter() < deadline:
            await asyncio.sleep(0.05)
        student.left = time.perf_counter()
        listening.cancel()
    return student


async def one_lesson(kind, address, students, seconds, heavy=None):
    everyone = asyncio.Barrier(students)
    visits = [attend(kind, address, number, seconds, everyone) for number in range(students)]
    hog = heavy and asyncio.create_task(attend(kind, address, 0, seconds, link=heavy))
    try:
        return await asyncio.gather(*visits)
    finally:
        if hog:
            hog.cancel()


async def coming_and_going(address, students, seconds):
    async def seat(first):
        await asyncio.sleep(30 * first / students)
        numbers = range(first, students * int(seconds / 30), students)
        return [await attend(OurStudent, address, number, 30) for number in numbers]

    return sum(await asyncio.gather(*map(seat, range(students))), [])  # noqa: RUF017


async def watched(work, memory):
    """Notes the server's memory four times a second while the work goes on."""
    [server], task = psutil.Process().children(), asyncio.create_task(work)
    while not task.done():
        memory.append(server.memory_info().rss / 2**20)
        await asyncio.wait([task], timeout=0.25)
    return task.result()


def p95(students):
    """An edit that was never shown counts only until its student left."""
    waits = [
        (student.shown + [student.left] * len(student.made))[i] - made
        for student in students
        for i, made in enumerate(student.made)
    ]
    return round(1000 * np.percentile(waits, 95), 1)


def served(work, command):
    """What `work` returns for the address of a fresh server, and that server's memory over time."""
    memory = []
    with knn_lab(command=command) as address:
        return asyncio.run(watched(work(address), memory)), memory


def through_the_lessons(options):
    steps = phones.lesson_steps()
    steps = {name: steps[name] for name in steps if name.startswith(tuple(options.lessons or [""]))}
    work = partial(phones.in_step, students=options.students, steps=steps)
    (slowest, lost), memory = served(work, options.command)
    print(*(f"{name}: {1000 * slowest[name]:.0f}" for name in slowest), sep=", ")
    worst = max(slowest, key=slowest.get)
    way_there = {name: steps[name] for name in (worst.removesuffix(" revealed"), worst)}
    (alone, _), _ = served(partial(phones.in_step, students=1, steps=way_there), options.command)
    return {
        "worst_step": worst,
        "worst_step_p95_ms": round(1000 * slowest[worst], 1),
        "worst_step_alone_ms": round(1000 * alone[worst], 1),
        "median_step_p95_ms": round(1000 * np.median(list(slowest.values())), 1),
        "lost_edits": lost,
        "rss_mb": round(max(memory)),
    }


def under_load(options):
    kind = options.drag or options.tables
    seeds = range(options.students) if kind == "different" else [0] * options.students
    if options.drag:
        links = [f"data={SHAPES[seed % len(SHAPES)]}&seed={seed}" for seed in seeds]
        load = partial(phones.drag_k, seconds=options.seconds)
    else:
        links = [""] * options.students
        load = partial(phones.open_tables, edits=list(map(phones.large_table, seeds)))
    work = partial(phones.beside_a_lecturer, links=links, load=load)
    result, memory = served(work, options.command)
    return result | {"rss_mb": round(max(memory))}


def on_the_playground(options):
    size = {"students": options.students, "seconds": options.seconds}
    steady = partial(one_lesson, OurStudent, heavy=options.heavy)
    work = partial(coming_and_going if options.churn else steady, **size)
    ours, memory = served(work, options.command)
    result = {"p95_ms": p95(ours), "lost_edits": sum(student.lost for student in ours)}
    result |= {"edits": sum(len(student.made) for student in ours), "rss_mb": round(max(memory))}
    if options.churn:
        result["rss_mb_by_minute"] = [round(rss) for rss in memory[239::240]]
    elif not options.no_baseline:
        with usual_demo() as address:
            result["baseline_p95_ms"] = p95(asyncio.run(one_lesson(TheirStudent, address, **size)))
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--heavy", metavar="LINK", help="one more visitor opens this link")
    parser.add_argument("--churn", action="store_true", help="each visit lasts 30 s")
    parser.add_argument("--lessons", nargs="*", metavar="STEP", help="all, or such as 4. or 8.2")
    parser.add_argument("--drag", choices=["same", "different"], help="k, on this kind of data")
    parser.add_argument("--tables", choices=["same", "different"], help="each opens 9 MB")
    parser.add_argument("--command", default=KNN_LAB, help="the knn-lab of another version")
    parser.add_argument("--no-baseline", action="store_true")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.lessons is not None:
        result = through_the_lessons(options)
    else:
        result = (under_load if options.drag or options.tables else on_the_playground)(options)
    print(json.dumps(result) if options.json else "\n".join(f"{k}: {v}" for k, v in result.items()))


if __name__ == "__main__":
    main()
