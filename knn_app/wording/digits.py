"""What to notice about a digit and its neighbours."""

from knn_app.analysis.digits import Reading, digits
from knn_app.text import Catalogue
from knn_app.text.numbers import percent, rate


def caption(reading: Reading, say: Catalogue) -> str:
    vote, settings = reading.vote, reading.scene.settings
    k, votes = len(vote.rows), int((vote.labels == vote.winner).sum())
    outcome = "weighted" if settings.weights == "distance" and k > 1 else "counted"
    share = percent(vote.tally[vote.winner] / sum(vote.tally.values()))
    sentences = []
    if reading.mistakes and reading.row is not None:
        wrong, n = len(reading.mistakes.rows), len(digits().points)
        values = {"k": reading.mistakes.k, "count": wrong, "n": n, "share": rate(wrong / n)}
        sentences.append(say("digits.wrong", truth=digits().points.y[reading.row], **values))
    sentences.append(say(f"digits.{outcome}", count=k, votes=votes, digit=vote.winner, share=share))
    if vote.tied:
        tied = say.list([str(each) for each in vote.tied])
        sentences.append(say("digits.tied", digits=tied, rule=say(f"curve.ties_{settings.ties}")))
    if reading.unshifted:
        key = "digits.same" if reading.unshifted.winner == vote.winner else "digits.changed"
        sentences.append(say(key, replaced=reading.replaced, k=k, before=reading.unshifted.winner))
    return say("words.space").join(sentences)
