"""A test that takes `server` or `visit` runs against both hosts. `-k "not static"` picks one.

A test stays with Streamlit if it is marked `streamlit_only`, or if it starts a server or touches
a websocket, itself or through a helper in its file. One marked `static_only` has the site alone.
"""

import inspect
import re

import pytest
import sites
from driver import LAPTOP, PATIENCE_MS, Lab, find_chromium, knn_lab, missing
from playwright.sync_api import sync_playwright

ABOUT_THE_SERVER = {"knn_lab", "serving", "running", "route_web_socket"}


def pytest_generate_tests(metafunc):
    if "server" not in metafunc.fixturenames:
        return
    marked = metafunc.definition.get_closest_marker
    hosts = ["streamlit", "static"]
    if marked("static_only"):
        hosts = hosts[1:]
    elif marked("streamlit_only") or calls_in(metafunc.function) & ABOUT_THE_SERVER:
        hosts = hosts[:1]
    metafunc.parametrize("server", hosts, indirect=True)


def calls_in(test):
    """The names that a test calls, and that its file's functions and classes call for it."""
    found, unread = set(), [test]
    while unread:
        names = set(re.findall(r"(\w+)\(", inspect.getsource(unread.pop()))) - found
        found |= names
        helpers = (test.__globals__.get(name) for name in names)
        unread += [each for each in helpers if getattr(each, "__module__", "") == test.__module__]
    return found


@pytest.fixture(scope="session")
def chromium():
    path = find_chromium()
    if path is None:
        missing("Chromium or Chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def streamlit_address(tmp_path_factory):
    with knn_lab(cwd=tmp_path_factory.mktemp("elsewhere")) as address:
        yield address


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return sites.build(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def static_address(site):
    with sites.file_server(site) as address:
        yield address


@pytest.fixture
def server(request, chromium):
    """The lab's address, on the host under test."""
    return request.getfixturevalue(f"{request.param}_address")


@pytest.fixture
def visit(chromium, server):
    """Opens a link. Every test also checks that the page threw nothing and called no other host."""
    contexts, faults = [], []

    def open_link(link="", device=LAPTOP, address=server, prepare=None, **options):
        # Keeping a copy of the site for each test would only cost time.
        contexts.append(chromium.new_context(**device, **{"service_workers": "block"} | options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        own = (address, "about:", "blob:", "data:")
        contexts[-1].on("request", lambda call: call.url.startswith(own) or faults.append(call.url))
        if prepare:
            prepare(page)
        return Lab(page, f"{address}?{link}")

    yield open_link
    for context in contexts:
        faults += context.pages[0].get_by_test_id("stException").all_inner_texts()
        context.close()
    assert not faults
