"""The lab within a page of your own. Start it with: streamlit run examples/own_page.py"""

import plotly.data
import streamlit as st

from knn_app.hosts.streamlit import hosting, lab


def page() -> None:
    st.set_page_config("Iris flowers", layout="wide")
    st.title("Which iris is this?")
    part = st.radio("Measure the", ["Petals", "Sepals"], horizontal=True).lower().rstrip("s")

    now = lab(plotly.data.iris(), x=f"{part}_length", y=f"{part}_width", label="species", k=5)

    st.write(f"The lab now has {len(now.points)} points, k = {now.k} and p = {now.p:g}.")
    st.dataframe(now.points.groupby("species").mean())


app = st.App(page, **hosting())
