"""Each step of a kd-tree in words, with its actual numbers."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from knn_app.analysis.costs import CUBE_POINTS, DIMENSIONS, SIZES, Costs
from knn_app.analysis.stepping import Partition, Search
from knn_app.scene.datasets import Spot
from knn_app.scene.scene import Scene
from knn_app.text import Catalogue
from knn_app.text.numbers import rate, told_apart
from knn_app.wording.vote import verdict
from knn_core import Explanation, Node, Step

_VALUES_EACH_SIDE = 3
_MOST_MEDIANS = 8
_MOST_NAMED = 3
_NEARLY_ALL = 0.9


def building(parts: Partition, nodes: list[Node], axes: Sequence[str], say: Catalogue) -> str:
    """About one split, or about all those of a level."""
    node = nodes[0]
    if len(nodes) > 1:
        return say("build.level", **_facts(parts, node, axes), cells=len(nodes))
    facts = _facts(parts, node, axes, _around_the_median(parts, node))
    if node.is_leaf:
        return say("build.leaf", **facts)
    before, after = (len(side.rows) if side else 0 for side in (node.left, node.right))
    key = "build.even" if len(node.rows) % 2 == 0 else "build.odd"
    return say(key, **facts) + say("words.space") + say("build.sides", before=before, after=after)


def sorted_values(parts: Partition, node: Node) -> list[tuple[str, bool]]:
    """The values around the node's median, in order, each with whether it is the median."""
    values, size = _around_the_median(parts, node), len(node.rows)
    precision = parts.precision.telling_apart(values, node.axis)
    before = min(size // 2, _VALUES_EACH_SIDE)
    shown = [(precision.value(value, node.axis), i == before) for i, value in enumerate(values)]
    more_before, more_after = size // 2 > _VALUES_EACH_SIDE, (size - 1) // 2 > _VALUES_EACH_SIDE
    return [("…", False)] * more_before + shown + [("…", False)] * more_after


def _around_the_median(parts: Partition, node: Node) -> list[float]:
    values, middle = sorted(parts.along(node, parts.points.X[node.rows])), len(node.rows) // 2
    return values[max(0, middle - _VALUES_EACH_SIDE) : middle + _VALUES_EACH_SIDE + 1]


def medians(parts: Partition, level: list[Node]) -> list[tuple[str, bool]]:
    shown = [
        (parts.precision.value(parts.points.X[node.index, node.axis], node.axis), True)
        for node in level[:_MOST_MEDIANS]
    ]
    return shown + [("…", False)] * (len(level) > _MOST_MEDIANS)


def searching(
    parts: Partition,
    found: Search,
    number: int,
    query: Spot,
    k: int,
    axes: Sequence[str],
    say: Catalogue,
) -> str:
    step = found.steps[number]
    node, facts = step.node, _facts(parts, step.node, axes)
    if step.action == "descend" and node.is_leaf:
        return say("search.leaf", **facts)
    if step.action == "descend":
        return _descending(parts, step, query, axes, say)

    def lengths(*values: float) -> list[str]:
        scaled = (parts.scaling.spread != 1).any()
        texts = told_apart(*values)
        return [say("search.scaled", length=text) for text in texts] if scaled else texts

    if step.action == "measure":
        return _measuring(step, found.steps[number - 1].radius, k, facts, lengths, say)
    # The search takes a gap that exceeds the radius only by rounding to be equal to it.
    touching = step.action == "cross" and step.distance >= step.radius
    gap, radius = lengths(step.radius if touching else step.distance, step.radius)
    facts |= {"gap": gap, "radius": radius, "count": len(step.child.rows) if step.child else 0}
    if step.radius == math.inf:
        return say("search.cross_unfilled", **facts, found=step.measured, k=k)
    return say("search.cross_touching" if touching else f"search.{step.action}", **facts)


def _descending(
    parts: Partition, step: Step, query: Spot, axes: Sequence[str], say: Catalogue
) -> str:
    node = step.node
    own, split = compared = parts.along(node, np.array([query, parts.points.X[node.index]]))
    written = parts.precision.telling_apart(compared, node.axis).value(own, node.axis)
    key = "no_child" if not step.child else "left" if own < split else "right"
    return say(f"search.{key}", **_facts(parts, node, axes, compared), own=written)


def _measuring(
    step: Step,
    before: float,
    k: int,
    facts: dict[str, object],
    lengths: Callable[..., list[str]],
    say: Catalogue,
) -> str:
    distance, old, radius = lengths(step.distance, before, step.radius)
    facts = facts | {"distance": distance, "old": old, "radius": radius, "count": k}
    if step.measured < k:
        return say("search.joins", **facts, found=step.measured)
    if step.measured == k:
        return say("search.fills", **facts)
    kept = step.index in step.best
    if step.distance == before:
        return say("search.level_kept" if kept else "search.level_dropped", **facts)
    if kept and step.radius == before:
        return say("search.nearer_same_ball", **facts)
    return say("search.nearer" if kept else "search.farther", **facts)


def outcome(scene: Scene, parts: Partition, last: Step, vote: Explanation, say: Catalogue) -> str:
    n = len(scene.points)
    saved = say(
        "search.saved" if last.measured < n else "search.saved_none", count=last.measured, n=n
    )
    rows = vote.rows.tolist()
    if len(rows) <= _MOST_NAMED:
        found = say("search.found", points=say.list([parts.written(row) for row in rows]))
    else:
        ends = {"first": parts.written(rows[0]), "last": parts.written(rows[-1])}
        found = say("search.found_many", count=len(rows), **ends)
    return say("words.space").join([saved, found, verdict(scene, vote, say)])


def pointed(parts: Partition, row: int | None, axes: Sequence[str], say: Catalogue) -> str:
    if row is None:
        return ""
    return say("tree.pointed", **_facts(parts, parts.tree.path_to(row)[-1], axes))


def findings(costs: Costs, say: Catalogue) -> list[str]:
    """One sentence for each chart."""
    largest, ring = costs.scattered[-1].distances, costs.ring[-1].distances
    counts = np.array([trial.distances for trial in costs.by_dimension])
    lost = int(np.argmax(counts >= min(_NEARLY_ALL * CUBE_POINTS, counts.max())))
    plane, space = costs.by_dimension[DIMENSIONS.index(2)], costs.by_dimension[-1]
    return [
        say("cost.size", n=f"{SIZES[-1]:,}", tree=round(largest), ring=f"{ring:,.0f}"),
        say(
            "cost.dimension",
            n=f"{CUBE_POINTS:,}",
            plane=round(plane.distances),
            features=DIMENSIONS[lost],
            space=f"{counts[lost]:,.0f}",
        ),
        say(
            "cost.gap",
            plane=rate(plane.nearest / plane.farthest),
            features=DIMENSIONS[-1],
            space=rate(space.nearest / space.farthest),
        ),
    ]


def _facts(
    parts: Partition, node: Node, axes: Sequence[str], compared: Sequence[float] = ()
) -> dict[str, object]:
    """With enough digits to tell apart the values that the sentence compares on the node's axis."""
    spot, precision = parts.points.X[node.index], parts.precision.telling_apart(compared, node.axis)
    return {
        "point": precision.point(spot),
        "axis": axes[node.axis],
        "split": precision.value(spot[node.axis], node.axis),
        "depth": node.depth,
        "count": len(node.rows),
    }
