"""Choosing k: folds, and the error of every k from one search."""

from knn_core.selection.curves import Progress, variance_and_bias
from knn_core.selection.folds import bootstrap

__all__ = ["Progress", "bootstrap", "variance_and_bias"]
