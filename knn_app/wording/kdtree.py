"""Each step of a kd-tree in words, with its actual numbers."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from knn_app.analysis.costs import CUBE_POINTS, DIMENSIONS, SIZES, Costs
from knn_app.analysis.stepping import Partition, Search
from knn_app.scene.datasets import Spot
from knn_app.scene.scene import Scene
from knn_app.text import Catalogue
from knn_app.text.numbers import percent, told_apart
from knn_app.wording.vote import verdict
from knn_core import Explanation, Node, Step

_VALUES_EACH_SIDE = 3
_MOST_MEDIANS = 8
_NEARLY_ALL = 0.9


def building(parts: Partition, nodes: list[Node], axes: Sequence[str], say: Catalogue) -> str:
    """About one split, or about all those of a level."""
    node = nodes[0]
    facts = _facts(parts, node, axes)
    if len(nodes) > 1:
        return say("build.level", **facts, cells=len(nodes))
    if node.is_leaf:
        return say("build.leaf", **facts)
    before, after = (len(side.rows) if side else 0 for side in (node.left, node.right))
    key = "build.even" if len(node.rows) % 2 == 0 else "build.odd"
    return say(key, **facts) + say("words.space") + say("build.sides", before=before, after=after)


def sorted_values(parts: Partition, node: Node) -> list[tuple[str, bool]]:
    """The values around the node's median, in order, each with whether it is the median."""
    values = np.sort(parts.points.X[node.rows, node.axis])
    middle = len(values) // 2
    first, stop = max(0, middle - _VALUES_EACH_SIDE), middle + _VALUES_EACH_SIDE + 1
    shown = [
        (parts.precision.value(value, node.axis), i == middle)
        for i, value in enumerate(values[first:stop], first)
    ]
    return [("…", False)] * (first > 0) + shown + [("…", False)] * (stop < len(values))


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
        side = "left" if parts.scaling.apply(np.array(query))[node.axis] < node.split else "right"
        own = parts.precision.value(query[node.axis], node.axis)
        if own == facts["split"] and step.distance:
            own = f"{query[node.axis]:.12g}"
        return say(f"search.{side}" if step.child else "search.no_child", **facts, own=own)

    def lengths(a: float, b: float) -> list[str]:
        scaled = (parts.scaling.spread != 1).any()
        return [say("search.scaled", length=text) if scaled else text for text in told_apart(a, b)]

    if step.action == "measure":
        return _measuring(step, found.steps[number - 1].radius, k, facts, lengths, say)
    gap, radius = lengths(step.distance, step.radius)
    facts |= {"gap": gap, "radius": radius, "count": len(step.child.rows) if step.child else 0}
    if step.radius == math.inf:
        return say("search.cross_unfilled", **facts, found=step.measured, k=k)
    if step.action == "cross" and step.distance >= step.radius:
        return say("search.cross_touching", **facts)
    return say(f"search.{step.action}", **facts)


def _measuring(
    step: Step,
    before: float,
    k: int,
    facts: dict[str, object],
    lengths: Callable[[float, float], list[str]],
    say: Catalogue,
) -> str:
    distance, old = lengths(step.distance, before)
    facts = facts | {"distance": distance, "old": old, "count": k}
    if step.measured < k:
        return say("search.joins", **facts, found=step.measured)
    if step.measured == k:
        return say("search.fills", **facts, radius=lengths(step.radius, before)[0])
    kept = step.index in step.best
    if step.distance == before:
        return say("search.level_kept" if kept else "search.level_dropped", **facts)
    if kept and step.radius == before:
        return say("search.nearer_same_ball", **facts)
    radius = lengths(step.radius, before)[0]
    return say("search.nearer" if kept else "search.farther", **facts, radius=radius)


def outcome(scene: Scene, last: Step, vote: Explanation, say: Catalogue) -> str:
    n = len(scene.points)
    saved = say(
        "search.saved" if last.measured < n else "search.saved_none", used=last.measured, n=n
    )
    return say("words.space").join([saved, verdict(scene, vote, say)])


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
            plane=percent(plane.nearest / plane.farthest),
            features=DIMENSIONS[-1],
            space=percent(space.nearest / space.farthest),
        ),
    ]


def _facts(parts: Partition, node: Node, axes: Sequence[str]) -> dict[str, object]:
    spot = parts.points.X[node.index]
    return {
        "point": parts.precision.point(spot),
        "axis": axes[node.axis],
        "split": parts.precision.value(spot[node.axis], node.axis),
        "depth": node.depth,
        "count": len(node.rows),
    }
