"""The walls between Voronoi cells, as a see-through image to lay over the regions."""

from typing import Any

import numpy as np

from knn_app.analysis.voronoi import Voronoi
from knn_app.figures.colours import INK
from knn_app.figures.regions import edges_of, palette_image


def voronoi_image(cells: Voronoi) -> dict[str, Any]:
    # A wall is one pixel wide, so finer pixels need more ink to look the same.
    opacity = round(255 * min(0.8, 0.4 * cells.density))
    ink = INK.rgb(cells.viewport.screen.dark) * 2
    walls = edges_of(cells.rows).astype(np.uint8)
    image = palette_image("voronoi", walls, ink, bytes([0, opacity]), cells.viewport)
    # Plotly draws only one of the images that hang from the same corner.
    return image | {"yanchor": "bottom", "y": image["y"] - image["sizey"]}
