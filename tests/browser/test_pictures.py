"""Exported pictures and notebook plots, as Plotly renders them."""

import json
import re
from dataclasses import replace
from importlib.resources import files

import pandas as pd
import pytest
from frames import FrameMaker, send, workspace_of
from playwright.sync_api import expect

from knn_app.plots import plot_kdtree, plot_regions
from knn_app.settings import PAGES
from knn_core import KDTree, KNNClassifier

NAMES = (
    "Iris versicolor, gathered in the late spring",
    "WWWWWWWWWWWWMMMMMMMMMMMMWWWWWWWWWWWWMMMMMMMMMMMMWWWWWWWWWWWWMMMMMMMMMMMM",
    "生长在长江中下游平原湿地边缘的多年生草本植物的第三个变种",
    "<b>a</b>&%{x}",
    "ЖЁЛТЫЙ ЩИТОМОРДНИК ОБЫКНОВЕННЫЙ",
    *(f"A rather long name for class number {number}" for number in range(6, 11)),
)
# What sticks out, whether the title is overlapped or the legend has to scroll, and the words.
MEASURE = """async (figure) => {
    const graph = document.querySelector("div");
    await Plotly.newPlot(graph, figure.data, figure.layout, { staticPlot: true });
    const all = (selector) => [...graph.querySelectorAll(selector)];
    const words = (selector) => all(selector).map((each) => each.textContent);
    const paper = graph.querySelector("svg").getBoundingClientRect();
    const outside = all(".infolayer text").filter((text) => {
        const box = text.getBoundingClientRect();
        return box.width && (box.left < paper.left || box.right > paper.right
            || box.top < paper.top || box.bottom > paper.bottom);
    });
    return {
        outside: outside.map((text) => text.textContent),
        crowded: all(".annotation").some((each) => each.getBoundingClientRect().top
            < graph.querySelector(".gtitle").getBoundingClientRect().bottom),
        scrolls: all(".scrollbar").some((bar) => bar.getBBox().height > 0),
        title: words(".gtitle").join(""), legend: words(".legendtext"), words: words("text"),
    };
}"""


@pytest.fixture(scope="module")
def sheet(chromium):
    page = chromium.new_page()
    page.set_content("<div></div>")
    page.add_script_tag(path=files("plotly") / "package_data" / "plotly.min.js")
    yield page
    page.close()


def pictures(page, lang, long_names=True):
    link = {"data": "blobs", "classes": 10, "n": 60, "k": 4, "mistakes": 1, "tree": 1, "step": 30}
    workspace = workspace_of(page=page, lang=lang, reveal=1, split=6, **link)
    if long_names:
        dataset = replace(workspace.scene.dataset, named_classes=NAMES)
        workspace.scene = replace(workspace.scene, dataset=dataset)
    frames = FrameMaker()
    for name in frames.make(workspace)["about"]["figures"]:
        send(workspace, {"op": "download", "kind": "svg", "figure": name})
        yield name, frames.make(workspace)["download"]["figure"]


@pytest.mark.parametrize(
    ("page", "lang"), [*((page, "en") for page in PAGES), ("playground", "zh"), ("curve", "zh")]
)
def test_a_picture_stands_alone(sheet, page, lang):
    found = {name: sheet.evaluate(MEASURE, figure) for name, figure in pictures(page, lang)}
    assert found
    for name, seen in found.items():
        assert (seen["outside"], seen["scrolls"], seen["crowded"]) == ([], False, False), name
        assert seen["title"], name
        assert seen["legend"] or page == "digits", name  # a digit has nothing to tell apart
        assert not re.search("[Cc]lick|[Dd]rag|点击|拖", " ".join(seen["words"])), name
    if page == "playground":
        assert "k = 4, p = 2" in found[page]["words"]
        assert {NAMES[2], NAMES[3]} <= set(found[page]["legend"])


def show(sheet, figure):
    # An element that has held a static plot stays static.
    sheet.evaluate("document.body.innerHTML = '<div></div>'")
    sheet.evaluate(
        "figure => { Plotly.newPlot(document.querySelector('div'), figure.data, figure.layout) }",
        json.loads(figure.to_json()),
    )


def test_a_plots_legend_hides_every_splitting_line_at_once(sheet):
    show(sheet, plot_kdtree(KDTree([(x, x % 3) for x in range(7)], leaf_size=1)))
    levels = sheet.locator("g[data-index] > path")
    expect(levels).to_have_count(3)
    sheet.locator(".legendtoggle").last.click()
    expect(levels).to_have_count(0)


def test_a_plots_legend_and_hover_labels_show_names_as_text(sheet):
    names, columns = ["<b>a</b>&amp;%{x}", "$1 to $2"], ["<i>age</i>", "%{y}"]
    model = KNNClassifier(1).fit(pd.DataFrame([(1, 2.5), (4, 3)], columns=columns), names)
    show(sheet, plot_regions(model))
    expect(sheet.locator(".legendtext")).to_have_text(sorted(names))
    expect(sheet.locator(".xtitle")).to_have_text(columns[0])
    sheet.locator(".scatterlayer .point").last.hover(force=True)
    expect(sheet.locator(".hovertext")).to_have_text(f"{names[0]}Row 0<i>age</i> = 1%{{y}} = 2.5")
