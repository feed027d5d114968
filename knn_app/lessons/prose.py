"""A lesson's words as HTML: $formulas$ become MathML and {facts} are filled in."""

import html
import re
from collections.abc import Callable
from functools import lru_cache
from xml.etree.ElementTree import tostring

from markupsafe import Markup, escape

from knn_app.lessons.facts import Unknown

_PIECES = re.compile(
    r"\\\$|\$\$(?P<block>.+?)\$\$|\$(?P<inline>.+?)\$|\{(?P<fact>[^{}]*)\}|(?P<stray>[${}])",
    re.DOTALL,
)


def to_html(text: str, tell: Callable[[str], str]) -> Markup:
    out, done = Markup(), 0
    for piece in _PIECES.finditer(text):
        out, done = out + escape(text[done : piece.start()]), piece.end()
        match piece.lastgroup:
            case "block" | "inline" as display:
                out += _formula(piece[display], display)
            case "fact":
                out += Markup("<b>{}</b>").format(tell(piece["fact"]))
            case "stray":
                raise Unknown(f"a {piece[0]} has no partner. For a dollar sign, write \\$")
            case _:
                out += "$"
    return out + escape(text[done:])


@lru_cache(maxsize=512)
def _formula(latex: str, display: str) -> Markup:
    from latex2mathml.converter import convert_to_element  # here, because it is slow to import

    try:
        if latex.count("{") != latex.count("}"):
            raise ValueError(latex)
        math = convert_to_element(latex, display=display)
    except Exception:  # the converter's errors share no base class
        raise Unknown(f"the formula ${latex}$ is not valid LaTeX") from None
    for element in math.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib.pop("href", None)
        if element.tag == "mi" and (element.text or "").startswith("\\"):
            raise Unknown(f"the formula ${latex}$ uses {element.text}, which is not known")
    return Markup(tostring(math, encoding="unicode"))
