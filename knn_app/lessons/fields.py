"""The fields of a lesson file, and errors that say which one is wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from knn_app.lessons.facts import Unknown
from knn_app.lessons.staged import Text
from knn_app.settings import LANGUAGES


class LessonError(ValueError):
    pass


def text_in(fields: dict[str, Any], name: str) -> Text:
    """One text for every language, or one for each."""
    given = fields[name]
    texts = given if isinstance(given, dict) else dict.fromkeys(LANGUAGES, given)
    with naming(name):
        check_names(texts, LANGUAGES)
        if not texts or not all(isinstance(text, str) and text.strip() for text in texts.values()):
            raise Unknown("it must be some text, in quotation marks")
    return {lang: text.strip() for lang, text in texts.items()}


def list_in(fields: dict[str, Any], name: str, kind: type) -> list[Any]:
    items = fields.get(name, [])
    if not (isinstance(items, list) and all(isinstance(item, kind) for item in items)):
        things = {"dict": "tables", "list": "lists", "str": "texts"}[kind.__name__]
        raise LessonError(f"{name}: it must be a list of {things}")
    return items


def flag_in(fields: dict[str, Any], name: str) -> bool:
    if not isinstance(flag := fields.get(name, False), bool):
        raise LessonError(f"{name}: it must be true or false, without quotation marks")
    return flag


def check_names(
    fields: dict[str, Any], names: tuple[str, ...], required: tuple[str, ...] = ()
) -> None:
    if strange := [name for name in fields if name not in names]:
        raise LessonError(
            f"{strange[0]}: there is no such field. The fields are {', '.join(names)}"
        )
    if absent := [name for name in required if name not in fields]:
        raise LessonError(f"{absent[0]}: it is missing")


@contextmanager
def naming(place: str) -> Iterator[None]:
    try:
        yield
    except Unknown as error:
        raise LessonError(f"{place}: {error}") from None
    except LessonError as error:
        raise LessonError(f"{place}, {error}") from None
