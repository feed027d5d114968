"""Look at one page on many screens, and say what is wrong with its layout."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from knn_app.settings import LANGUAGES

_INSPECT = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")
_SEND = """(edits) => {
    const button = document.querySelector(".knn").appendChild(document.createElement("button"));
    button.dataset.edit = JSON.stringify(edits);
    button.click();
    button.remove();
}"""
# A new size is noticed in one frame of the browser, and the page is magnified in the next.
_SETTLE = """async (ready) => {
    for (let quiet = 0; quiet < 3; quiet = document.querySelector(ready) ? quiet + 1 : 0)
        await new Promise(requestAnimationFrame);
}"""
_TALLEST_CARD = 380  # pixels, on a phone


class Screen(NamedTuple):
    width: int
    height: int
    presenting: bool = False
    plots: float = 0  # the least share of it that plots cover in a lesson's step

    @property
    def is_phone(self):
        return min(self.width, self.height) < 500

    def __str__(self):
        return f"{self.width}×{self.height}{' presenting' * self.presenting}"


SCREENS = [
    Screen(1024, 768, plots=0.4),
    Screen(1100, 700),
    Screen(1366, 640),
    Screen(1920, 1080),
    Screen(390, 844, plots=1 / 3),
    Screen(844, 390),
    Screen(1024, 768, presenting=True, plots=0.4),
    Screen(1100, 700, presenting=True),
    Screen(1366, 640, presenting=True),
    Screen(1366, 768, presenting=True, plots=0.45),
    Screen(1920, 1080, presenting=True, plots=0.45),
]


def send(lab, *edits):
    lab.page.evaluate(_SEND, list(edits))


def setting(name, value):
    return {"op": "set", "name": name, "value": value}


def faults_on(lab, screen):
    """Of the page as it is, which must already be on this screen."""
    lab.page.evaluate(_SETTLE, '[data-knn-canvas][data-k][aria-busy="false"]')
    found = lab.page.evaluate(_INSPECT, {"fits": not screen.is_phone})
    faults = found["faults"]
    if found["pared"] and found["plots"] < screen.plots:
        faults.append(f"plots cover {found['plots']:.1%}, not {screen.plots:.0%}")
    if screen.width < 500 and found["card"] > _TALLEST_CARD:
        faults.append(f"the card is {found['card']} px high, not {_TALLEST_CARD}")
    return faults


def survey(lab, name, screens=SCREENS):
    """A line for each fault, with every screen and language in which it shows."""
    places, languages = defaultdict(list), list(LANGUAGES)
    for screen in screens:
        lab.page.set_viewport_size({"width": screen.width, "height": screen.height})
        for lang in languages:
            send(lab, setting("present", int(screen.presenting)), setting("lang", lang))
            for fault in faults_on(lab, screen):
                places[fault].append(f"{screen} {lang}")
        languages.reverse()  # the next screen starts in the language that is already drawn
    return [f"{name}: {fault} ({', '.join(where)})" for fault, where in places.items()]
