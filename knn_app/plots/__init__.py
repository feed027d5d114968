"""The app's pictures as ordinary Plotly figures, for Jupyter, Quarto and `st.plotly_chart`."""

from knn_app.plots.error_curve import plot_error_curve
from knn_app.plots.kdtree import plot_kdtree
from knn_app.plots.regions import plot_regions

__all__ = ["plot_error_curve", "plot_kdtree", "plot_regions"]
