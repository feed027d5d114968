"""k-nearest neighbours in NumPy, after chapter 3 of Li Hang's *Statistical Learning Methods*.

Read in this order:

    distance      what "near" means (section 3.2.2)
    scan          find the k nearest by measuring every point
    vote          let them choose a class (section 3.2.4)
    classifier    the three together (algorithm 3.1)
    kdtree        find the same neighbours without measuring every point (section 3.3)
    kdtrace       that search, one step at a time (algorithm 3.3)
    selection     choosing k by cross-validation (section 3.2.3)
    experiments   when the tree helps, and when it does not
    populations   data whose true class densities are known

Those are the plain algorithms; `arrays` names their types. These reach the same answers faster:

    ranking, sieve                     the scan
    kdsearch, flocks                   the tree's search
    strategy                           the choice between the two
    regions, certify, cells, pixels    `predict` for every pixel of a grid
"""

from knn_core.classifier import Explanation, KNNClassifier
from knn_core.data.populations import Population, make_population
from knn_core.data.shapes import SHAPES
from knn_core.distance import minkowski, unit_ball
from knn_core.kdtrace import Step
from knn_core.kdtree import KDTree, Node
from knn_core.pixels import Regions
from knn_core.regions import OverBudget, decision_regions
from knn_core.selection.curves import ErrorCurve, error_by_k, error_curve
from knn_core.selection.folds import hold_out, stratified_folds

__all__ = [
    "SHAPES",
    "ErrorCurve",
    "Explanation",
    "KDTree",
    "KNNClassifier",
    "Node",
    "OverBudget",
    "Population",
    "Regions",
    "Step",
    "decision_regions",
    "error_by_k",
    "error_curve",
    "hold_out",
    "make_population",
    "minkowski",
    "stratified_folds",
    "unit_ball",
]
