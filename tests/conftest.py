import pytest

from knn_app.memo import memo


@pytest.fixture(autouse=True)
def fresh_memo():
    """No test gets an answer that another has worked out, perhaps with other limits."""
    memo.forget(seconds=0)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)
