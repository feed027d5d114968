"""Guided lessons. docs/teaching.md describes their files.

facts     the numbers that a lesson can quote or test, each worked out by knn_core
prose     text with formulas and facts in it
lesson    a lesson and its steps
reading   files to lessons, with each mistake named
place     where a visitor is in a lesson
"""
