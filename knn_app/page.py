"""The script that Streamlit runs for each visitor."""

from knn_app.views import shell

shell.show()
