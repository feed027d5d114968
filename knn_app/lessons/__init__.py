"""Guided lessons. docs/teaching.md describes their files.

facts             the numbers that a lesson can quote or test, each worked out by knn_core
more_facts        those about many features, digits and regression
questions         how it asks for one, and conditions on the answers
prose             text with formulas, facts and terms of the glossary in it
staged            a scene that answers those questions
marks, controls   what a step points out in its picture, and what it shows around it
lesson            a lesson and its steps
reading, fields   files to lessons, with each mistake named
quoting           formulas that TOML would damage
truth             whether a lesson's words hold
place             where a visitor is in a lesson
"""
