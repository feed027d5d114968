"""Chapter 3 of Li Hang's *Statistical Learning Methods*, in plain Python and with no NumPy.

    neighbors    distance, linear scan and vote: the classifier (sections 3.1 and 3.2)
    validation   choosing k by cross-validation (section 3.2.3)
    kdtree       building and searching a kd-tree (section 3.3)

This is written to be read. The rest of `knn_core` is much faster, and is tested against it.
"""

from knn_core.textbook.kdtree import Ball, Node, build, in_order, nearest, search
from knn_core.textbook.neighbors import Found, classify, distance, regress, scan, vote, weigh
from knn_core.textbook.validation import best_k, cross_validate, error_rate

__all__ = [
    "Ball",
    "Found",
    "Node",
    "best_k",
    "build",
    "classify",
    "cross_validate",
    "distance",
    "error_rate",
    "in_order",
    "nearest",
    "regress",
    "scan",
    "search",
    "vote",
    "weigh",
]
