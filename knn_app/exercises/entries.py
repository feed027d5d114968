"""Finding handed-in codes: in files, in folders, in archives and in the rows of a table."""

import csv
import html
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from knn_app.exercises import codes
from knn_app.files.grid import LIKELY_PAGES, guessed_text
from knn_app.problems import Problem, abridged

MAX_BYTES = 60 * 2**20  # of one file, or of an archive once it is unpacked
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,2000}>")
_TABLES, _OFFICE = (".csv", ".tsv"), (".xlsx", ".docx", ".odt", ".ods")


class Entry(NamedTuple):
    where: str
    content: codes.Homework | codes.Challenge


class Unused(NamedTuple):
    where: str
    why: str


type Findings = Iterator[Entry | Unused]


def find_entries(paths: Iterable[Path], besides: Path) -> Findings:
    """In the order given, and in a folder by name. The file `besides` is passed over."""
    for path in paths:
        inside = (
            sorted(each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]
        )
        for file in inside:
            if file.resolve() == besides.resolve() or _is_hidden(file.relative_to(path).parts):
                continue
            try:
                with file.open("rb") as opened:
                    content = opened.read(MAX_BYTES + 1)
            except OSError as error:
                yield Unused(str(file), f"cannot be opened: {error.strerror}")
            else:
                yield from _in_file(str(file), content, depth=0)


def _is_hidden(parts: Iterable[str]) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in parts)


def _in_file(where: str, content: bytes, depth: int) -> Findings:
    name = where.lower()
    try:
        if len(content) > MAX_BYTES:
            raise codes.Unreadable(f"is larger than {MAX_BYTES // 2**20} MB")
        if name.endswith(_OFFICE):
            parts = (part for member, part in _members(content) if member.endswith(".xml"))
            found = list(_in_text(where, b" ".join(parts).decode(errors="replace")))
        elif name.endswith(".zip") and not depth:
            found = [
                each
                for member, part in _members(content)
                for each in _in_file(f"{where}/{member}", part, depth + 1)
            ]
        else:
            text = guessed_text(content, LIKELY_PAGES["en"])[0]
            found = list(_in_rows(where, text) if name.endswith(_TABLES) else _in_text(where, text))
    except codes.Unreadable as error:
        found = [Unused(where, str(error))]
    except Problem:
        found = [Unused(where, "is not text. Ask for the code itself, or for its file")]
    yield from found or [Unused(where, "holds no code")]


def _members(content: bytes) -> list[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            files = [each for each in archive.infolist() if not each.is_dir()]
            if sum(each.file_size for each in files) > MAX_BYTES:
                raise codes.Unreadable(f"unpacks to more than {MAX_BYTES // 2**20} MB")
            shown = (each for each in files if not _is_hidden(each.filename.split("/")))
            return sorted((each.filename, archive.read(each)) for each in shown)
    except zipfile.BadZipFile, zlib.error, RuntimeError, EOFError:
        raise codes.Unreadable("is a damaged archive, or has a password") from None


def _in_rows(where: str, text: str) -> Findings:
    """Any column may hold the code. The rest of its row says whose it is."""
    separator = max(",;\t", key=text.partition("\n")[0].count)
    csv.field_size_limit(MAX_BYTES)
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator)
    for number, cells in enumerate(rows, start=1):
        others = " ".join(" ".join(c for c in cells if not codes.START.search(c)).split())
        place = f"{where}, row {number}" + (f" ({abridged(others, 60)})" if others else "")
        found = [each for cell in cells for each in _in_text(place, cell)]
        yield from found or [Unused(place, "holds no code")] * bool(others and number > 1)


def _in_text(where: str, text: str) -> Findings:
    """A course system may have wrapped the code in HTML."""
    plain = html.unescape(_TAG.sub("", text)).replace("\u200b", "").replace("\xad", "")
    for start in codes.START.finditer(plain):
        try:
            yield Entry(where, codes.read(plain, start.start()))
        except codes.Unreadable as error:
            yield Unused(where, f"has a code that {error}")
