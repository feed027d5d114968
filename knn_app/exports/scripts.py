"""A short Python script that works out the current result again."""

import math
from importlib.resources import files
from string import Template

from knn_app.scene.scene import Scene

LIBRARIES = ("knn_core", "sklearn")


def script(scene: Scene, library: str) -> bytes:
    """For a scene that has points. Visitors' text goes in only as `repr`, so it stays text."""
    settings, points = scene.settings, scene.points
    values = settings.rules._asdict() | {
        "k": min(settings.k, len(points)),
        "axes": scene.dataset.axes,
        "names": scene.dataset.class_names[: points.y.max() + 1],
        "queries": list(scene.queries),
        "X": points.X.tolist(),
        "y": points.y.tolist(),
    }
    source = files(__package__).joinpath(f"{library}.py.txt").read_text(encoding="utf-8")
    spelt = {name: "np.inf" if value == math.inf else repr(value) for name, value in values.items()}
    return Template(source).substitute(spelt).encode()
