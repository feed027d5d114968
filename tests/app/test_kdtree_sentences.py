"""Every sentence about a kd-tree is read back, and checked against what is shown with it."""

import math
import re
from collections import Counter
from decimal import Decimal
from html import unescape
from itertools import combinations
from string import Formatter

import numpy as np
import pytest
from frames import FrameMaker, figure, frame_of, lines, send, text, workspace_of

from knn_app.settings import LAST_STEP
from knn_app.text import catalogue
from knn_app.text.numbers import Precision, told_apart

NUMBER = r"−?[\d,]*\d(?:\.\d+)?(?:e[−+]\d+)?"

# What each sentence claims about its own numbers, and the line of code that is lit with it.
SEARCHING = {
    "left": ("own < split", "search(near, ball)"),
    "right": ("own >= split", "search(near, ball)"),
    "no_child": ("own >= split", "if near:"),  # the upper median leaves only the right side empty
    "leaf": ("True", "if near:"),
    "joins": ("found < count == k", "ball.measure(node)"),
    "fills": ("distance <= radius and count == k", "ball.measure(node)"),
    "fills_one": ("distance == radius and k == 1", "ball.measure(node)"),
    "nearer": ("distance <= radius < old and count == k", "ball.measure(node)"),
    "nearer_one": ("distance == radius < old and k == 1", "ball.measure(node)"),
    "nearer_same_ball": ("distance < old and count == k", "ball.measure(node)"),
    "farther": ("distance > old", "ball.measure(node)"),
    "level_kept": ("True", "ball.measure(node)"),
    "level_dropped": ("True", "ball.measure(node)"),
    "cross": ("gap < radius", "search(far, ball)"),
    "cross_touching": ("gap == radius", "search(far, ball)"),
    "cross_unfilled": ("found < k", "search(far, ball)"),
    "prune": ("gap > radius", "if far and ball.reaches(node):"),
    "prune_one": ("gap > radius", "if far and ball.reaches(node):"),
}
ENDINGS = ["saved", "saved_none", "saved_none_one"]


def read(sentence, lang, section, kinds, rest=""):
    """Which of these kinds a sentence is, and the text in each of its blanks."""
    say, found = catalogue(lang), []
    unit = re.escape(say("search.scaled", length=""))
    for kind in kinds:
        pattern, named = "", set()
        for words, name, _, _ in Formatter().parse(say.entries[f"{section}.{kind}"]):
            blank = {"point": rf"\({NUMBER}, {NUMBER}\)", "axis": ".+?"}.get(name, NUMBER)
            field = f"(?P={name})" if name in named else f"(?P<{name}>{blank})"
            pattern += re.escape(words) + (f"{field}(?:{unit})?" if name else "")
            named.add(name)
        if match := re.fullmatch(pattern + rest, sentence):
            found.append((kind, match.groupdict()))
    assert found, sentence
    return found[-1]  # a singular may have the words of its plural


def number(written):
    return Decimal(written.replace("−", "-").replace(",", ""))


def assert_rounds_to(value, written, slack=0.0):
    last_digit = 10.0 ** number(written).as_tuple().exponent
    assert abs(float(number(written)) - value) <= 0.5001 * last_digit + slack + 1e-15 * abs(value)


def plain(html):
    return unescape(re.sub("<.*?>", "", html)).strip()


def scenes():
    """Generated data, then drawings with near ties at many scales."""
    rng = np.random.default_rng(0)
    yield workspace_of(page="search")
    for data in ("moons", "spirals", "iris", "penguins", "worst-case"):
        link = {"n": 24, "seed": rng.integers(99), "k": rng.integers(1, 4), "data": data}
        yield workspace_of(page="search", **link, lang=rng.choice(["en", "zh"]))
    for case in range(50):
        n, scale = 1 + case % 9, 10.0 ** rng.integers(-5, 6)
        blur = rng.choice([0, 0, 1e-15, 1e-6, 2e-3, 0.5])
        spots = rng.integers(-2, 3, (n + 1, 2)) + blur * rng.normal(size=(n + 1, 2))
        *X, query = (spots + rng.choice([0, 0, 1000])) * scale
        link = {"k": rng.integers(1, 4), "p": rng.choice(["1", "2", "3", "inf"])}
        link |= {"standardize": int(case % 4 == 0), "lang": ("en", "zh")[case % 2]}
        workspace = workspace_of(X, rng.integers(0, 2, n), page="search", **link)
        send(workspace, {"op": "query", "index": 0, "at": query.tolist()})
        yield workspace


def frames_at(workspace, dial, most):
    frames = FrameMaker()
    for at in range(1, most + 1):
        send(workspace, {"op": "set", "name": dial, "value": at})
        frame = frames.make(workspace)
        yield frame
        if f">{at} / {at}<" in frame["html"]:
            return


def lit_node(frame, X):
    """The point that has a ring in the plane, and the axis of the lit line."""
    [ring] = lines(frame, "current point")
    centre, width = (ring.min(axis=0) + ring.max(axis=0)) / 2, np.ptp(ring, axis=0)
    [split] = lines(frame, "current split")
    near = X[np.abs((X - centre) / width).max(axis=1) < 0.05]
    return near, int((np.ptp(split, axis=0) / width).argmin())


def the_point(said, near):
    """Those of the points under the ring that the sentence can mean."""
    fits = np.ones(len(near), dtype=bool)
    for axis, written in enumerate(said["point"].strip("()").split(", ")):
        last_digit = 10.0 ** number(written).as_tuple().exponent
        fits &= np.abs(near[:, axis] - float(number(written))) <= 0.5001 * last_digit
    assert fits.any(), (said, near)
    return near[fits]


def test_the_default_search_tells_the_star_from_the_split():
    caption = text(frame_of(page="search", step=7), "caption")
    assert "splits at x = 0.451. The ★ has x = 0.45, which is less" in caption


def test_every_search_sentence_is_true_of_its_own_numbers_and_of_the_picture():
    seen = Counter()
    for workspace in scenes():
        scene, settings = workspace.scene, workspace.scene.settings
        X, query, k = scene.points.X, np.array(scene.queries[0]), min(settings.k, len(scene.points))
        varies = np.ptp(X, axis=0) > 1e-14 * np.abs(X).max(axis=0)
        unit = np.where(varies & settings.standardize, X.std(axis=0), 1)
        slack, last_radius = 1e-14 * (np.abs([*X, query]) / unit).max(), None
        for frame in frames_at(workspace, "step", 45):
            caption, html = text(frame, "caption"), frame["html"]
            [lit] = re.findall('data-line="[a-z]+" aria-current="true">(.*?)</li>', html)
            measured = int(re.search(r'data-count="tree">(\d+)', html)[1])
            if plain(lit).startswith("return"):
                kind, said = read(caption, settings.lang, "search", ENDINGS, rest=".+")
                seen[kind] += 1
                assert (measured == len(X)) == ("none" in kind)
                assert int(said.get("count", 1 if "_one" in kind else len(X))) == measured
                assert int(said.get("n", 1)) == len(X)
                continue

            kind, said = read(caption, settings.lang, "search", SEARCHING)
            seen[kind] += 1
            numbers = {name: number(said[name]) for name in said.keys() - {"point", "axis"}}
            claim, line = SEARCHING[kind]
            assert eval(claim, {"k": k} | numbers), caption
            assert plain(lit) == line
            assert numbers.get("found", measured) == measured

            near, axis = lit_node(frame, X)
            near = the_point(said, near) if "point" in said else near
            spread = np.ptp(near / unit, axis=0).sum() + slack  # points that one ring covers
            truth = {
                "distance": np.linalg.norm((near[0] - query) / unit, settings.p),
                "gap": abs(near[0] - query)[axis] / unit[axis],
            }
            for name in truth.keys() & said.keys():
                assert_rounds_to(truth[name], said[name], spread)
            if "split" in said:
                assert_rounds_to(near[0, axis], said["split"], np.ptp(near[:, axis]))
            if "own" in said:
                assert_rounds_to(query[axis], said["own"], slack * unit[axis])
                assert said["point"].strip("()").split(", ")[axis] == said["split"]

            # The last line of the table is the k-th nearest, which is on the ball.
            table = re.findall(f"<td>({NUMBER})</td></tr>", html)
            radius = table[-1] if measured >= k else None
            for name, shown in (("radius", radius), ("old", last_radius)):
                if name in said:
                    half_digit = 0.5 * 10.0 ** number(said[name]).as_tuple().exponent
                    assert_rounds_to(float(numbers[name]), shown, half_digit)
            if kind.startswith(("level", "farther", "nearer_same", "cross", "prune")):
                assert radius == last_radius
            last_radius = radius
    assert set(seen) == {*SEARCHING, *ENDINGS}


def test_every_build_sentence_is_true_of_the_values_beside_it():
    seen = Counter()
    for workspace in scenes():
        send(workspace, {"op": "set", "name": "page", "value": "build"})
        for name in ("build", "build-tree"):
            size = {"width": 358, "height": 246, "density": 1}
            send(workspace, {"op": "screen", "figure": name} | size)
        X, settings = workspace.scene.points.X, workspace.scene.settings
        waiting = [(list(range(len(X))), 0)]  # the cells, level by level
        for frame in frames_at(workspace, "split", 7):
            (rows, depth), caption = waiting.pop(0), text(frame, "caption")
            axis, middle = depth % 2, len(rows) // 2
            rows.sort(key=lambda row: (X[row, axis], row))
            sides = rows[:middle], rows[middle + 1 :]
            waiting += [(side, depth + 1) for side in sides if side]

            kind, said = read(caption, settings.lang, "build", ["odd", "even", "leaf"], ".*")
            seen[kind] += 1
            assert kind == ("leaf" if len(rows) == 1 else "odd" if len(rows) % 2 else "even")
            assert (int(said["depth"]), int(said.get("count", 1))) == (depth, len(rows))
            if kind != "leaf":
                counts = {"before": len(sides[0]), "after": len(sides[1])}
                assert caption.endswith(catalogue(settings.lang)("build.sides", **counts))
            near, lit_axis = lit_node(frame, X)
            assert lit_axis == axis and len(the_point(said, near))

            listed = re.search('class="knn-values">(.*?)</p>', frame["html"])[1]
            values = re.findall(f"<span ?([^>]*)>({NUMBER})</span>", listed)
            assert [value for lit, value in values if lit] == [said["split"]]
            assert listed.count("…") == (len(sides[0]) > 3) + (len(sides[1]) > 3)
            truth = X[rows[max(0, middle - 3) : middle + 4], axis]
            pairs = [(real, value) for real, (_, value) in zip(truth, values, strict=True)]
            for real, written in pairs:
                assert_rounds_to(real, written)
            for (a, first), (b, second) in combinations(pairs, 2):
                assert (a < b) == (number(first) < number(second)), caption
    assert set(seen) == {"odd", "even", "leaf"}


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_level_counts_its_cells(lang):
    workspace = workspace_of(page="build", by="level", n=20, lang=lang)
    for depth, frame in list(enumerate(frames_at(workspace, "depth", LAST_STEP)))[1:]:
        _, said = read(text(frame, "caption"), lang, "build", ["level"])
        assert (said["depth"], said["axis"]) == (str(depth), "xy"[depth % 2])
        assert int(said["cells"]) == len(lines(frame, "current split"))


def test_the_findings_on_cost_quote_their_charts():
    frame = frame_of(page="cost")
    findings = map(plain, re.findall('class="knn-finding">(.*?)</p>', frame["html"]))
    size, dimension, gap = (
        read(finding.replace("%", ""), "en", "cost", [kind])[1]
        for finding, kind in zip(findings, ("size", "dimension", "gap"), strict=True)
    )
    charts = {
        (name, trace["name"]): dict(zip(trace["x"], trace["y"], strict=True))
        for name in ("by-size", "by-dimension", "gap")
        for trace in figure(frame, name)["data"]
    }
    for line in ("tree", "ring"):
        assert_rounds_to(charts["by-size", line][number(size["n"])], size[line])
    for said, line in ((dimension, ("by-dimension", "tree")), (gap, ("gap", "nearest"))):
        scale = 100 if max(charts[line].values()) <= 1 else 1
        assert_rounds_to(scale * charts[line][2], said["plane"])
        assert_rounds_to(scale * charts[line][int(said["features"])], said["space"])
    assert number(dimension["space"]) >= Decimal("0.9") * number(dimension["n"])


def test_any_two_numbers_can_be_told_apart():
    rng = np.random.default_rng(0)
    edges = [0.0, 5e-324, 0.1, 1.0, 1000.0, 1e10, 1e20, 1e300]  # where the way of writing changes
    for size in [*edges, *(10.0 ** rng.uniform(-30, 30, 60)).tolist()]:
        for share in (0, 1e-9, 1e-3):
            low, high = size * (1 - share), math.nextafter(size * (1 + share), math.inf)
            first, second, again = map(number, told_apart(low, high, low))
            assert again == first < second
            precision = Precision.of(np.array([[0, 0], [1, size]])).telling_apart([-high, -low], 1)
            assert number(precision.value(-high, 1)) < number(precision.value(-low, 1))
