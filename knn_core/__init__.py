"""k-nearest neighbours in NumPy, after chapter 3 of Li Hang's *Statistical Learning Methods*.

Read in this order:

    distance      what "near" means (section 3.2.2)
    scan          find the k nearest by measuring every point
    vote          let them choose a class (section 3.2.4)
    classifier    the three together (algorithm 3.1)
    kdtree        find the same neighbours without measuring every point (section 3.3)
    regions       the class of every pixel, without classifying every pixel
    populations   data whose true class densities are known
"""

from knn_core.classifier import Explanation, KNNClassifier
from knn_core.distance import minkowski, unit_ball
from knn_core.kdtree import KDTree
from knn_core.populations import Population, make_population
from knn_core.regions import OverBudget, Regions, decision_regions
from knn_core.shapes import SHAPES

__all__ = [
    "SHAPES",
    "Explanation",
    "KDTree",
    "KNNClassifier",
    "OverBudget",
    "Population",
    "Regions",
    "decision_regions",
    "make_population",
    "minkowski",
    "unit_ball",
]
