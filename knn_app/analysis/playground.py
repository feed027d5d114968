"""What the playground shows of a scene."""

from dataclasses import dataclass

from knn_app.analysis.maps import SHADES, Mapper, RegionMap
from knn_app.analysis.memo import Memo
from knn_app.analysis.models import fit, mistakes
from knn_app.analysis.stepping import Partition, partition
from knn_app.scene.scene import Scene
from knn_app.scene.viewport import Viewport
from knn_core import Explanation
from knn_core.arrays import Floats, Ints
from knn_core.selection import Progress

_QUICK_COUNT = 500_000  # mistakes are counted unasked while points × (k + 50) is at most this


@dataclass(frozen=True)
class Results:
    """What knn_core says about a scene. With no points there is nothing to say."""

    votes: tuple[Explanation, ...] = ()  # one for each query
    spread: Floats | float = 1  # the length along each axis that counts as a distance of 1
    mistakes: Ints | None = None  # rows of the training points that the model gets wrong
    map: RegionMap | None = None
    tree: Partition | None = None


def study(
    scene: Scene, viewport: Viewport | None, live: bool, memo: Memo, progress: Progress
) -> Results:
    points, settings = scene.points, scene.settings
    if not len(points):
        return Results()
    k = min(settings.k, len(points))
    model = memo(fit, points, k, settings.rules)
    check = settings.mistakes or len(points) * (k + 50) <= _QUICK_COUNT
    shades = SHADES if settings.shading else 0
    mapper = memo(Mapper)
    return Results(
        votes=tuple(model.explain(query) for query in scene.queries),
        spread=model.scaling_.spread,
        mistakes=memo(mistakes, model, points, progress=progress) if check else None,
        map=mapper.map(model, viewport, shades, live) if viewport and settings.regions else None,
        tree=memo(partition, points, settings.standardize, settings.depth)
        if settings.tree
        else None,
    )
