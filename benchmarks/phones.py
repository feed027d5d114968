"""A class on phones: following the lessons, dragging k, and opening large tables.

`classroom.py` runs these. A student opens a page's two websockets, and speaks as channel.js does.
A time runs from an edit until the frame that has all of its figures arrives.
"""

import asyncio
import base64
import json
import re
import secrets
import time
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count

import numpy as np
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg

from knn_app.lessons.reading import read_lessons

PHONES = [  # width and height in CSS pixels, and density
    (320, 568, 2),
    (360, 640, 3),
    (360, 800, 2),
    (375, 667, 2),
    (375, 812, 3),
    (384, 854, 2.8125),
    (390, 844, 3),
    (393, 873, 2.75),
    (412, 915, 2.625),
    (430, 932, 3),
]
WITHIN = 3.0  # seconds, in which everybody takes a step


def connect(address, path):
    url = f"ws{address[4:]}{path}"
    return websockets.connect(url, max_size=None, open_timeout=120, ping_interval=None)


class Phone:
    def __init__(self, socket, number):
        self.socket, self.visit, self.sent = socket, secrets.token_hex(16), 0
        width, height, density = PHONES[number % len(PHONES)]
        self.size = {"width": width - 24, "height": round(0.45 * height), "density": density}
        self.parts, self.measured, self.lost = {}, set(), 0

    async def do(self, *edits):
        """Seconds until the result is on screen."""
        start = time.perf_counter()
        while edits or self.parts["about"].get("early"):
            numbered = [edit | {"id": number} for number, edit in enumerate(edits, self.sent + 1)]
            self.sent += len(edits)
            await self.socket.send(json.dumps({"visit": self.visit, "edits": numbered}))
            while "applied" not in (reply := json.loads(await self.socket.recv())):
                pass
            self.lost += "failed" in reply or reply["applied"] != self.sent
            self.parts |= reply.get("parts", {})
            new = set(re.findall('data-figure="(.*?)"', self.parts["html"])) - self.measured
            self.measured |= new
            edits = [{"op": "screen", "figure": figure} | self.size for figure in sorted(new)]
        return time.perf_counter() - start


@asynccontextmanager
async def seated(address, links):
    """A phone for each link, with its first picture drawn."""
    async with AsyncExitStack() as sockets:
        phones = []
        for number, link in enumerate(links):
            page = await sockets.enter_async_context(connect(address, "_stcore/stream"))
            await page.send(BackMsg(rerun_script={"query_string": ""}).SerializeToString())
            phone = Phone(
                await sockets.enter_async_context(connect(address, "knn-channel")), number
            )
            await phone.do({"op": "resume", "locale": "en"}, {"op": "follow", "link": link})
            phones.append(phone)
        yield phones


def lesson_steps():
    """By a name such as 4.3 or 4.3 revealed, the edit that goes there."""
    steps = {}
    for number, lesson in enumerate(read_lessons().values(), start=1):
        for part, step in enumerate(lesson.steps, start=1):
            steps[f"{number}.{part}"] = {"op": "lesson", "name": lesson.name, "part": part}
            if step.ask:
                steps[f"{number}.{part} revealed"] = {"op": "guess", "choice": 0}
    return steps


async def in_step(address, students, steps):
    """Each step's 95th percentile in seconds, and how many edits were lost."""
    random, slowest = np.random.default_rng(0), {}

    async def take(phone, name):
        await asyncio.sleep(random.uniform(0, WITHIN) * (students > 1))
        seconds = await phone.do(steps[name])
        phone.lost += ("revealed=1" in str(phone.parts["address"])) != name.endswith("revealed")
        return seconds

    async with seated(address, [""] * students) as phones:
        for name in steps:
            waits = await asyncio.gather(*(take(phone, name) for phone in phones))
            slowest[name] = np.percentile(waits, 95)
    return slowest, sum(phone.lost for phone in phones)


async def beside_a_lecturer(address, links, load):
    """What `load` makes of these students, and the lecturer's median and 95th percentile."""

    async def lecture(going_on):
        waits = []
        while going_on(waits):
            await asyncio.sleep(0.3)
            at = [next(places) % 97 / 50 - 1, 0.3]
            waits.append(await lecturer.do({"op": "query", "index": 0, "at": at}))
        return [round(1000 * each, 1) for each in np.percentile(waits, [50, 95]).tolist()]

    places = count(step=7)
    async with seated(address, ["data=moons&seed=999", *links]) as (lecturer, *phones):
        alone = await lecture(lambda waits: len(waits) < 15)
        work = asyncio.create_task(load(phones))
        loaded = await lecture(lambda waits: not work.done())
        result = await work | {"lecturer_alone_ms": alone, "lecturer_ms": loaded}
    return result | {"lost_edits": sum(phone.lost for phone in (lecturer, *phones))}


async def drag_k(phones, seconds):
    async def drag(phone, start):
        frames, end = 0, time.perf_counter() + seconds
        while time.perf_counter() < end:
            k = 1 + abs((start + frames) % 78 - 39)
            await phone.do({"op": "set", "name": "k", "value": k, "live": True})
            frames += 1
        return frames

    start = time.perf_counter()
    frames = await asyncio.gather(*(drag(phone, 7 * i) for i, phone in enumerate(phones)))
    return {
        "frames_a_second_each": round(float(np.mean(frames)) / (time.perf_counter() - start), 2)
    }


def large_table(seed):
    """The edit that opens 9 MB: 20,000 rows of 60 features."""
    random = np.random.default_rng(seed)
    labels = random.integers(0, 3, 20_000)
    values = random.normal(size=(len(labels), 60)) + labels[:, None] / 3
    lines = [",".join([*(f"f{column}" for column in range(60)), "class"])]
    lines += [
        ",".join([*(f"{value:.4f}" for value in row), "abc"[label]])
        for row, label in zip(values.tolist(), labels, strict=True)
    ]
    content = base64.b64encode("\n".join(lines).encode()).decode()
    return {"op": "open", "name": "large.csv", "content": content}


async def open_tables(phones, edits):
    waits = await asyncio.gather(*map(Phone.do, phones, edits, strict=True))
    assert all(phone.parts["about"]["points"] == 20_000 for phone in phones)
    return {"first_table_s": round(min(waits), 1), "last_table_s": round(max(waits), 1)}
