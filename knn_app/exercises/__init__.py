"""Questions that can be worked by hand. docs/practice.md describes them.

dice, question                  seeded choices; a question, and what a topic must provide
voting, estimating, trees       the topics: drawing a question, its answer, usual slips and steps
topics                          the table of them, and a question from a seed or from a scene
answers                         reading what a student typed, and judging it
pictures                        a question's points and tree in black and white
homework, codes                 a set of questions for each student, and the code that is handed in
entries, marking                finding those codes in files, and the table of marks

A released seed must give the same question for good. tests/samples/questions.json holds some.
"""
