import math
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest

from knn_app.scene.links import read_link, write_link
from knn_app.settings import DATA, KINDS, Choice, Code, Number, Settings
from knn_app.text import catalogue
from knn_app.wording.notices import notices


def read(link):
    return read_link(dict(parse_qsl(link, keep_blank_values=True)))


def test_a_link_that_a_lecturer_can_type():
    scene, ignored = read("data=moons&n=200&noise=0.3&seed=0&k=15&p=2&lang=zh")
    assert scene.settings == Settings(n=200, noise=0.3, k=15, lang="zh")
    assert (len(scene.points), ignored) == (200, [])


def test_case_spaces_and_order_do_not_matter():
    scene, ignored = read("K=3&p=%E2%88%9E&Data=+Four-Points&tree=True")
    expected = Settings(data="four-points", k=3, p=math.inf, tree=True)
    assert (scene.settings, ignored) == (expected, [])


@pytest.mark.parametrize(
    ("part", "says"),
    [
        ("k=0", "Ignored k=0: it must be a whole number from 1 to 20000."),
        ("k=2.5", "Ignored k=2.5: it must be a whole number"),
        ("k=", "Ignored k=: it must be"),
        ("n=1e99", "Ignored n=1e99: it must be a whole number from 0 to 20000."),
        ("p=0.5", "Ignored p=0.5: it must be a number from 1 to ∞."),
        ("p=nan", "Ignored p=nan"),
        ("data=moon", "Ignored data=moon: it must be one of moons, blobs"),
        ("classes=3", "Ignored classes=3: with this data it can only be 2."),
        ("tree=maybe", "Ignored tree=maybe: it must be 1 or 0."),
        ("query=1", "Ignored query=1: give x and y"),
        ("query=1,inf", "Ignored query=1,inf"),
        ("kk=3", "Ignored kk=3: there is no such setting."),
        ("seed=" + "9" * 5000, "Ignored seed=" + "9" * 39 + "…:"),
    ],
    ids=lambda value: value[:12],
)
def test_a_mistyped_value_is_named_and_the_rest_is_used(part, says):
    scene, ignored = read(f"noise=0.5&{part}")
    assert scene.settings == Settings(noise=0.5)
    [notice] = notices(ignored, catalogue("en"))
    assert notice.startswith(says)


def test_a_setting_that_the_data_cannot_use_is_named():
    scene, ignored = read("data=iris&n=50")
    assert len(scene.points) == 150
    assert notices(ignored, catalogue("en")) == ["Ignored n=50: only generated data has it."]


@pytest.mark.parametrize("data", DATA)
def test_a_written_link_reads_back_as_the_same_scene(data):
    rng = np.random.default_rng(DATA.index(data))
    scene, _ = read(f"data={data}")
    for name in (name for name in KINDS if name != "data" and scene.settings.uses(name)):
        match scene.settings.kind(name):
            case Number(low, high, whole):
                value = rng.uniform(low, min(high, 300))
                scene = scene.with_setting(name, round(value) if whole else value)
            case Choice(options):  # regression has data of its own
                scene = scene.with_setting(
                    name, rng.choice([o for o in options if o != "regression"])
                )
            case Code() if name == "topics":
                scene = scene.with_setting(name, "vote,distance")
            case Code():
                scene = scene.with_setting(name, "Az-_.09.")
            case _:
                scene = scene.with_setting(name, rng.integers(2))
    scene = replace(scene, queries=((1 / 3, -1e-7), (2.0, 5.0)))
    again, ignored = read(write_link(scene))
    assert (again.settings, again.queries, ignored) == (scene.settings, scene.queries, [])
    np.testing.assert_array_equal(again.points.X, scene.points.X)


# A shared link must give the same points for good. Never change these numbers to make a test pass.
PINNED = {
    "data=moons": (44.256762542, 15.288886521, 11244),
    "data=blobs": (5.141074705, 5.059226987, 21455),
    "data=rings": (-12.498382686, 1.753761267, 11244),
    "data=spirals": (1.820750669, 20.805844586, 11244),
    "data=xor": (0.637210110, 10.284226987, 11244),
    "data=checkerboard": (3.363437757, 1.460791215, 11244),
    "data=mixture": (83.843002481, 60.155231478, 11244),
    "data=noise": (3.603115748, -19.148137312, 11244),
    "data=mixture&n=77&classes=5&balance=0.4&flip=0.2&seed=123": (28.203971612, 36.485867966, 4807),
    "data=spirals&classes=4&noise=0.3&seed=4294967295": (0.820453445, 8.429929340, 31988),
    "data=wave": (-2.957034185, -2.404140153, 0),
    "data=penguins": (35090.871345029, 7945.109941520, 73376),
    "data=iris": (466.782666667, 223.134666667, 16325),
}


@pytest.mark.parametrize("link", PINNED)
def test_a_link_gives_the_points_that_it_always_gave(link):
    points = read(link)[0].points
    places = np.arange(1, len(points) + 1)
    fingerprint = (*(places @ points.X / len(points)), places @ points.y)
    assert fingerprint == pytest.approx(PINNED[link], abs=1e-8)
