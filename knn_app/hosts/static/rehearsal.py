"""Run under Pyodide at build time: make the first frame, and compile what it imported.

Compiling is most of what importing costs in a browser, and only the same Python can do it ahead.
"""

import json
import py_compile
import sys
import zipfile
from importlib.util import cache_from_source
from pathlib import Path

from knn_app.hosts.static.channel import use_compiled_templates
from knn_app.hosts.static.later import LIBRARY
from knn_app.hosts.static.opening import first_frame
from knn_app.lessons.fields import LessonError, naming
from knn_app.lessons.reading import read_lessons
from knn_app.lessons.truth import verify
from knn_app.pages.frame import templates

RESULTS = "/results"
IMPORTED = "imported.json"  # there: the library's files that the first frame imported
STANDARD = "standard"  # and a folder, with the bytecode of the standard library's
_SHOWN = f"{LIBRARY}/knn_core/textbook"  # pages list this source, so it stays beside its bytecode


def rehearse() -> None:
    use_compiled_templates()
    first_frame(800, 600)
    files = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    imported = sorted(Path(file) for file in files if file)
    own = [str(file.relative_to(LIBRARY)) for file in imported if file.is_relative_to(LIBRARY)]
    Path(RESULTS, IMPORTED).write_text(json.dumps(own))

    for name in templates.list_templates():
        templates.get_template(name)
    for file in {*imported, *Path(LIBRARY).glob("knn_*/**/*.py")}:
        if file.is_relative_to(_SHOWN):
            _compile(file, Path(cache_from_source(str(file))), file)
        elif file.suffix == ".py":
            _compile_in_place_of(file)


def _compile_in_place_of(file: Path) -> None:
    if file.is_relative_to(LIBRARY):
        _compile(file, file.with_suffix(".pyc"), file)
    elif archive := next((each for each in file.parents if each.suffix == ".zip"), None):
        with zipfile.ZipFile(archive) as standard:
            source = Path(standard.extract(str(file.relative_to(archive)), Path(RESULTS, STANDARD)))
        _compile(source, source.with_suffix(".pyc"), file)


def _compile(source: Path, target: Path, shown_as: Path) -> None:
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(str(source), str(target), str(shown_as), True, invalidation_mode=unchecked)


def verify_lessons() -> None:
    """Generated points differ here in their last digit, and no answer may hang on that."""
    for lesson in read_lessons().values():
        with naming(f"In a browser, the lesson “{lesson.name}” would not hold"):
            verify(lesson)


if __name__ == "__main__":
    rehearse()
    try:
        if "--verify-lessons" in sys.argv:
            verify_lessons()
    except LessonError as error:
        sys.exit(f"{error}.")
