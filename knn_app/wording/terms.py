"""Finding the glossary's terms in a sentence."""

import re
from functools import cache

from knn_app.text import Catalogue


def find_terms(sentence: str, say: Catalogue) -> list[tuple[str, str | None]]:
    """The sentence in pieces, with the glossary's name for the first mention of each term."""
    pieces: list[tuple[str, str | None]] = []
    start, seen = 0, set()
    for found in _pattern(say).finditer(sentence):
        if found.lastgroup not in seen:
            seen.add(found.lastgroup)
            pieces += [(sentence[start : found.start()], None), (found[0], found.lastgroup)]
            start = found.end()
    return [*pieces, (sentence[start:], None)]


@cache
def _pattern(say: Catalogue) -> re.Pattern[str]:
    forms = (
        f"(?P<{key.removeprefix('mention.')}>{spellings})"
        for key, spellings in say.entries.items()
        if key.startswith("mention.")
    )
    return re.compile(f"(?<![a-z])(?:{'|'.join(forms)})(?![a-z])", re.IGNORECASE)
