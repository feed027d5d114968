"""The peer for browser.py: kNN as it is usually shown in Streamlit, with default settings."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.neighbors import KNeighborsClassifier

from knn_core import make_population

n = int(st.query_params["n"])
X, y = make_population(
    st.query_params.get("data", "moons"), seed=int(st.query_params["seed"])
).sample(n)
k = st.slider("k", 1, min(n, 200), 5)
xs, ys = np.linspace(X.min(axis=0) - 0.3, X.max(axis=0) + 0.3, 300).T
mesh = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
labels = KNeighborsClassifier(k).fit(X, y).predict(mesh).reshape(300, 300)
figure = go.Figure(
    [
        go.Heatmap(x=xs, y=ys, z=labels, opacity=0.4, showscale=False),
        go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y),
    ],
    layout={"title": f"k is {k}.", "height": 600},
)
st.plotly_chart(figure)
