import re

import pytest
from driver import CHECKOUT

from knn_app.lessons.more_facts import FACTS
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


@pytest.mark.parametrize(
    "page", [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for name, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if heading:
            titles = re.findall("(?m)^#+ (.*)", target.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
