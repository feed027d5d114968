"""Distances, neighbours and tallies for many queries at once.

A Python loop takes about as long for one number as NumPy takes for a hundred. So these files do the
steps of `textbook/` on whole tables, and skip the points that are sure to be too far away. What
they skip never changes an answer: every search gives the same rows, and the same distances.

    powers         the Lp distance without overflow, and with equal distances kept equal
    top_k          the k smallest of each line of a table
    scan           measure every point
    sieve          rule most points out first, by one of the `estimates` in short numbers
    flat_tree      the kd-tree in one array
    tree_search    many queries go down the tree together
    query_groups   queries that lie close together share their way down
    strategy       the choice among those searches
    trace          the textbook's own search, recorded step by step
    tallies        counting many votes
    padding        lists of different lengths as rectangles
"""
