"""Questions on building a kd-tree, and on the order of a search."""

from collections.abc import Iterator
from dataclasses import replace

from knn_app.exercises.dice import Dice
from knn_app.exercises.question import (
    GRID,
    Question,
    Slips,
    Step,
    Topic,
    distance_to,
    name_of,
    names_of,
    written,
)
from knn_app.text import Catalogue
from knn_app.text.numbers import told_apart
from knn_core import KDTree, textbook
from knn_core import Step as SearchStep


def levels(question: Question, first_axis: int = 0) -> Iterator[list[textbook.Node]]:
    """The tree's nodes, from the root down, and from left to right."""
    level = [textbook.build(list(enumerate(question.points)), first_axis)]
    while nodes := [node for node in level if node]:
        yield nodes
        level = [child for node in nodes for child in (node.left, node.right)]


def rows_under(node: textbook.Node | None) -> list[int]:
    """From left to right."""
    return [*rows_under(node.left), node.row, *rows_under(node.right)] if node else []


def has_a_tie(question: Question) -> bool:
    """Whether two points are level, or the query lies on a split that it meets."""
    if any(len(set(along)) < len(along) for along in zip(*question.points, strict=True)):
        return True
    steps = _trace(question) if question.query else []
    return any(step.action == "descend" and step.distance == 0 for step in steps)


def _scattered(dice: Dice, topic: str, count: int) -> Question:
    """No two points are level, so that every median is one point."""
    xs, ys = dice.deal(range(10), count), dice.deal(range(10), count)
    return Question(topic, list(zip(xs, ys, strict=True)))


# Building


def _draw_build(dice: Dice) -> Question | None:
    question = _scattered(dice, "build", dice.pick((6, 6, 7)))
    return question if _by_level(question) != _by_level(_along_x_alone(question)) else None


def _by_level(question: Question, first_axis: int = 0) -> tuple[int, ...]:
    return tuple(node.row for level in levels(question, first_axis) for node in level)


def _along_x_alone(question: Question) -> Question:
    return replace(question, points=[(x, x) for x, _ in question.points])


def _build_slips(question: Question) -> Slips:
    mirrored = replace(question, points=[(-x, -y) for x, y in question.points])
    yield "one_axis", _by_level(_along_x_alone(question))
    yield "y_first", _by_level(question, first_axis=1)
    yield "lower_median", tuple(node.row for level in levels(mirrored) for node in level[::-1])
    yield "depth_first", tuple(_from_the_top(next(levels(question))[0]))


def _from_the_top(node: textbook.Node | None) -> list[int]:
    return [node.row, *_from_the_top(node.left), *_from_the_top(node.right)] if node else []


def _build_steps(question: Question, say: Catalogue) -> list[Step]:
    steps = []
    for depth, level in enumerate(levels(question)):
        axis = "xy"[level[0].axis]
        for node in (node for node in level if node.left or node.right):
            rows = textbook.in_order(
                [(row, question.points[row]) for row in rows_under(node)], node.axis
            )
            line = say("words.comma").join(
                f"{name_of(row)} ({written(point[node.axis])})" for row, point in rows
            )
            left, right = (
                names_of(sorted(rows_under(side)), say) for side in (node.left, node.right)
            )
            key = "solution.split" if right else "solution.split_left"
            values = {"depth": depth, "axis": axis, "point": name_of(node.row)}
            steps.append(Step(say(key, left=left, right=right, **values), [line]))
    return [*steps, Step(say("solution.leaves"))]


# Searching


def _trace(question: Question) -> list[SearchStep]:
    return KDTree(question.points, leaf_size=1).trace(question.target, question.k, question.p)


def _draw_search(dice: Dice) -> Question | None:
    question = replace(_scattered(dice, "search", 7), query=dice.pick(GRID))
    steps = _trace(question)
    decisions = [step for step in steps if step.action in ("cross", "prune")]
    lengths = [step.distance for step in steps if step.action == "measure"]
    is_close = any(abs(step.distance - step.radius) < 0.0501 for step in decisions)
    if is_close or len(set(lengths)) < len(lengths) or has_a_tie(question):
        return None
    return question if {step.action for step in decisions} == {"cross", "prune"} else None


def _measured(question: Question) -> tuple[int, ...]:
    return tuple(step.index for step in _trace(question) if step.action == "measure")


def _search_slips(question: Question) -> Slips:
    steps = _trace(question)
    entered = tuple(step.index for step in steps if step.action == "descend")
    way_down = entered[: entered.index(_measured(question)[0]) + 1]
    yield "no_backtracking", way_down[-1:]
    yield "no_crossing", way_down[::-1]
    yield "no_backtracking", way_down
    yield "top_down", entered
    yield "no_skipping", _measured(replace(question, k=len(question.points)))


def _search_steps(question: Question, say: Catalogue) -> list[Step]:
    trace = _trace(question)
    nodes = {node.row: node for level in levels(question) for node in level}
    steps = [each for step in trace if (each := _told(step, question, nodes, say))]
    skipped = sorted(set(nodes) - set(_measured(question)))
    found = say("solution.found", count=len(trace[-1].best), points=names_of(trace[-1].best, say))
    never = say("solution.skipped", points=names_of(skipped, say)) if skipped else ""
    return [*steps, Step(say("words.space").join(filter(None, [found, never])))]


def _told(
    step: SearchStep, question: Question, nodes: dict[int, textbook.Node], say: Catalogue
) -> Step | None:
    node = nodes[step.node.index]
    at, point = question.target[node.axis], name_of(step.index)
    values = {
        "point": point,
        "axis": "xy"[node.axis],
        "at": written(at),
        "split": written(node.split),
    }
    child = name_of(step.child.index) if step.child else ""
    if step.action == "descend":
        side = "left" if at < node.split else "right"
        return Step(say(f"solution.go_{side}", child=child, **values)) if child else None
    if step.action == "measure":
        key = "solution.better" if step.index in step.best else "solution.no_better"
        lines = [distance_to(step.index, question)]
        return Step(say(key, count=question.k, point=point), lines)
    if step.measured < question.k:
        return Step(say("solution.too_few", child=child, k=question.k, **values))
    gap, radius = told_apart(
        min(step.distance, step.radius) if step.action == "cross" else step.distance, step.radius
    )
    beyond = names_of(sorted(rows_under(nodes[step.child.index])), say) if step.child else ""
    return Step(say(f"solution.{step.action}", gap=gap, radius=radius, beyond=beyond, **values))


TOPICS = {
    "build": Topic("order", _draw_build, _by_level, _build_slips, _build_steps),
    "search": Topic("order", _draw_search, _measured, _search_slips, _search_steps),
}
