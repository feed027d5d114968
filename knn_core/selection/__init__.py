"""Choosing k by cross-validation, without fitting again for each k and each fold.

The k nearest neighbours are the first k of any longer list, so one search serves every k.

    folds          dividing the points, with every class in proportion
    held_out       each point's neighbours in the other folds
    curves         training and cross-validation error for every k
    running_vote   the winners at every k, from running totals
    regression     the same curves for squared error, and its bias and variance
    confusion      which classes are mistaken for which; precision and recall
"""

from knn_core.selection.curves import variance_and_bias
from knn_core.selection.folds import bootstrap
from knn_core.selection.held_out import Progress
from knn_core.selection.running_vote import elect_at_every_k

__all__ = ["Progress", "bootstrap", "elect_at_every_k", "variance_and_bias"]
