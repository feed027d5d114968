"""Generated data, and the statistics of a table's columns.

Each population has a known density, so the best possible error is known too, and a model can be
compared with it.

    shapes        where each class lies before noise is added
    populations   samples, densities and the Bayes error of a shape with noise
    functions     a known curve plus noise, for regression
    randomness    random numbers that are the same in every release
    moments       means and standard deviations at any scale
"""
