"""The commands `knn-lab worksheet` and `knn-lab mark`."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from knn_app.exercises.entries import find_entries
from knn_app.exercises.homework import Assignment
from knn_app.exercises.marking import describe, mark
from knn_app.files.writing import write_csv
from knn_app.lessons.reading import read_lessons
from knn_app.pages.worksheets import MAKER, sheets
from knn_app.scene.links import Ignored, parse, read_link
from knn_app.settings import KINDS, LANGUAGES, TOPIC_NAMES, Number, Settings

_MARKS_START = '"student",'.encode("utf-8-sig")


def add_commands(commands: Any) -> argparse.ArgumentParser:
    """Returns the parser of `mark`."""
    about = "write printable questions, and their worked solutions"
    sheet = commands.add_parser("worksheet", help=about, description=f"{about.capitalize()}.")
    sheet.add_argument("folder", type=Path, metavar="DIR", help="where the two HTML files go")
    for flag, name, meaning in [
        ("--seed", "set", "the same seed gives the same questions"),
        ("--variants", "variants", "how many different sheets"),
        ("--count", "count", "questions on each"),
    ]:
        usual = getattr(Settings, name)
        sheet.add_argument(
            flag, type=_whole(name), default=usual, metavar="N", help=f"{meaning}; default {usual}"
        )
    listed = f"some of {','.join(TOPIC_NAMES)}; default all"
    sheet.add_argument("--topics", type=_topics, default="", metavar="LIST", help=listed)
    sheet.add_argument("--lang", choices=LANGUAGES, default="en", help="default en")
    sheet.add_argument(
        "--url",
        type=web_address,
        default="http://127.0.0.1:8501/",
        help="the lab that the solutions link to; default %(default)s",
    )
    sheet.set_defaults(run=_write_worksheet)

    about = "mark the codes that students have handed in"
    marker: argparse.ArgumentParser = commands.add_parser(
        "mark", help=about, description=f"{about.capitalize()}."
    )
    kinds = "a code's file, a folder, a zip archive, or a course system's CSV export"
    marker.add_argument("files", type=Path, nargs="+", metavar="FILE", help=kinds)
    marker.add_argument("--out", type=Path, default=Path("marks.csv"), help="default marks.csv")
    marker.add_argument(
        "--homework",
        type=_assignment,
        metavar="LINK",
        help="the link that was set; default the one that most students answered",
    )
    marker.set_defaults(run=_mark)
    return marker


def web_address(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise argparse.ArgumentTypeError("give a whole address, such as https://example.org/knn/")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"


def _whole(name: str) -> Callable[[str], float]:
    kind = KINDS[name]
    assert isinstance(kind, Number)

    def parsed(text: str) -> float:
        try:
            return kind.parse(text)
        except ValueError:
            allowed = f"give a whole number from {kind.low} to {kind.high}"
            raise argparse.ArgumentTypeError(allowed) from None

    return parsed


def _topics(text: str) -> str:
    names = text.lower().replace(",", " ").split()
    if strange := [name for name in names if name not in TOPIC_NAMES]:
        known = ", ".join(TOPIC_NAMES)
        raise argparse.ArgumentTypeError(f"there is no topic “{strange[0]}”. There are {known}")
    return ",".join(names)


def _assignment(link: str) -> Assignment:
    scene, faults = read_link(parse(link.split("?", 1)[-1]))
    if scene.settings.mode != "homework" or any(isinstance(each, Ignored) for each in faults):
        raise argparse.ArgumentTypeError(
            "give the whole link that the students got, in quotation marks"
        )
    return Assignment.of(scene.settings)


def _write_worksheet(options: argparse.Namespace) -> None:
    settings = replace(Settings(), set=options.seed, count=options.count, topics=options.topics)
    printed = [*map(Assignment.of(settings).printed, range(1, options.variants + 1))]
    paths = options.folder / "questions.html", options.folder / "solutions.html"
    for path in paths:
        _check_is_ours(path, MAKER.encode())
    for path, base in zip(paths, (None, options.url), strict=True):
        _write(path, sheets(printed, options.seed, options.lang, base))
    print(f"Open {paths[0]} and {paths[1]} in a browser, and print them.")


def _mark(options: argparse.Namespace) -> None:
    _check_is_ours(options.out, _MARKS_START)
    findings = find_entries(options.files, besides=options.out)
    marks = mark(findings, read_lessons(options.lessons), options.homework)
    for where, why in marks.unused:
        print("".join(filter(str.isprintable, f"{where} {why}.")), file=sys.stderr)
    if not (students := len(marks.rows) - 1):
        sys.exit("There is nothing to mark, so no file was written.")
    _write(options.out, write_csv(marks.rows))
    if marks.assignment:
        print(f"The homework is {describe(marks.assignment)}.")
    print(f"{options.out} has the marks of {students} student{'s' * (students != 1)}.")


def _check_is_ours(path: Path, sign: bytes) -> None:
    """An earlier result may be replaced, but no other file."""
    if path.is_file() and path.stat().st_size and sign not in path.read_bytes()[:1000]:
        sys.exit(f"{path} exists and is not as kNN Lab wrote it. Move it, or name another place.")


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        sys.exit(
            f"Cannot write {path}: {error.strerror}. If another program has it open, close it."
        )
