"""The tree as a FoamTree data object: nested `groups` with `id`, `label` and `weight`."""

import json
from collections.abc import Iterator

from ..clustering.result import Clustering
from ..writing.files import Location, atomic_file


def write_foamtree(result: Clustering, path: Location) -> None:
    """A cluster's id is its path. Its items, with the id `i` plus the row from 0, are innermost."""
    with atomic_file(path) as file:
        file.writelines(piece.encode() for piece in _pieces(result))


def _pieces(result: Clustering) -> Iterator[str]:
    # Streamed, because a million items as dictionaries would take more memory than the run.
    tree, dataset = result.tree, result.dataset
    colours = result.groups.colours if dataset.group_names else result.colours
    quoted = json.JSONEncoder().encode
    depths = [*tree.depth.tolist(), 0]
    for node, path in enumerate(tree.paths):
        yield (
            f'{{"id":"{path}","label":{quoted(result.titles[node])},"weight":{tree.sizes[node]},'
            f'"color":"{colours[node]}","groups":['
        )
        if tree.is_leaf[node]:
            yield ",".join(
                f'{{"id":"i{item}","label":{quoted(dataset.label(item))},"weight":1}}'
                for item in tree.members(node).tolist()
            )
            yield "]}" * (depths[node] - depths[node + 1] + 1) + ",\n"[not depths[node + 1]]
