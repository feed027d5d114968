"""Decision regions: the class of every pixel of a grid, without classifying every pixel.

Nearby places have nearly the same neighbours, so a whole square of pixels can often be proven to
get one class. The work then follows the length of the boundaries, not the area of the picture.

    subdivide        cut squares in four until each is proven, or small enough to classify
    sketch           rough distances from the centres of squares
    nearby_classes   the few classes that can get a vote in a square
    contest          who can be a neighbour somewhere in a square, by the triangle inequality
    certify          the proof that one class wins all of it
    rules            what a proof needs to know about the model
    cells            the squares that are still open, with the points that may yet vote in them
    pixels           the grid, and what has been painted on it
"""

from knn_core.regions.pixels import Regions
from knn_core.regions.subdivide import OverBudget, decision_regions

__all__ = ["OverBudget", "Regions", "decision_regions"]
