"""What to notice in the playground."""

from knn_app.analysis.playground import Results, hatched_share, lopsided, main_point
from knn_app.scene.scene import Scene
from knn_app.text import Catalogue
from knn_app.text.numbers import percent, rate
from knn_app.wording.vote import class_titles


def caption(scene: Scene, results: Results, axes: list[str], say: Catalogue) -> str:
    """What to notice in the picture as a whole."""
    k, n, point = scene.settings.k, len(scene.points), main_point(scene, results)
    sentences = [say("caption.too_few", k=k, count=n)] if k > n > 0 else []
    values: dict[str, object] = {"k": min(k, n), "n": n}
    if results.votes:
        values["name"] = class_titles(scene, say)[results.votes[0].winner]
    if results.mistakes is not None:
        values |= {"count": len(results.mistakes), "share": rate(len(results.mistakes) / n)}
    sentences.append(say(f"caption.{point}", **values))
    tied = hatched_share(results)
    if tied == 1 and point != "everyone_tied":
        sentences.append(say("caption.all_tied"))
    if uneven := lopsided(scene):
        wide, narrow, times = axes[uneven.wide], axes[1 - uneven.wide], f"{uneven.times:,.0f}"
        sentences.append(say("caption.lopsided", wide=wide, narrow=narrow, times=times))
    elif 0 < tied < 1:
        sentences.append(say("caption.tied", share=percent(tied)))
    if scene.settings.mistakes and results.votes and results.mistakes is None:
        sentences.append(say("caption.unringed"))
    if results.map and results.map.coarse:
        sentences.append(say("caption.coarse"))
    return say("words.space").join(sentences)
