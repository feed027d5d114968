"""The script that Streamlit runs for each visitor."""

from knn_app.hosts.streamlit import shell

shell.show()
