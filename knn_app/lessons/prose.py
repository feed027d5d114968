"""A lesson's words as HTML: $formulas$ become MathML, {facts} are filled in, and
{fold|these words} open the glossary's entry for a fold.
"""

import html
import re
from collections.abc import Callable
from functools import lru_cache
from xml.etree.ElementTree import tostring

from markupsafe import Markup, escape

from knn_app.lessons.facts import Unknown
from knn_app.text import glossary

_PIECES = re.compile(
    r"\\\$|\$\$(?P<block>.+?)\$\$|\$(?P<inline>.+?)\$"
    r"|\{(?P<term>[^{}|]*)\|(?P<words>[^{}$]+)\}|\{(?P<fact>[^{}]*)\}|(?P<stray>[${}])",
    re.DOTALL,
)
_PUNCTUATION = re.compile("[.,:;?!)，。：；？！、）]+")


def to_html(text: str, tell: Callable[[str], str], links: bool = True) -> Markup:
    out, done = Markup(), 0
    for piece in _PIECES.finditer(text):
        out, done = out + escape(text[done : piece.start()]), piece.end()
        written = _written(piece, tell, links)
        # A line may break after a formula or a button, even before a comma.
        boxed = piece["inline"] or (piece["term"] and links)
        if boxed and (stop := _PUNCTUATION.match(text, done)):
            written = Markup('<span class="knn-unbroken">{}{}</span>').format(written, stop[0])
            done = stop.end()
        out += written
    return out + escape(text[done:])


def _written(piece: re.Match[str], tell: Callable[[str], str], links: bool) -> str:
    match piece.lastgroup:
        case "block" | "inline" as display:
            return _formula(piece[display], display)
        case "fact":
            return Markup("<b>{}</b>").format(tell(piece["fact"]))
        case "words":
            link = _term(piece["term"].strip(), piece["words"].strip())
            return link if links else piece["words"].strip()
        case "stray":
            raise Unknown(f"a {piece[0]} has no partner. For a dollar sign, write \\$")
    return "$"


def to_plain(text: str, tell: Callable[[str], str]) -> str:
    """For a label in a picture, where there are no tags."""
    told = to_html(text, tell, links=False)
    if "<math" in told:
        raise Unknown("a label in the picture cannot hold a formula. For a dollar sign, write \\$")
    return told.striptags()


def _term(name: str, words: str) -> Markup:
    if name not in (terms := glossary("en")):
        raise Unknown(f"the glossary has no “{name}”. It has {', '.join(terms)}")
    link = Markup('<button type="button" class="knn-term" data-term="{}">{}</button>')
    return link.format(name, words)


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
