"""Regression: what is drawn and said, and moving between it and classification."""

import re

import numpy as np
import pytest
from frames import (
    AWKWARD,
    FrameMaker,
    assert_valid,
    buttons,
    download,
    figure,
    frame_of,
    lines,
    refreshed,
    send,
    text,
    upload,
    workspace_of,
)
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import linregress
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor

from knn_app.scene.links import link_to, parse, read_link
from knn_app.scene.scene_files import read_scene, write_scene
from knn_core import stratified_folds, textbook

HOUSES = "id,area,rooms,price\n" + "".join(
    f"{i + 1},{50 + 7 * i % 31},{1 + i % 13},{100.5 + 3 * i}\n" for i in range(30)
)


def add(workspace, *places):
    send(workspace, {"op": "add", "path": places, "reach": 0, "label": 1})


@pytest.mark.parametrize("data", ["wave", "penguins"])
@pytest.mark.parametrize("k", [1, 4, 25])
def test_every_step_of_the_curve_is_the_textbooks_mean(data, k):
    workspace = workspace_of(page="regression", data=data, k=k)
    frame, (x, y) = FrameMaker().make(workspace), workspace.scene.points.X.T
    [steps] = lines(frame, "prediction")
    for (left, height), (right, _) in steps.reshape(-1, 2, 2):
        for at in left + (right - left) * np.array([0.001, 0.999]):
            assert height == pytest.approx(textbook.regress(x[:, None], y, [at], k, 2))
    [line], fit = lines(frame, "line"), linregress(x, y)
    assert_allclose(line[:, 1], fit.intercept + fit.slope * line[:, 0])


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_star_the_rings_and_the_words_show_the_mean(weights):
    workspace = workspace_of(page="regression", k=4, weights=weights)
    send(workspace, {"op": "query", "index": 0, "at": [-1.3, 5]})
    frame, points = FrameMaker().make(workspace), workspace.scene.points.X
    peer = KNeighborsRegressor(4, weights=weights).fit(points[:, :1], points[:, 1])
    [mean], [rows] = peer.predict([[-1.3]]), peer.kneighbors([[-1.3]])[1]
    assert_allclose(frame["about"]["queries"], [(-1.3, mean)])
    assert_allclose([ring.mean(axis=0) for ring in lines(frame, "neighbours")], points[rows])
    assert f"{mean:.2f}".replace("-", "−") in text(frame, "caption")
    [curve], [truth] = lines(frame, "prediction"), lines(frame, "truth")
    gap = np.abs(np.interp(truth[:, 0], *curve.T) - truth[:, 1]).mean()
    said = float(re.search(r"function by ([\d.]+),", text(frame, "caption"))[1])
    assert said == pytest.approx(gap, abs=0.01)
    if weights == "uniform":
        terms, result = re.search("★ (.*) ≈ (.*?)<", frame["html"].replace("−", "-")).groups()
        assert round(eval(terms), 2) == float(result) == round(mean, 2)


def test_the_error_curve_is_scikit_learns():
    workspace = workspace_of(page="regression", chart="error", k=20)
    frame, points = FrameMaker().make(workspace), workspace.scene.points.X
    options = {
        "cv": PredefinedSplit(stratified_folds([0] * 50)),
        "scoring": "neg_mean_squared_error",
    }
    ours, line = (
        -cross_val_score(model, points[:, :1], points[:, 1], **options).mean()
        for model in (KNeighborsRegressor(20), LinearRegression())
    )
    traces = {trace["name"]: trace["y"] for trace in figure(frame, "squared")["data"]}
    assert (traces["cv"][19], traces["line"][0]) == pytest.approx((ours, line))
    caption = text(frame, "caption")
    lowest = f"{min(traces['cv']):.3f}, at k = {np.argmin(traces['cv']) + 1}"
    assert f"error is {ours:.3f}. The lowest is {lowest}" in caption
    assert f"error of {line:.3f}" in caption
    assert download(workspace, "curve").decode().splitlines()[20].split(",")[2] == str(
        traces["cv"][19]
    )


@pytest.mark.parametrize("k", [1, 3, 7, 50])
def test_the_parts_add_up_as_shown(k):
    frame = frame_of(page="regression", chart="parts", k=k, noise=0.3)
    total, bias, variance, noise = map(float, re.findall(r"\d\.\d{3}", text(frame, "caption")))
    assert (total, variance, noise) == pytest.approx(
        (bias + variance + noise, 0.09 / k, 0.09), abs=5e-4
    )
    top = figure(frame, "parts")["data"][-1]["y"]
    assert top[k - 1] == pytest.approx(total, abs=0.0015)
    assert f"lowest at k = {np.argmin(top) + 1}." in text(frame, "caption")


@pytest.mark.parametrize("X", [[], *(X for X, _ in AWKWARD)])
@pytest.mark.parametrize("chart", ["none", "error", "parts"])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_a_few_awkward_points_are_drawn(X, chart, weights):
    link = {"page": "regression", "data": "blank", "chart": chart, "weights": weights, "k": 3}
    workspace = workspace_of(np.reshape(X, (-1, 2)), np.zeros(len(X), int), **link)
    send(workspace, {"op": "panel", "name": "share"})
    assert_valid(FrameMaker().make(workspace))


def test_each_task_returns_to_its_own_drawing():
    workspace = workspace_of(data="blank")
    add(workspace, (1, 1), (2, 2))
    workspace.set("page", "regression")
    assert (workspace.scene.settings.data, len(workspace.scene.points)) == ("wave", 50)
    add(workspace, (0, 0))
    assert not workspace.scene.points.y.any()
    workspace = refreshed(workspace)
    workspace.set("page", "curve")
    assert (workspace.scene.settings.page, workspace.scene.points.y.tolist()) == ("curve", [1, 1])
    workspace.set("page", "regression")
    assert len(workspace.scene.points) == 51
    send(workspace, {"op": "undo"})
    assert (workspace.scene.settings.page, len(workspace.scene.points)) == ("curve", 2)
    send(workspace, {"op": "reopen", "key": workspace.earlier.drawings[0].own_link.digest})
    assert (workspace.scene.settings.page, len(workspace.scene.points)) == ("regression", 51)


@pytest.mark.parametrize(
    "content", [HOUSES, "area,price\n" + "".join(f"{i * i},{i}.5\n" for i in range(30))]
)
def test_a_table_with_a_measured_target_is_offered_regression(content):
    workspace = workspace_of(page="regression")
    workspace.set("page", "playground")
    upload(workspace, content)
    [offer] = [e for e in buttons(FrameMaker().make(workspace)["html"]) if e["op"] == "regress"]
    send(workspace, offer)
    scene = workspace.scene
    assert (scene.settings.page, scene.dataset.axes) == ("regression", ("area", "price"))
    assert len(scene.points) == 30
    assert_valid(FrameMaker().make(workspace))


@pytest.mark.parametrize("data", ["wave", "blank", "penguins", "file"])
def test_links_and_files_keep_a_regression(data):
    workspace = workspace_of(page="regression", data=data, chart="error")
    if data == "file":
        upload(workspace, HOUSES)
    if data in ("file", "penguins"):
        send(workspace, {"op": "column", "name": "x", "value": 2})
    add(workspace, (1, 2))
    scene = workspace.scene
    for again, faults in (
        read_link(parse(str(link_to(scene)))),
        read_scene(write_scene(scene), "en"),
    ):
        assert (faults, again.settings, again.dataset.axes) == (
            [],
            scene.settings,
            scene.dataset.axes,
        )
        assert_array_equal(again.points.X, scene.points.X)


@pytest.mark.parametrize("library", ["knn_core", "sklearn"])
def test_a_script_prints_the_stars_height(library, capsys):
    workspace = workspace_of(page="regression", weights="distance")
    exec(download(workspace, library), {})
    [(_, height)] = FrameMaker().make(workspace)["about"]["queries"]
    assert f"is {height:.6g}" in capsys.readouterr().out
