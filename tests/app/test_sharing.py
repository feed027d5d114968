"""Scenes out and in again: links, scene files and exports."""

import base64
import csv
import io
import json
import re
import zlib
from html import unescape

import numpy as np
import pytest
from driver import CHECKOUT
from frames import (
    FrameMaker,
    assert_valid,
    download,
    figure,
    refreshed,
    send,
    text,
    upload,
    workspace_of,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_app.pages.sharing import Address
from knn_app.scene.drawings import to_text
from knn_app.scene.links import parse
from knn_app.session.workspace import Workspace
from knn_app.settings import PAGES

SAMPLES = CHECKOUT / "tests" / "samples"
NAMES = ["01", "None", "甲", "<b>a</b>", "=1+1", "'=x", "-1", 'a,"b";c', "@home", "+1"]
MINE = "<i>age</i>,=pay,类别\n" + "".join(
    '{},{},"{}"\n'.format(
        20 + i * 7 % 41, 2e4 + i * 7919 % 9e4 / 3, NAMES[i % 10].replace('"', '""')
    )
    for i in range(60)
).replace("'=x", "''=x")


def mine(**link):
    workspace = workspace_of(**link)
    upload(workspace, MINE)
    return workspace


def edited(**link):
    workspace = workspace_of(**link)
    first = workspace.scene.points.X[:2].tolist() or [(0, 0)]
    for op, path in (("erase", first[:1]), ("relabel", first[-1:]), ("add", [(0.123456, -2)])):
        send(workspace, {"op": op, "path": path, "reach": 0.01, "label": 4})
    send(workspace, {"op": "query", "index": 0, "at": (1 / 3, 0.5)})
    return workspace


def essence(scene):
    points, dataset = scene.points, scene.dataset
    labels = [dataset.class_names[label] for label in points.y]
    return scene.settings, points.X.tolist(), labels, dataset.axes, dataset.stretch, scene.queries


def opened(link):
    workspace = Workspace({})
    send(workspace, {"op": "follow", "link": link})
    return workspace


def as_version_1(drawing):
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(drawing).encode()))
    return "v=1#points=" + packed.decode()


def shared(workspace, frames=None, **panel):
    send(workspace, {"op": "panel", "name": "share", "base": "http://127.0.0.1:8501/"} | panel)
    over = (frames or FrameMaker()).make(workspace)["panel"]
    link = re.search('readonly value="(.*?)"', over)
    return link and unescape(link[1]), over


@pytest.mark.parametrize(
    "link",
    [{}, {"data": "blank"}, {"data": "penguins", "y": "body_mass_g", "label": "sex"}, {"n": 20000}],
)
def test_the_address_and_a_saved_file_give_the_same_scene(link):
    workspace = edited(**link, k=3, p="inf")
    address = FrameMaker().make(workspace)["address"]
    assert len(address) < 250  # however many points the settings give
    from_file = Workspace({})
    upload(from_file, download(workspace, "scene"))
    for again in (opened(address), from_file):
        assert (essence(again.scene), again.notices) == (essence(workspace.scene), [])


def test_uploaded_rows_enter_a_link_only_when_asked():
    workspace = mine()
    frame = FrameMaker().make(workspace)
    assert frame["address"] == "page=data&data=file&k=7&p=2&v=1#points=none"
    assert "does not carry its points" in str(opened(frame["address"]).notices[0])
    assert shared(workspace)[0] is None
    after_refresh = refreshed(workspace)
    assert essence(after_refresh.scene) == essence(workspace.scene)
    assert FrameMaker().make(after_refresh)["address"] == frame["address"]

    link, _ = shared(workspace, rows=True)
    assert essence(opened(link.partition("?")[2]).scene) == essence(workspace.scene)
    assert FrameMaker().make(workspace)["address"] == frame["address"]


def test_leave_to_share_one_files_rows_does_not_cover_the_next_file():
    workspace = mine()
    assert shared(workspace, rows=True)[0]
    upload(workspace, "1.5,2,a\n3,4.5,b\n")
    assert "#points=" not in FrameMaker().make(workspace)["panel"]


def test_a_scene_too_large_for_a_link_offers_a_file():
    rng = np.random.default_rng(0)
    workspace = workspace_of(rng.normal(size=(3000, 2)), rng.integers(2, size=3000), regions=0)
    link, over = shared(workspace)
    assert (link, "too large for a link" in over) == (None, True)
    assert FrameMaker().make(workspace)["address"].endswith("#points=none")


def test_the_shared_link_names_the_address_that_a_class_can_reach():
    assert "only on this computer" in shared(workspace_of())[1]
    link, over = shared(
        workspace_of(), FrameMaker(lambda base: [Address("http://192.0.2.7:8501/")])
    )
    assert link.startswith("http://192.0.2.7:8501/?")
    assert "only on this computer" not in over


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*/*.expected.json")), ids=lambda p: p.name)
def test_released_links_and_files_still_open_whole(path):
    """Never change these samples to make a test pass."""
    expected, from_file = json.loads(path.read_text("utf-8")), Workspace({})
    upload(from_file, path.with_name(path.name.replace(".expected", "")).read_bytes())
    for workspace in (opened(expected["link"]), from_file):
        settings, X, labels, axes, _, queries = essence(workspace.scene)
        assert {name: getattr(settings, name) for name in expected["settings"]} == expected[
            "settings"
        ]
        np.testing.assert_allclose(X, expected["X"], rtol=1e-13)
        np.testing.assert_array_equal(queries, expected["queries"])
        np.testing.assert_allclose(workspace.scene.points.features, expected.get("features", X), 0)
        assert list(workspace.scene.query) == expected.get(
            "query", list(queries[workspace.scene.active])
        )
        assert (labels, list(axes), workspace.notices) == (expected["y"], expected["axes"], [])


@pytest.mark.parametrize(
    ("points", "says"),
    [
        *[
            case
            for write in (as_version_1, lambda drawing: "v=2#points=" + to_text(drawing))
            for case in [
                (write({"rows": [[1, 2.5, 0], [3, 4, 1]] * 9})[:-5], "cut short"),
                (write({"rows": [[0, 201]]}), "damaged"),
                (write({"rows": [[1, 2, 10]]}), "damaged"),
                (write({"rows": [[1, float("nan"), 0]]}), "damaged"),
                (write({"rows": [[0, 200]] * 101}), "limit of 20,000 points"),
                (write({"rows": [[1, 2, 0]] * 20_001}), "limit of 20,000 points"),
                (write({"rows": [], "axes": " " * 10**7}), "unpacks to more"),
            ]
        ],
        ("v=1#points=甲", "damaged"),
        ("v=2#points=甲", "damaged"),
        (as_version_1([1]), "damaged"),
    ],
    ids=lambda value: value[:12],
)
def test_a_damaged_link_opens_its_settings_and_says_why(points, says):
    workspace = opened(f"k=3&{points}")
    assert (workspace.scene.settings.k, workspace.scene.edited) == (3, False)
    assert says in str(workspace.notices[0])


def test_mangled_packed_points_load_or_get_a_message():
    rng, link = np.random.default_rng(0), FrameMaker().make(drawn("add", 30))["address"]
    start, text = link.split("#points=")
    unpacker = zlib.decompressobj()
    head = unpacker.decompress(base64.b32decode(text + "=" * (-len(text) % 8))).decode()
    numbers, loaded = list(re.finditer(r"-?\d+", head)), 0
    for _ in range(300):
        spot, junk = (
            rng.choice(numbers),
            rng.choice(["-7", "0", "1", "1e99", "9" * 30, "null", "[]"]),
        )
        mangled = zlib.compress((head[: spot.start()] + junk + head[spot.end() :]).encode())
        workspace = opened(
            f"{start}#points={base64.b32encode(mangled + unpacker.unused_data).decode()}"
        )
        assert workspace.scene.edited != bool(workspace.notices)
        loaded += workspace.scene.edited
    assert 0 < loaded < 300


def drawn(tool, count, size=(760, 560), **link):
    """Points of three classes, all over a screen of this size."""
    rng, workspace = np.random.default_rng(count), workspace_of(**{"data": "blank"} | link)
    send(
        workspace,
        {"op": "screen", "figure": "playground", "width": size[0], "height": size[1], "density": 1},
    )
    view = workspace.view.viewport("playground")
    for place in rng.uniform(*view.corners, (count, 2)).tolist():
        stroke = {"path": [place], "label": int(rng.integers(3)), "reach": 34 * view.unit}
        send(workspace, stroke | {"op": tool, "unit": view.unit})
    return workspace


@pytest.mark.parametrize("tool", ["add", "spray"])
@pytest.mark.parametrize("size", [(370, 370), (700, 560), (1250, 860)])
@pytest.mark.parametrize("link", [{}, {"data": "moons"}, {"data": "penguins"}, {"lesson": 9}])
def test_250_drawn_points_get_a_qr_code_and_none_moves(tool, size, link):
    workspace = drawn(tool, 250, size, **link)
    if tool == "spray":  # a generated point has 17 digits, which must not cost the others any
        send(
            workspace,
            {
                "op": "relabel",
                "path": workspace.scene.points.X[:1].tolist(),
                "reach": 0,
                "label": 3,
            },
        )
    address, panel = shared(workspace, base="http://192.168.100.200:8501/")
    assert "knn-code-box" in panel
    assert essence(opened(address.partition("?")[2]).scene) == essence(workspace.scene)


def test_packing_gives_back_every_float_exactly():
    rng = np.random.default_rng(0)
    for count in (1, 127, 128, 129, 400):
        X = rng.normal(size=(count, 2)) * 10.0 ** rng.integers(-20, 15, (count, 2))
        for values in (X, X.round(3), rng.normal(size=(count, 2)).round(4), 0 * X + 0.1 + 0.2):
            workspace = workspace_of(values, rng.integers(10, size=count), data="blank")
            assert essence(refreshed(workspace).scene) == essence(workspace.scene)


def test_a_link_shared_while_presenting_opens_the_students_view():
    for link in ({"data": "penguins"}, {"lesson": "near"}):
        workspace = workspace_of(present=1, **link)
        assert "present" not in shared(workspace)[0]
        assert b"present" not in download(workspace, "scene")
    send(workspace, {"op": "follow", "link": "data=penguins&present=1", "small": True})
    assert (workspace.scene.settings.present, workspace.tool) == (False, "add")


@pytest.mark.parametrize(
    "mangle",
    [
        lambda link: link.replace("#", "%23"),
        lambda link: link.replace("#points=", "%23points%3D"),
        lambda link: link.replace("#", "&utm_source=mail&utm_campaign=a+b&fbclid=IwAR0#"),
        lambda link: link + "?gclid=1&from=singlemessage",
        lambda link: "embed=true&embed_options=dark_theme&" + link,
    ],
)
def test_a_link_that_another_program_has_passed_on_opens_whole(mangle):
    workspace = edited()
    again = opened(mangle(FrameMaker().make(workspace)["address"]))
    assert (essence(again.scene), again.notices) == (essence(workspace.scene), [])


def test_a_chosen_address_lapses_with_its_network_but_a_typed_one_stays():
    networks, workspace = ["http://192.0.2.7:8501/", "http://198.51.100.2:8501/"], workspace_of()
    frames = FrameMaker(lambda base: [Address(each) for each in networks])
    send(workspace, {"op": "address", "name": "listed", "value": networks[1]})
    assert shared(workspace, frames)[0].startswith(networks[1])
    networks[:] = ["http://203.0.113.9:8501/"]
    assert shared(workspace, frames)[0].startswith(networks[0])
    send(workspace, {"op": "address", "name": "typed", "value": " lab.example:81 "})
    assert shared(workspace, frames)[0].startswith("http://lab.example:81/?data=moons")


def test_a_newer_version_is_named():
    assert "format 3" in str(Workspace(parse("v=3")).notices[0])


@pytest.mark.parametrize(
    "content",
    [
        '{"format": "knn-lab scene", "version": 3, "settings": {}}',
        '{"format": "knn-lab scene", "version": 1, "settings": {}, "points": {"rows": [[1]]}}',
        '{"format": "knn-lab scene", "vers',
        '{"x": [1, 2]}',
        "",
        "x,y\n1.5,2.5\n",
    ],
)
def test_an_unusable_file_leaves_the_points_untouched(content):
    workspace = edited()
    points = workspace.scene.points
    upload(workspace, content)
    assert workspace.scene.points is points
    assert str(workspace.notices[0]) in unescape(FrameMaker().make(workspace)["notices"])


def test_mangled_links_and_scene_files_load_or_get_a_message():
    rng, original = np.random.default_rng(0), mine()
    saved, junk = (
        json.loads(download(original, "scene")),
        [None, -1, 1e400, "x", [], {}, [[]], "\ud800"],
    )
    for _ in range(300):
        scene = json.loads(json.dumps(saved))
        holder = scene
        while True:
            key = (
                rng.choice(list(holder)) if isinstance(holder, dict) else rng.integers(len(holder))
            )
            if not isinstance(holder[key], dict | list) or rng.random() < 0.3:
                break
            holder = holder[key]
        holder[key] = junk[rng.integers(len(junk))]
        workspace = workspace_of(n=10)
        upload(workspace, json.dumps(scene))
        for each in (workspace, opened("data=file&" + as_version_1(scene["points"]))):
            json.dumps(FrameMaker().make(each), allow_nan=False, ensure_ascii=False).encode()


def test_loading_is_standardised_and_can_be_undone():
    workspace = edited()
    before = workspace.scene
    upload(workspace, MINE)
    assert (workspace.scene.settings.standardize, len(workspace.scene.points)) == (True, 60)
    send(workspace, {"op": "undo"})
    assert (workspace.scene.points, workspace.scene.settings.standardize) == (before.points, False)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_short_chinese_labels_in_gbk(lang):
    workspace = workspace_of(lang=lang)
    upload(workspace, ("x,y,label\n" + "1.5,2,好瓜\n3,4,坏瓜\n" * 9).encode("gbk"))
    if lang == "en":  # these bytes are also accented letters, so here the visitor may have to say
        assert 'name="encoding"' in FrameMaker().make(workspace)["html"]
        send(workspace, {"op": "reread", "name": "encoding", "value": "gb18030"})
    assert workspace.scene.dataset.named_classes == ("坏瓜", "好瓜")


def test_a_script_leaves_out_the_points_that_the_page_holds_out():
    script = download(workspace_of(page="curve", data="iris", holdout=1), "knn_core").decode()
    assert len(json.loads(re.search(r"y = np.array\((.*)\)", script)[1])) == 111


def test_a_table_with_unusable_defaults_waits_for_other_columns():
    workspace = workspace_of()
    upload(
        workspace,
        "a,b,group,label\n" + "".join(f"{i / 3},{i % 7},{i % 2},w{i}\n" for i in range(30)),
    )
    assert (len(workspace.scene.points), "30 different values" in str(workspace.notices[0])) == (
        200,
        True,
    )
    send(workspace, {"op": "column", "name": "label", "value": "2"})
    assert (len(workspace.scene.points), workspace.notices) == (30, [])
    send(workspace, {"op": "column", "name": "x", "value": "1"})
    assert workspace.scene.dataset.axes == ("b", "a")


@pytest.mark.parametrize("page", [page for page in PAGES if page != "cost"])
def test_names_stay_text_on_every_page(page):
    workspace = mine()
    assert set(workspace.scene.dataset.class_names) == set(NAMES)
    frame = FrameMaker().make(workspace_at(workspace, page))
    assert_valid(frame)
    everything = frame["html"] + json.dumps([frame[key] for key in frame if key.endswith("layout")])
    assert not re.search("<b>a<|<i>age", everything)


def workspace_at(workspace, page):
    moved = workspace_of(page=page)
    moved.scene = workspace.scene.with_setting("page", page)
    send(moved, {"op": "screen", "figure": page, "width": 358, "height": 246, "density": 1})
    send(moved, {"op": "fit"})
    return moved


def test_an_unscaled_feature_is_said_to_dominate():
    workspace = workspace_at(mine(), "playground")
    assert "dominates" not in text(FrameMaker().make(workspace), "caption")
    workspace.set("standardize", 0)
    assert "=pay varies 740 times as much" in text(FrameMaker().make(workspace), "caption")


@pytest.mark.parametrize("make", [mine, edited, lambda: workspace_of(data="four-points")])
def test_exported_points_run_no_formula_and_read_back_identically(make):
    workspace, again = make(), Workspace({})
    content = download(workspace, "points")
    assert content.startswith(b"\xef\xbb\xbf")
    cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
    assert not [cell for cell in cells if re.match(r"[=+@]|-\D", cell)]
    upload(again, content)
    assert essence(again.scene)[1:4] == essence(workspace.scene)[1:4]


def test_the_exported_curve_is_the_drawn_one():
    workspace = workspace_of(page="curve")
    rows = list(csv.DictReader(io.StringIO(download(workspace, "curve").decode("utf-8-sig"))))
    [cv] = [t for t in figure(FrameMaker().make(workspace), "errors")["data"] if t["name"] == "cv"]
    assert [float(row["cv_error"]) for row in rows if row["cv_error"]] == cv["y"]
    assert (len(rows), "test_error" in rows[0]) == (200, False)


def test_a_second_file_is_classified_by_column_name():
    workspace = workspace_of(data="penguins", ties="first", k=5)
    upload(
        workspace,
        "name,Bill_Length_mm,flipper_length_mm\n=a,39.13,181.7\nb,,200\nd,1,2,3\nc,48.7,221.3\n",
        "classify",
    )
    rows = list(csv.reader(io.StringIO(download(workspace, "predictions").decode("utf-8-sig"))))
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(5))
    peer.fit(workspace.scene.points.X, essence(workspace.scene)[2])
    first, last = peer.predict([(181.7, 39.13), (221.3, 48.7)])
    assert [(row[0], row[3]) for row in rows[1:]] == [
        ("'=a", first),
        ("b", ""),
        ("d", ""),
        ("c", last),
    ]
    for unclear in ("a,b,c\n1.5,2,3\n", "bill_length_mm,other\n1.5,2\n"):
        upload(workspace, unclear, "classify")
        assert "needs the columns" in str(workspace.notices[0])
