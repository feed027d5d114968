"""Decision regions as one palette PNG, which draws several times faster than a heat map."""

import base64
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_app.analysis.maps import SHADES, RegionMap
from knn_app.analysis.resampling import Maps, resampled
from knn_app.figures.colours import INK
from knn_app.figures.png import palette_png
from knn_app.figures.style import LOOKS
from knn_app.scene.viewport import Viewport
from knn_core.arrays import Ints

# The palette holds a run of tints for each class, a run of border inks for each, and the hatching.
_TINTS = SHADES + 1
_PLAIN_TINT = 7
_INKS = (0, 0.12, 0.24, 0.37, 0.5, 0.6)  # by how many of the 8 pixels around are of another class
BORDER = len(LOOKS) * _TINTS
HATCH = BORDER + len(LOOKS) * len(_INKS)


def region_image(found: RegionMap) -> dict[str, Any]:
    name = "ties" if found.tied_share else "regions"
    palette = _palette(found.viewport.screen.dark, fine=found.density >= 1.5)
    return palette_image(name, _paint(found), *palette, found.viewport)


def boundaries_image(maps: Maps, dark: bool) -> dict[str, Any]:
    """Many models' boundaries in see-through ink: the more pass through a pixel, the darker."""
    height, width = maps.labels[0].shape
    passing = np.zeros((height, width), dtype=np.uint8)
    for labels in maps.labels:
        edges = edges_of(labels).view(np.uint8)
        passing += edges if edges.shape == passing.shape else resampled(edges, height, width)
    counts = range(len(maps.labels) + 1)
    opacities = bytes(round(255 * (1 - 0.6**count)) for count in counts)
    ink = INK.rgb(dark) * len(counts)
    return palette_image("boundaries", passing, ink, opacities, maps.viewport)


def edges_of(labels: NDArray[Any]) -> NDArray[np.bool_]:
    """The pixels that differ from the one above or the one to the left."""
    edges = np.zeros(labels.shape, dtype=bool)
    edges[1:] = labels[1:] != labels[:-1]
    edges[:, 1:] |= labels[:, 1:] != labels[:, :-1]
    return edges


def palette_image(
    name: str, pixels: NDArray[np.uint8], colours: bytes, opacities: bytes, viewport: Viewport
) -> dict[str, Any]:
    """An entry for `layout.images` that fills the viewport."""
    png = palette_png(pixels, colours, opacities)
    (left, bottom), (right, top) = viewport.corners.tolist()
    return {
        "name": name,
        "source": "data:image/png;base64," + base64.b64encode(png).decode(),
        "xref": "x",
        "yref": "y",
        "x": left,
        "y": top,
        "sizex": right - left,
        "sizey": top - bottom,
        "sizing": "stretch",
        "layer": "below",
    }


def _looked_up(table: NDArray[Any], indices: NDArray[Any]) -> NDArray[np.uint8]:
    """`table[indices]` for bytes, without NumPy's copy of the indices as 64-bit numbers."""
    found = indices.tobytes().translate(bytes(table.tolist()).ljust(256))
    return np.frombuffer(found, np.uint8).reshape(indices.shape)


def _paint(found: RegionMap) -> NDArray[np.uint8]:
    regions = found.regions
    classes: NDArray[np.uint8] = _looked_up(found.classes % len(LOOKS) * _TINTS, regions.labels)
    pixels = classes + (regions.shade.astype(np.uint8) if found.shades else np.uint8(_PLAIN_TINT))

    if found.tied_share:
        height, width = pixels.shape
        period = max(3, round(7 * found.density))
        stripe = np.arange(height + width - 1) % period < max(1, round(found.density))
        pixels[regions.tied & np.lib.stride_tricks.sliding_window_view(stripe, width)] = HATCH

    border, foreign = _border(regions.labels)
    looks, inks = classes.ravel()[border] // _TINTS, np.minimum(foreign, len(_INKS) - 1)
    pixels.ravel()[border] = BORDER + looks * len(_INKS) + inks
    return pixels


def _border(labels: NDArray[Any]) -> tuple[Ints, Ints]:
    """The pixels on both sides of a boundary, and how many around each are of another class.

    That count tells how near the boundary passes, so ink in proportion to it smooths the steps.
    """
    edges, flat, width = edges_of(labels), labels.ravel(), labels.shape[1]
    edges[:2] = edges[-1:] = edges[:, :2] = edges[:, -1:] = False  # all 8 must exist
    found = np.flatnonzero(edges)
    near = np.concatenate([found, found - 1, found - width])
    own, foreign = flat[near], np.zeros(len(near), dtype=np.intp)
    for step in (1, width - 1, width, width + 1):
        foreign += flat[near - step] != own
        foreign += flat[near + step] != own
    return near[foreign > 0], foreign[foreign > 0]


@cache
def _palette(dark: bool, fine: bool) -> tuple[bytes, bytes]:
    """Colours and their opacities. Tints are see-through, so they suit any background.

    With `fine` pixels a border is thinner, so it gets more ink.
    """
    strengths = np.interp(np.arange(_TINTS), [0, 5, SHADES], [0.03, 0.11, 0.42]).tolist()
    ink, colours = (
        np.array([*INK.rgb(dark)]),
        [np.array([*look.colour.rgb(dark)]) for look in LOOKS],
    )
    entries = [(colour, strength) for colour in colours for strength in strengths]
    for colour, cover in product(colours, np.multiply(_INKS, 1.5 if fine else 1)):
        under = strengths[_PLAIN_TINT] * (1 - cover)
        entries.append(((cover * ink + under * colour) / (cover + under), cover + under))
    entries.append((ink, 0.45))
    return (
        bytes(round(value) for colour, _ in entries for value in colour.tolist()),
        bytes(round(255 * strength) for _, strength in entries),
    )
