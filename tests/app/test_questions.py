"""Generated questions, against exact arithmetic that shares no code with them."""

import json
import math
import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import pytest
from driver import CHECKOUT
from frames import FrameMaker, text, workspace_of
from static.answers import questions

from knn_app.exercises import answers
from knn_app.exercises.question import Question
from knn_app.exercises.topics import TOPICS, answer_to, asking, generate, solve
from knn_app.scene.links import link_to, parse
from knn_app.settings import TOPIC_NAMES
from knn_app.text import catalogue

SEEDS = range(150)
SAY = catalogue("en")


def power(a, b, p):
    """The distance to the power p, which is a whole number, or a fraction after scaling."""
    gaps = [abs(x - y) for x, y in zip(a, b, strict=True)]
    return max(gaps) if p == math.inf else sum(gap**p for gap in gaps)


def length(a, b, p):
    return Decimal(power(a, b, p)) ** (1 if p == math.inf else Decimal(1) / p)


def nearest(points, query, k, p, rows=None):
    ranked = sorted(rows or range(len(points)), key=lambda row: power(points[row], query, p))
    assert power(points[ranked[k - 1]], query, p) < power(points[ranked[k]], query, p), "a tie"
    return ranked[:k]


def majority(labels):
    (winner, votes), *rest = Counter(labels).most_common()
    assert not rest or votes > rest[0][1], "a tie"
    return winner


def tree_of(points, rows, depth=0):
    if not rows:
        return None
    assert len({points[row][depth % 2] for row in rows}) == len(rows), "a tie"
    rows, middle = sorted(rows, key=lambda row: points[row][depth % 2]), len(rows) // 2
    sides = (tree_of(points, side, depth + 1) for side in (rows[:middle], rows[middle + 1 :]))
    return rows[middle], depth % 2, *sides


def visit(node, q, measured):
    row, axis, left, right = node
    gap = q.query[axis] - q.points[row][axis]
    assert gap, "a tie"
    near, far = (left, right) if gap < 0 else (right, left)
    if near:
        visit(near, q, measured)
    measured.append(row)
    best = min(power(q.points[each], q.query, 2) for each in measured)
    if far:
        assert gap**2 != best, "a tie"
        if gap**2 < best:
            visit(far, q, measured)
    return measured


def exactly(q, **changes):
    k, p, rows = changes.get("k", q.k), changes.get("p", q.p), range(len(q.points))
    match q.topic:
        case "distance":
            return length(q.points[0], q.query, p)
        case "vote":
            return (majority(q.labels[row] for row in nearest(q.points, q.query, k, p)),)
        case "weighted":
            totals = Counter()
            for row in nearest(q.points, q.query, k, p):
                totals[q.labels[row]] += 1 / length(q.points[row], q.query, p)
            (winner, first), (_, second) = totals.most_common(2)
            assert first - second > 0.05
            votes = Counter(q.labels[row] for row in nearest(q.points, q.query, k, p))
            assert votes.pop(winner) <= max(votes.values())
            return first
        case "scaling":
            spreads = []
            for values in zip(*q.points, strict=True):
                variance = Fraction(sum(v**2 for v in values), 5) - Fraction(sum(values), 5) ** 2
                spreads.append(math.isqrt(int(variance)))
                assert spreads[-1] ** 2 == variance
            *points, query = (
                [*map(Fraction, at, spreads, strict=True)] for at in (*q.points, q.query)
            )
            assert nearest(points, query, 1, 2) != nearest(q.points, q.query, 1, 2)
            return tuple(nearest(points, query, 1, 2))
        case "loo":
            voters = (nearest(q.points, q.points[i], k, p, [*{*rows} - {i}]) for i in rows)
            given = [majority(q.labels[row] for row in each) for each in voters]
            return Fraction(sum(a != b for a, b in zip(given, q.labels, strict=True)), len(rows))
        case "regression":
            near = nearest([at[:1] for at in q.points], q.query[:1], k, 1)
            return Fraction(sum(q.points[row][1] for row in near), k)
        case "build":
            queue = [tree_of(q.points, rows)]
            for _, _, *children in queue:
                queue += filter(None, children)
            return tuple(node[0] for node in queue)
    return tuple(visit(tree_of(q.points, rows), q, []))


def typed(answer, question):
    if not isinstance(answer, tuple):
        return f"{answer:.2f}"
    return "ABC"[answer[0]] if question.topic == "vote" else " ".join(str(r + 1) for r in answer)


@pytest.mark.parametrize("topic", TOPIC_NAMES)
def test_each_question_has_one_right_answer_and_it_is_exact(topic):
    drawn = [generate(topic, seed) for seed in SEEDS]
    assert len({repr(each) for each in drawn}) > 0.95 * len(SEEDS)
    for question in drawn:
        assert all(type(value) is int for at in (*question.points, question.target) for value in at)
        exact, ours = exactly(question), answer_to(question)
        assert ours == (
            exact if isinstance(exact, tuple) else pytest.approx(float(exact), rel=1e-12)
        )
        assert answers.judge(answers.read(typed(ours, question), question), question).right
        assert answers.judge(answers.read(solve(question, SAY).answer, question), question).right
        assert "lower number" not in asking(question, SAY)


def other_answers(question, *changes):
    for change in changes:
        try:
            yield exactly(question, **change)
        except AssertionError:  # that would be a tie
            continue


def test_k_or_p_matters():
    for seed in SEEDS:
        for topic, changes in [
            ("distance", [{"p": 1}, {"p": 2}]),
            ("vote", [{"k": 1}, {"p": 1}, {"p": 2}, {"p": math.inf}]),
        ]:
            question = generate(topic, seed)
            assert set(other_answers(question, *changes)) - {exactly(question)}
        for topic in ("regression", "loo"):
            question = generate(topic, seed)
            other = 1 if question.k > 1 else 3
            assert exactly(question) not in other_answers(question, {"k": other})
        assert 3 < len(exactly(generate("search", seed))) < 7  # it crosses, and it skips


def test_a_vote_cannot_be_guessed():
    drawn = [generate("vote", seed) for seed in SEEDS]
    assert max(Counter(map(exactly, drawn)).values()) < 0.45 * len(drawn)
    weights = Counter(round(answer_to(generate("weighted", seed)), 2) for seed in SEEDS)
    assert max(weights.values()) < 0.15 * len(SEEDS)
    as_nearest = [exactly(q) == (q.labels[q.neighbors()[0][1]],) for q in drawn]
    assert 0.2 < sum(as_nearest) / len(drawn) < 0.6


def test_a_released_seed_gives_the_same_question():
    """Never change this sample to make a test pass."""
    assert questions() == json.loads((CHECKOUT / "tests/samples/questions.json").read_text("utf-8"))


def worked_out(formula):
    code = formula.replace("−", "-").replace("²", "**2").replace("^", "**").replace("√", "sqrt")
    return eval(re.sub(r"\|(.*?)\|", r"abs(\1)", code), {"sqrt": math.sqrt})


@pytest.mark.parametrize("topic", [name for name in TOPIC_NAMES if name not in ("build", "loo")])
def test_every_line_of_arithmetic_in_a_solution_is_true(topic):
    for seed in range(25):
        steps = solve(generate(topic, seed), SAY).steps
        chains = [
            re.split(" [=≈] ", re.sub(r"^.*?(: d|deviation|^d) = |^.*?: ", "", line))
            for step in steps
            for line in step.lines
        ]
        assert chains
        for first, *rest in chains:
            assert rest
            assert [*map(worked_out, rest)] == [pytest.approx(worked_out(first), abs=1.5e-3)] * len(
                rest
            )


@pytest.mark.parametrize("topic", TOPIC_NAMES)
def test_the_live_scene_shows_the_same_answer(topic):
    for seed in range(5):
        question = generate(topic, seed)
        link, answer = parse(str(link_to(question.scene))), answer_to(question)
        workspace = workspace_of(**link, **({"step": 10**6} if topic == "search" else {}))
        frame, told = FrameMaker().make(workspace), solve(question, catalogue("zh")).answer
        assert workspace.scene.points.X.tolist() == [list(at) for at in question.points]
        if topic == "vote":
            assert text(frame, "winner") == f"Class {'ABC'[answer[0]]} wins"
        elif topic == "loo":
            assert f"<b>{told}</b>" in frame["html"]
        elif topic in ("distance", "weighted", "regression"):
            assert f"{answer:.{3 if topic == 'distance' else 2}f}" in frame["html"]
        else:
            assert workspace.scene.settings.page == {"scaling": "playground"}.get(topic, topic)


DISTANCE = Question("distance", [(1, 1)], query=(4, 4))  # Li Hang's example 3.1
SIX = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]
BUILD, SEARCH = Question("build", SIX), Question("search", SIX, query=(3, 4.5))
LOO = Question("loo", [(0, 0), (1, 0), (5, 0)], [0, 0, 1])
VOTE = Question("vote", [(0, 1), (2, 2), (3, 0), (9, 9)], [0, 1, 1, 2], (0, 0), k=3)


@pytest.mark.parametrize(
    ("question", "texts"),
    [
        (
            DISTANCE,
            [
                "4.24",
                "4,24",
                "4.243",
                " 4.2426 ",
                "４．２４",
                "4。24",
                "√18",
                "sqrt(18)",
                "d = 4.24",
            ],
        ),
        (LOO, ["1/3", "33%", "33.3 %", "33,33％", "0.33", ".333", "33"]),
        (VOTE, ["B", "b", "Class B", "类别 B"]),
        (BUILD, ["P6, P2, P3, P1, P4, P5", "6 2 3 1 4 5", "623145", "p6→p2→p3→p1→p4→p5"]),
        (SEARCH, ["(4,7), (5,4), (2,3), (7,2)", "P4 (4, 7)；P2、P1 and P6"]),
    ],
)
def test_a_right_answer_is_accepted_however_it_is_written(question, texts):
    for each in texts:
        assert answers.judge(answers.read(each, question), question).right, each


@pytest.mark.parametrize(
    ("question", "text", "hint"),
    [
        (DISTANCE, "18", "no_root"),
        (DISTANCE, "6", "wrong_p"),
        (DISTANCE, "4.2", "decimals"),
        (DISTANCE, "4.25", "distance"),
        (DISTANCE, "-4.24", "distance"),
        (LOO, "0", "own_neighbour"),
        (LOO, "2/3", "accuracy"),
        (LOO, "1", "count"),
        (VOTE, "A", "nearest_only"),
        (VOTE, "C", "vote"),
        (BUILD, "6 2 1 4 3 5", "depth_first"),
        (SEARCH, "4", "no_backtracking"),
        (SEARCH, "4 2 6", "no_crossing"),
        (SEARCH, "6 2 4 1", "top_down"),
        (SEARCH, "4 2 1 6 5 3", "no_skipping"),
    ],
)
def test_a_usual_mistake_gets_its_own_hint(question, text, hint):
    assert answers.judge(answers.read(text, question), question) == (False, hint)


@pytest.mark.parametrize("question", [DISTANCE, LOO, VOTE, BUILD])
@pytest.mark.parametrize(
    "text", ["", "four", "1/0", "4.2.4.9", "nan", "1e999", "P9", "(0, 0)", "<b>"]
)
def test_what_is_no_answer_is_not_read(question, text):
    assert answers.read(text, question) is None


@pytest.mark.parametrize("topic", TOPIC_NAMES)
def test_every_slip_has_words(topic):
    names = {name for seed in range(20) for name, _ in TOPICS[topic].slips(generate(topic, seed))}
    assert names
    assert {f"hint.{name}" for name in (*names, topic)} <= set(SAY.entries)
