import re

import pytest
from driver import CHECKOUT

from knn_app.lessons.facts import FACTS
from knn_app.settings import DATA, KINDS


@pytest.mark.parametrize("page", ["README.md", "README.zh.md", "docs/library.md", "docs/files.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (CHECKOUT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_every_link_name_and_data_set_is_documented():
    manual = (CHECKOUT / "docs/using.md").read_text("utf-8")
    assert [name for name in (*KINDS, *DATA) if f"`{name}`" not in manual] == []


def test_every_fact_of_a_lesson_is_documented():
    manual = (CHECKOUT / "docs/lessons.md").read_text("utf-8")
    assert [name for name in FACTS if not re.search(f"`{name}[` ]", manual)] == []
