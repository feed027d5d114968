"""The kNN Lab app. Data flows one way: edit → Scene → knn_core → figure → canvas."""
