"""Every word that a visitor sees, in a folder of TOML files for each language."""

import tomllib
from functools import cache
from importlib.resources import files
from unicodedata import east_asian_width


def is_wide(letter: str) -> bool:
    """Whether it fills a square, as Chinese characters and their punctuation do."""
    return east_asian_width(letter) in "WF"


class Catalogue:
    """`say("vote.winner", name="B")` gives plain text; whoever shows it escapes it."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.entries: dict[str, str] = {
            f"{section}.{name}": text
            for topic in files(__name__).joinpath(lang).iterdir()
            if topic.name.endswith(".toml")
            for section, texts in tomllib.loads(topic.read_text(encoding="utf-8")).items()
            for name, text in texts.items()
        }

    def __call__(self, key: str, /, **values: object) -> str:
        """A key ending in `_one`, where there is one, is used when `count` is 1."""
        singular = self.entries.get(f"{key}_one") if values.get("count") == 1 else None
        return (singular or self.entries[key]).format(**values)

    def first(self, *keys: str) -> str:
        """The text of the first of these keys that has one."""
        return self(next(key for key in keys if key in self.entries))

    def list(self, items: list[str]) -> str:
        """A, B and C"""
        head = self("words.comma").join(items[:-1])
        if not head:
            return items[-1]
        # Chinese has no space between its words, but leaves one beside a digit or a Latin letter.
        before, after = (
            self("words.space") if is_wide(letter) else " "
            for letter in (head[-1], (items[-1] + " ")[0])
        )
        return head + before + self("words.and") + after + items[-1]


catalogue = cache(Catalogue)


@cache
def glossary(lang: str) -> dict[str, tuple[str, str]]:
    """By name: each term as it is written, and its definition."""
    entries = catalogue(lang).entries
    names = (key.removeprefix("term.") for key in entries if key.startswith("term."))
    return {name: (entries[f"term.{name}"], entries[f"definition.{name}"]) for name in names}
