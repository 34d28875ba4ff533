"""Title match: the share of items whose nearest top-level title is their own cluster's.

The judge is mpnet, which plays no part in making the clusters or their titles. Besides ICD-9, it
scores the data folder's clinc150.csv and icd9cm_procedures.csv.
"""

from pathlib import Path

import numpy as np

from blanket_desktop import cluster
from blanket_desktop.arrays import Ints, Matrix
from blanket_desktop.clustering.result import Clustering
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.models.registry import MODELS
from blanket_desktop.text.sentences import SentenceModel

from .data import ICD9, cached_file

_JUDGE = SentenceModel(MODELS["thorough"])
_SAMPLE = 2_000
_REQUIRED = 0.68


def report(data: Path | None) -> None:
    print(f"\nTitle match with the defaults, on {_SAMPLE:,} items of each set")
    others = [data / name for name in ("clinc150.csv", "icd9cm_procedures.csv")] if data else []
    matches = []
    for path in (ICD9, *others):
        result = cluster(path)
        matches.append(title_match(result))
        print(f"  {path.name:<28}{matches[-1]:.3f}, named in {result.seconds['name']:.1f} s")
    print(f"  {'Mean':<28}{np.mean(matches):.3f} (aim {_REQUIRED})")


def title_match(result: Clustering) -> float:
    items, vectors = _judged_items(result)
    top = result.tree.children(ROOT)
    titles = _JUDGE.embed([result.titles[node] for node in top])
    return float(np.mean(top[(vectors @ titles.T).argmax(axis=1)] == result.tree.labels(1)[items]))


def _judged_items(result: Clustering) -> tuple[Ints, Matrix]:
    dataset = result.dataset
    items = np.random.default_rng(0).permutation(len(dataset))[:_SAMPLE]
    path = cached_file(
        f"judged-{Path(dataset.source).stem}.npy",
        lambda path: np.save(path, _JUDGE.embed(dataset.texts[items].tolist())),
    )
    return items, np.load(path)
