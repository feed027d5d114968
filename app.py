"""For `streamlit run app.py`. The `knn-lab` command serves the same app."""

import streamlit as st

from knn_app.hosts.streamlit import server

app = st.App(server.PAGE, routes=server.routes(), middleware=server.middleware())
