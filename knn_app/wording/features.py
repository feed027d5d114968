"""What to notice when there are more than two features."""

from knn_app.analysis.curse import Distances
from knn_app.analysis.features import Comparison
from knn_app.analysis.projection import Nearby
from knn_app.scene.scene import Scene
from knn_app.text import Catalogue
from knn_app.text.numbers import percent, rate
from knn_app.wording.vote import column_title

_DOMINANT = 0.5


def comparison(found: Comparison, scene: Scene, say: Catalogue) -> str:
    x, y = (column_title(name, scene, say) for name in scene.dataset.axes)
    pair = say(
        "features.named_pair" if scene.dataset.components else "features.this_pair", x=x, y=y
    )
    sides = [say("features.with", error=rate(found.pair), features=pair)]
    if found.ticked is not None:
        ticked = say("features.ticked", count=len(scene.dataset.features))
        sides.append(say("features.with", error=rate(found.ticked), features=ticked))
    if found.every is not None:
        every = say("features.every", count=found.features)
        sides.append(say("features.with", error=rate(found.every), features=every))
    where = "features.sampled" if found.rows else "features.unedited" if scene.edited else None
    rows = say(where, rows=found.rows) if where else ""
    return say("features.compared", k=found.k, rows=rows, errors=say.list(sides))


def in_the_projection(scene: Scene, found: Nearby, say: Catalogue) -> str:
    features, k, components = scene.dataset.features, len(found.rows), scene.dataset.components
    kept = percent(float(components.shares.sum())) if components else ""
    far = "features.far_alone" if k == 1 else "features.far"
    near = "features.near_alone" if k == 1 else "features.near"
    sentences = [
        say("features.shadow" if components else "features.hidden", count=len(features), kept=kept),
        say(far if found.looking_far else near, count=found.looking_far, k=k),
    ]
    shares = found.mean_shares
    if not scene.settings.standardize and shares.max() > _DOMINANT:
        name = column_title(features[shares.argmax()], scene, say)
        sentences.append(say("features.dominant", name=name, share=percent(shares.max())))
    return say("words.space").join(sentences)


def with_noise(
    extra: int,
    k: int,
    errors: tuple[float, float],
    spreads: tuple[Distances, Distances],
    say: Catalogue,
) -> str:
    """Each pair is without noise, and then with it."""
    key = "curse.some" if extra else "curse.none"
    sentences = [say(key, count=extra, k=k, before=rate(errors[0]), now=rate(errors[1]))]
    before, now = (each.nearest_over_farthest for each in spreads)
    if before is not None and now is not None:
        key = "curse.ratios" if extra else "curse.ratio"
        sentences.append(say(key, before=percent(before), now=percent(now)))
    return say("words.space").join(sentences)
