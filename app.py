"""For `streamlit run app.py`. The `knn-lab` command serves the same app."""

import streamlit as st

from knn_app.hosts.streamlit import hosting, whole_page

app = st.App(whole_page, **hosting())
