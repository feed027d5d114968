"""What to notice in the playground."""

from knn_app.analysis.playground import Results
from knn_app.scene.scene import Scene
from knn_app.text import Catalogue
from knn_app.text.numbers import percent
from knn_app.wording.vote import class_titles

_LOPSIDED = 5  # one feature varies this many times as much as the other


def caption(scene: Scene, results: Results, axes: list[str], say: Catalogue) -> str:
    """What to notice in the picture as a whole."""
    k, n = scene.settings.k, len(scene.points)
    sentences = [say("caption.too_few", k=k, count=n)] if k > n > 0 else []
    sentences.append(_main_point(scene, results, say))
    narrow, wide = sorted(zip(scene.dataset.stretch, axes, strict=True))
    if not scene.settings.standardize and wide[0] >= _LOPSIDED * narrow[0]:
        times = f"{float(f'{wide[0] / narrow[0]:.2g}'):,.0f}"
        sentences.append(say("caption.lopsided", wide=wide[1], narrow=narrow[1], times=times))
    elif results.map and 0.001 <= results.map.tied_share < 1:
        sentences.append(say("caption.tied", share=percent(results.map.tied_share)))
    if results.map and results.map.coarse:
        sentences.append(say("caption.coarse"))
    return say("words.space").join(sentences)


def _main_point(scene: Scene, results: Results, say: Catalogue) -> str:
    X, y, n = scene.points.X, scene.points.y, len(scene.points)
    k, weighted = min(scene.settings.k, n), scene.settings.weights == "distance"
    if n < 2:
        return say("caption.one_point" if n else "caption.empty")
    vote = results.votes[0]
    winner = class_titles(scene, say)[vote.winner]
    if (y == y[0]).all():
        return say("caption.one_class", name=winner)
    if (X[0] == X).all():
        return say("caption.identical", n=n)
    if k == n and not weighted:
        return say("caption.everyone_tied" if vote.tied else "caption.everyone", name=winner)
    if results.mistakes is None:
        return say("caption.uncounted", k=k, n=n)
    if wrong := len(results.mistakes):
        twins = k == 1 or weighted  # then only a point in the same place can outvote another
        key = "caption.twins" if twins else "caption.mistakes"
        return say(key, k=k, n=n, count=wrong, share=percent(wrong / n))
    key = "memorised" if k == 1 else "weighted" if weighted else "perfect"
    return say(f"caption.{key}", k=k, n=n)
