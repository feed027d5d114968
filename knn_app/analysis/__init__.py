"""Asking knn_core about a scene, and not asking again while the question stays the same."""
