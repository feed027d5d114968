"""Starting the app in each way."""

import os
import subprocess
import sys
import zipfile

from driver import CHECKOUT, free_port, knn_lab, serving
from playwright.sync_api import expect


def test_downloads_that_are_asked_for_together_all_arrive(visit):
    lab, names = visit("data=iris"), []
    lab.page.on("download", lambda file: names.append(file.suggested_filename))
    lab.press("Share")
    lab.wait()
    with lab.page.expect_download(lambda file: len(names) == 3):
        lab.page.evaluate(
            """["points", "curve", "scene"].forEach(
                (kind) => document.querySelector(`[data-edit*='"kind": "${kind}"']`).click())"""
        )
    assert sorted(names) == ["knn-errors.csv", "knn-points.csv", "knn-scene.json"]


def assert_has_our_theme(lab):
    assert lab.number("points") == 200
    chosen = lab.page.locator("button.knn-data-moons")
    expect(chosen).to_have_css("border-color", "rgb(36, 59, 107)")
    expect(lab.page.get_by_test_id("stApp")).to_have_css("color", "rgb(27, 34, 48)")


def test_streamlit_run_serves_the_same_app(visit):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app.py"]
    command += [f"--server.port={port}", "--server.headless=true"]
    with serving(command, port, cwd=CHECKOUT) as address:
        assert_has_our_theme(visit(address=address))


def test_the_built_wheel_runs_from_any_folder(visit, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    # Another project's settings in the current folder must not leak in.
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text('[theme.light]\ntextColor = "red"')

    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = [sys.executable, "-c", "import knn_app; print(knn_app.__file__)"]
    assert subprocess.check_output(where, text=True, **options).startswith(str(site))
    with knn_lab(**options) as address:
        assert_has_our_theme(visit(address=address))


def test_a_lecturers_script_starts_from_its_table_and_gets_the_scene_back(visit):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "examples/own_page.py"]
    with serving(
        [*command, f"--server.port={port}", "--server.headless=true"], port, cwd=CHECKOUT
    ) as address:
        lab = visit(address=address)
        below = lab.page.get_by_test_id("stMarkdown").last
        expect(below).to_contain_text("150 points, k = 5 and p = 2")
        lab.click((2, 2))
        lab.type("k", 7)
        lab.type("p", 1.5)
        expect(below).to_contain_text("151 points, k = 7 and p = 1.5")
        lab.page.reload()
        expect(below).to_contain_text("151 points, k = 7 and p = 1.5")
        assert lab.page.url.rstrip("?") == address
        lab.page.get_by_text("Sepals", exact=True).click()
        expect(below).to_contain_text("150 points, k = 5 and p = 2")
        lab.press("Drawings 1")
        lab.page.get_by_role("button", name="151 points").click()
        expect(below).to_contain_text("151 points, k = 7 and p = 1.5")
        lab.press("Lessons")
        lab.page.get_by_role("button", name="Neighbours vote").click()
        expect(below).to_contain_text("342 points, k = 1 ")


def test_a_script_with_new_data_on_every_run_comes_to_rest(visit, tmp_path):
    script = (CHECKOUT / "examples/own_page.py").read_text("utf-8")
    counting = 'st.session_state.runs = st.session_state.get("runs", 0) + 1'
    counting += '; st.write(f"{st.session_state.runs} runs")'
    script = script.replace("plotly.data.iris()", "plotly.data.iris().sample(40)")
    (tmp_path / "page.py").write_text(script.replace('st.title("Which iris is this?")', counting))
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        tmp_path / "page.py",
        f"--server.port={port}",
    ]
    with serving([*command, "--server.headless=true"], port, cwd=CHECKOUT) as address:
        lab = visit(address=address)
        lab.page.wait_for_timeout(3000)
        expect(lab.page.get_by_test_id("stMarkdown").first).to_have_text("1 runs")
