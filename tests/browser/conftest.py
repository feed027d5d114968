import pytest
from driver import LAPTOP, Lab, find_chromium, knn_lab, missing
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def chromium():
    path = find_chromium()
    if path is None:
        missing("Chromium or Chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    with knn_lab(cwd=tmp_path_factory.mktemp("elsewhere")) as address:
        yield address


@pytest.fixture
def visit(chromium, server):
    """Opens a link. Every test also checks that the page threw nothing and called no other host."""
    contexts, faults = [], []

    def open_link(link="", device=LAPTOP, address=server, prepare=None, **options):
        contexts.append(chromium.new_context(**device, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        own = (address, "about:", "blob:", "data:")
        page.on("request", lambda call: call.url.startswith(own) or faults.append(call.url))
        if prepare:
            prepare(page)
        return Lab(page, f"{address}?{link}")

    yield open_link
    for context in contexts:
        faults += context.pages[0].get_by_test_id("stException").all_inner_texts()
        context.close()
    assert not faults
