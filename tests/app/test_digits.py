"""Drawing a digit, and what the page says of its neighbours."""

import base64
import io
import re

import handwriting
import numpy as np
import pytest
from frames import FrameMaker, assert_valid, frame_of, refreshed, send, text, workspace_of
from numpy.testing import assert_array_equal
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from knn_core import stratified_folds
from knn_core.data.handwriting import image_of

IMAGES, DIGITS = load_digits(return_X_y=True)


def write(workspace, strokes):
    send(workspace, {"op": "set", "name": "ink", "value": ""})
    for stroke in strokes:
        gesture = np.random.default_rng().integers(2**30).item()
        for piece in np.array_split(stroke, 2):
            send(workspace, {"op": "ink", "path": piece.tolist(), "gesture": gesture})


def answer(frame):
    return int(text(frame, "winner").split()[-1])


def images(frame):
    """The query, its neighbours, the one that is compared, and their difference."""
    sources = re.findall('<img src="data:image/png;base64,(.*?)"', frame["html"])
    return np.array([Image.open(io.BytesIO(base64.b64decode(s))) for s in sources], int).reshape(
        -1, 64
    )


@pytest.mark.parametrize("k", [1, 5, 15])
def test_nine_in_ten_scripted_digits_are_read_in_any_size_and_place(k):
    workspace, maker, right = workspace_of(page="digits", k=k), FrameMaker(), np.zeros(10)
    for digit, strokes in [*handwriting.many(seed=10), *handwriting.many(seed=11)]:
        write(workspace, strokes)
        right[digit] += answer(maker.make(workspace)) == digit
    assert right.sum() >= 0.9 * 160
    assert right.min() >= 8


def test_a_drawing_is_scaled_and_centred_as_the_data_was():
    drawn = np.array([image_of(strokes) for _, strokes in handwriting.many()])
    real = IMAGES.reshape(-1, 8, 8)
    assert drawn.sum(axis=(1, 2)).mean() == pytest.approx(real.sum(axis=(1, 2)).mean(), rel=0.05)
    assert np.corrcoef(drawn.mean(axis=0).ravel(), real.mean(axis=0).ravel())[0, 1] > 0.9
    assert drawn[:, [0, -1]].sum(axis=2).min() > 0
    stroke = handwriting.written(7)
    assert_array_equal(image_of(stroke), image_of([each * 4 + 16 for each in stroke]))


@pytest.mark.parametrize(("right", "down"), [(0, 0), (1, 0), (0, -2)])
def test_the_images_distances_and_differences_are_true(right, down):
    still, workspace = (
        images(frame_of(page="digits", k=5)),
        workspace_of(page="digits", k=5, right=right, down=down),
    )
    send(workspace, {"op": "point", "at": 2})
    frame = FrameMaker().make(workspace)
    query, *neighbors, compared, difference = images(frame)
    moved = np.roll(np.pad(still[0].reshape(8, 8), 2), (down, right), (0, 1))[2:-2, 2:-2]
    assert_array_equal(query, moved.ravel())
    distances = cdist([query], IMAGES)[0]
    rows = distances.argsort(kind="stable")[:5]
    assert_array_equal(neighbors, IMAGES[rows])
    listed = re.findall(r"<b>(\d)</b> <small>(.*?)</small>", frame["html"])
    assert listed == [(str(DIGITS[row]), f"{distances[row]:.1f}") for row in rows]
    assert_array_equal(compared, neighbors[2])
    assert_array_equal(difference % 17, abs(query - compared))
    assert_array_equal(difference > 16, compared > query)
    assert f"{np.sum(query != compared)} pixels differ" in frame["html"]
    new = sum(not (still[1:6] == each).all(axis=1).any() for each in neighbors)
    assert frame["html"].count("knn-fresh") == new
    assert (f"replaced {new} of the 5" in text(frame, "caption")) == bool(right or down)


def test_the_mistakes_are_those_of_cross_validation():
    folds = PredefinedSplit(stratified_folds(DIGITS))
    answers = cross_val_predict(KNeighborsClassifier(1), IMAGES, DIGITS, cv=folds)
    wrong, workspace, maker = (
        np.flatnonzero(answers != DIGITS),
        workspace_of(page="digits", k=1),
        FrameMaker(),
    )
    for number, row in enumerate(wrong, start=1):
        workspace.set("wrong", number)
        frame = maker.make(workspace)
        assert_array_equal(images(frame)[0], IMAGES[row])
        assert answer(frame) == answers[row]
        assert f"gets {len(wrong)} of the 1,797" in text(frame, "caption")
        assert f"really the digit {DIGITS[row]}" in text(frame, "caption")


@pytest.mark.parametrize(
    "strokes", [[[(0.5, 0.5)] * 2], [[(0, 0.5), (1, 0.5)]], [[(-3, 9), (4, -2)]]]
)
@pytest.mark.parametrize("k", [1, 20_000])
def test_a_dot_a_dash_or_a_stroke_off_the_pad_is_drawn(strokes, k):
    workspace = workspace_of(page="digits", k=k, weights="distance", lang="zh")
    write(workspace, np.array(strokes))
    assert_valid(FrameMaker().make(workspace))


def test_the_digit_survives_a_refresh_and_the_points_wait_behind_it():
    workspace = workspace_of([(0, 0), (1, 1)], [0, 1], page="digits", data="blank")
    write(workspace, handwriting.written(4))
    again = refreshed(workspace)
    assert answer(FrameMaker().make(again)) == 4
    assert again.scene.points.X.tolist() == [[0, 0], [1, 1]]


def test_a_full_pad_says_so_and_keeps_its_strokes():
    workspace = workspace_of(page="digits")
    write(workspace, np.random.default_rng(0).random((20, 100, 2)))
    assert "pad is full" in str(workspace.notices[0])
    assert len(workspace.scene.settings.ink) > 2800
