"""The lab in a Streamlit page, with a websocket of its own for edits and frames."""

from knn_app.hosts.streamlit.embedding import LabState, lab
from knn_app.hosts.streamlit.page import whole_page
from knn_app.hosts.streamlit.server import hosting

__all__ = ["LabState", "hosting", "lab", "whole_page"]
