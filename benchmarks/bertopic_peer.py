"""BERTopic's AMI on given vectors, told the number of groups and with outliers reassigned."""

import sys

import numpy as np


def agreement(path: str) -> float:
    from bertopic import BERTopic
    from sklearn.metrics import adjusted_mutual_info_score
    from umap import UMAP

    given = np.load(path)
    texts, vectors, groups = given["texts"].tolist(), given["vectors"], given["groups"]
    # Its own default, with a seed. The outliers count as one of its topics.
    reducer = UMAP(n_neighbors=15, n_components=5, min_dist=0, metric="cosine", random_state=0)
    model = BERTopic(language=None, nr_topics=len(set(groups)) + 1, umap_model=reducer)
    topics = model.fit_transform(texts, vectors)[0]
    if -1 in topics:
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
    return float(adjusted_mutual_info_score(groups, topics))


if __name__ == "__main__":
    print(*map(agreement, sys.argv[1:]))
