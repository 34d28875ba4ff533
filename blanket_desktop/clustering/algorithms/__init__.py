"""The algorithms, each a module with a `Splitter`. Listing one here is all that adds it."""

ALGORITHMS = {
    "kmeans": "K-Means",
    "mixture": "Gaussian mixture",
    "agglomerative": "Agglomerative",
    "birch": "Birch",
    "dbscan": "DBSCAN",
    "meanshift": "Mean shift",
}
