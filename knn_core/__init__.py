"""k-nearest neighbours in NumPy, after chapter 3 of Li Hang's *Statistical Learning Methods*.

Start with `textbook/`: the whole chapter in plain Python. Then the same ideas, for many points:

    distance      what "near" means (section 3.2.2)
    vote          how the neighbours choose a class (section 3.2.4)
    classifier    the two together (algorithm 3.1)
    regressor     the same neighbours, with a mean in place of the vote
    scaling       measuring features in standard deviations
    projection    drawing many features on two axes
    kdtree        finding the same neighbours without measuring every point (section 3.3)
    experiments   when the tree helps, and when it does not

`arrays` names their types, `checks` reads their input, `neighbors` holds what the two models share,
and `estimator` answers scikit-learn.
The speed and the numerical care are one call below. Each folder's `__init__.py` tells its idea.

    search/       distances, neighbours and tallies for many queries at once
    regions/      `predict` for every pixel of a grid
    selection/    choosing k by cross-validation (section 3.2.3)
    data/         generated data whose true class densities are known
"""

from knn_core.classifier import Explanation, KNNClassifier
from knn_core.data.populations import Population, make_population
from knn_core.data.shapes import SHAPES
from knn_core.distance import minkowski, unit_ball
from knn_core.kdtree import KDTree
from knn_core.regions import OverBudget, Regions, decision_regions
from knn_core.regressor import Average, KNNRegressor
from knn_core.search.flat_tree import Node
from knn_core.search.trace import Step
from knn_core.selection.curves import Curve, ErrorCurve, error_by_k, error_curve
from knn_core.selection.folds import hold_out, stratified_folds
from knn_core.selection.regression import regression_curve

__all__ = [
    "SHAPES",
    "Average",
    "Curve",
    "ErrorCurve",
    "Explanation",
    "KDTree",
    "KNNClassifier",
    "KNNRegressor",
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
    "regression_curve",
    "stratified_folds",
    "unit_ball",
]
