"""Distances, neighbours and tallies for many queries at once.

A Python loop takes about as long for one number as NumPy takes for a hundred. So these files do the
steps of `textbook/` on whole tables, and skip the points that are sure to be too far away. What
they skip never changes an answer: every search gives the same rows, in the same order.

    powers         the Lp distance without overflow, and with equal distances kept equal
    top_k          the k smallest of each line of a table
    ranking        the order of some points, found without taking roots
    scan           measure every point
    sieve          rule most points out first, by one of the `estimates` in short numbers
    flat_tree      the kd-tree in one array
    tree_search    many queries go down the tree together
    query_groups   queries that lie close together share their way down
    strategy       the choice among those searches
    measuring      the distances to the points that a search has found
    trace          the textbook's own search, recorded step by step
    tallies        counting many votes
    padding        lists of different lengths as rectangles
"""
