"""What is wrong with something that a visitor brought, in a form that any language can say."""

from knn_app.text import Catalogue, catalogue

_LONGEST_QUOTE = 120


class Problem(ValueError):
    """`key` is an entry of the catalogue's `problem` section."""

    def __init__(self, key: str, **values: object) -> None:
        self.key = key
        self.values = {
            name: abridged(value, _LONGEST_QUOTE) if isinstance(value, str) else value
            for name, value in values.items()
        }
        super().__init__(self.tell(catalogue("en")))

    def tell(self, say: Catalogue) -> str:
        return say(f"problem.{self.key}", **self.values)


def abridged(text: str, longest: int) -> str:
    text = text.encode(errors="replace").decode()  # half a surrogate pair cannot be shown
    return text if len(text) <= longest else text[: longest - 1] + "…"
