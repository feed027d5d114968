"""The canvas, on which every page is drawn.

`st.plotly_chart` reports neither a drag nor a click on empty space, and `st.slider` reports only on
release, so the plot and its live controls are one component of our own.
"""
