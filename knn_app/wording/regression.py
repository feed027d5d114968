"""What to notice about a regression."""

import math

from knn_app.analysis.regression import Errors
from knn_app.text import Catalogue
from knn_app.text.numbers import rounded, told_apart
from knn_core import Average
from knn_core.selection.regression import ErrorParts

_LISTED_TERMS = 7


def prediction(
    average: Average, weighted: bool, gaps: tuple[float, float] | None, say: Catalogue
) -> str:
    """`gaps` are those of the prediction and of the line from the true function."""
    key = "regression.weighted" if weighted and len(average.rows) > 1 else "regression.mean"
    sentences = [say(key, count=len(average.rows), value=rounded(average.prediction, 2))]
    if count := len(average.equally_near):
        sentences.append(say("regression.left_out", count=count))
    if gaps:
        sentences.append(say("regression.gaps", ours=rounded(gaps[0], 2), line=rounded(gaps[1], 2)))
    return say("words.space").join(sentences)


def arithmetic(average: Average, weighted: bool) -> str:
    """The mean written out, if it is short, with enough digits to give the result."""
    targets, result = average.targets.tolist(), rounded(average.prediction, 2)
    if weighted or not 1 < len(targets) <= _LISTED_TERMS:
        return ""
    for decimals in range(2, 12):
        terms = [rounded(each, decimals) for each in targets]
        if rounded(math.fsum(float(t.replace("−", "-")) for t in terms) / len(terms), 2) == result:
            break
    return f"({' + '.join(terms).replace('+ −', '− ')}) / {len(terms)} ≈ {result}"


def on_the_curve(errors: Errors, k: int, say: Catalogue) -> str:
    curve, best = errors.curve, errors.curve.best_k
    here = float(curve.cv_error[min(k, len(curve.k)) - 1])
    lowest, cv, line = told_apart(float(curve.cv_error[best - 1]), here, errors.line, least=3)
    key = "beyond" if k > len(curve.k) else "lowest" if cv == lowest else "higher"
    values = {"k": k, "best": best, "cv": cv, "lowest": lowest}
    return say("words.space").join(
        [say(f"regression.{key}", **values), say("regression.straight", error=line)]
    )


def part_figures(parts: ErrorParts, k: int) -> dict[str, str]:
    """Each part and their total, rounded alike, so that the figures as shown add up."""
    exact = {"squared_bias": parts.squared_bias[k - 1], "variance": parts.variance[k - 1]}
    shown = {
        name: round(float(value), 3) for name, value in (exact | {"noise": parts.noise}).items()
    }
    return {
        name: f"{value:.3f}" for name, value in (shown | {"total": sum(shown.values())}).items()
    }


def of_the_parts(parts: ErrorParts, k: int, say: Catalogue) -> str:
    best = int((parts.squared_bias + parts.variance).argmin()) + 1
    return say("regression.parts", k=k, best=best, **part_figures(parts, k))
