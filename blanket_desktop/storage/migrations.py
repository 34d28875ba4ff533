"""What release 1 saved (version 1), rewritten as today's plain data. Nothing else knows of it.

A column that was used gets its variable from the stored levels and scales, never from a guess:
today's guesser would merge "M" with "male", or blank a 999, and the results would no longer fit.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from ..arrays import Array
from ..clustering.records import Action, Edit
from ..data.guess import Guess
from ..data.guidance import ColumnChoice, Guidance
from ..data.roles import BY_CHOICE, Roles
from ..data.table import Table
from ..data.variable import TICK_LEVELS, Variable
from ..diabetes.analysis import METHODS, Validation
from ..diabetes.cohort.build import patient_ids
from ..diabetes.cohort.patients import patient_groups
from ..diabetes.cohort.pooling import FEWEST_PATIENTS, patients_per_level, shared_range, withheld
from ..diabetes.cohort.predictors import measured, terms_of
from ..diabetes.folds import Predictions
from ..numerics.rows import distinct_rows
from ..readers.tables.grid import Grid
from ..spelling.answers import answer_key
from .table import table_state
from .values import plain, validated

Data = dict[str, Any]
Arrays = Mapping[str, Array]

_KINDS = {None: None, "numbers": "number", "categories": "category", "texts": "text"}
_FEWEST_SMOOTHED = 30


def upgraded_archive(manifest: Data, read: Callable[[str], Array]) -> Data:
    upgrades = {"clustering": _project, "recovery": _edited_tree, "diabetes": _analysis}
    arrays = {name.rpartition(".")[0]: read(name) for name in manifest["arrays"]}
    return upgrades[manifest["kind"]](manifest["meta"], arrays)


def upgraded_model(model: Data) -> Data:
    predictors = [
        each | {"kind": "category" if each["levels"] else "number"} for each in model["predictors"]
    ]
    return model | {"predictors": predictors}


def _project(meta: Data, arrays: Arrays) -> Data:
    dataset, blanks = _dataset(meta["dataset"], _under("dataset", arrays))
    edited, facts, own = _edited_tree(meta, arrays), meta["embedding"], _under("embedding", arrays)
    vectors = own["vectors"] if dataset["kind"] == "texts" else dataset["vectors"]
    embedding = facts | {
        "vectors": vectors,
        "set_aside": dict(zip(own["set_aside"].tolist(), own["reasons"], strict=True)),
        "embedder": facts["embedder"] and (facts["embedder"], _under("embedder", own)),
        "notices": _notices(facts["notices"], private=False),
    }
    # The run did not say what it did. Smoothing went by the number of distinct items.
    smoothing, is_placed = meta["settings"]["smoothing"], arrays["tree/leaf_of"] >= 0
    is_wanted = bool(facts["embedder"]) if smoothing == "auto" else smoothing == "on"
    is_smoothed = is_wanted and len(set(distinct_rows(vectors)[1][is_placed])) >= _FEWEST_SMOOTHED
    others = meta["notices"][len(dataset["notices"]) + len(facts["notices"]) :]
    return {
        "dataset": dataset | {"groups": edited.pop("groups")},
        "embedding": embedding,
        "record": {"smoothed": is_smoothed, "filled_blanks": blanks},
        "approximations": _notices(others, private=False),
        "scores": _scores(meta["scores"], _under("scores", arrays)) if "scores" in meta else None,
        "positions": arrays.get("positions"),
        **edited,
    }


def _edited_tree(meta: Data, arrays: Arrays) -> Data:
    tree = _under("tree", arrays)
    titles = zip(tree["titles"], tree["typed"], strict=True)
    return {
        **{name: meta[name] for name in ("settings", "seconds", "count_choice")},
        "tree": {name: tree[name] for name in ("parent", "leaf_of", "unclustered")},
        "names": [
            {"origin": "typed" if own else "stored", "parts": [text]} for text, own in titles
        ],
        "edits": list(map(_edit, meta["edits"])),
        "reviewed": tree["reviewed"].tolist(),
        "groups": tree["groups"],
    }


def _edit(label: str) -> Any:
    """Only an edit's label was kept."""
    count = int(re.sub(r"\D", "", label) or 1)
    edits = [Edit(action, count) for action in get_args(Action)]
    return plain({edit.label: edit for edit in edits}[label])


def _scores(facts: Data, arrays: Arrays) -> Data:
    agreement = None
    if "agreement" in arrays:
        ami, ari, purity = arrays["agreement"].tolist()
        agreement = {"ami": ami, "ari": ari, "purity": purity, "counts": arrays["counts"]}
    return {
        **facts,
        **{name: arrays[name].tolist() for name in ("levels", "cluster_counts")},
        **{name: arrays[name] for name in ("items", "nodes")},
        "agreement": agreement,
    }


def _dataset(meta: Data, arrays: Arrays) -> tuple[Data, int]:
    """With the number of blank cells that were filled."""
    stated, scales = meta["roles"] or {}, list(map(_scale, meta["scales"]))
    key, text, group = map(stated.get, ("key", "text", "group"))
    used = [each["variable"] for each in scales]
    table, blanks = None, 0
    if meta["table"] is not None:
        groups = Variable(group or "", "category", levels=tuple(meta["group_names"]))
        named = [groups, Variable(text or "", "text"), Variable(key or "", "key")]
        table = _table(meta["table"], _under("table", arrays), [*named, *used])
        asked = (each for each in used if each.kind != "ticks")
        blanks = sum(int(np.isnan(table.values(each)).sum()) for each in asked)
        scales = [each | {"variable": table[each["variable"].name]} for each in scales]
    dataset = {
        **{name: meta[name] for name in ("source", "kind", "group_names", "matches", "has_keys")},
        "vectors": arrays.get("vectors"),
        "table": table and table_state(table),
        "notices": _notices(meta["notices"], private=True),
        "roles": {
            "key": key,
            "text": text,
            "group": group,
            "inputs": stated.get("measurements", []),
        },
        "scales": plain(scales),
    }
    for name in ("keys", "texts"):
        column = meta[f"{name}_column"]
        dataset[name] = table.texts(column) if table and column else arrays[name]
    return dataset, blanks


def _scale(scale: Data) -> Data:
    name, levels = scale["column"], tuple(scale["levels"])
    if len(levels) == 1:
        # A tick box was any column with one value, even "no".
        mark = answer_key(levels[0]), TICK_LEVELS[1]
        variable = Variable(name, "ticks", levels=TICK_LEVELS, recodes=(mark,))
    else:
        variable = Variable(name, "category" if levels else "number", levels=levels)
    centres = scale["shares"] if levels else [scale["centre"]]
    return {"variable": variable, "centres": centres, "spread": scale["spread"]}


def _table(meta: Data, arrays: Arrays, used: list[Variable]) -> Table:
    columns = enumerate(zip(meta["columns"], meta["declared"], strict=True))
    content = {
        name: {
            "typed": arrays.get(f"texts{place}"),
            "stored": arrays.get(f"numbers{place}"),
            "declared": {"kind": _KINDS[declared]},
        }
        for place, (name, declared) in columns
    }
    state = {name: meta[name] for name in ("source", "layout", "letters")}
    state |= {"content": content, "lines": arrays["lines"]}
    grid = validated(Grid, state | {"notices": _notices(meta["notices"], private=True)})
    known = {each.name: each for each in used if each.name}
    # So that correcting one column later does not change what kind the others are.
    kinds = {name: ColumnChoice(each.kind) for name, each in known.items()}
    table, variables = Table(grid, guidance=Guidance(kinds)), {}
    for column in grid.columns:
        for each in [known[column]] if column in known else Guess(table, column).variables:
            if column in known and each.kind == "number" and not each.unit:
                each = replace(each, unit=next(iter(table.numbers_in(each).units), ""))
            variables[each.name] = each
    return replace(table, variables=variables)


def _analysis(meta: Data, arrays: Arrays) -> Data:
    model, stated = upgraded_model(meta["model"]), meta["roles"]
    del model["format"], model["version"]
    predictors = [validated(Variable, each) for each in model["predictors"]]
    inputs = tuple(each.name for each in predictors)
    key = next((name for name, use in stated["uses"].items() if use == "patient_id"), None)
    outcome = Variable(stated["outcome"], "category", levels=tuple(model["outcome"]["values"]))
    left_out = {
        name: stated["reasons"].get(name, BY_CHOICE if use == "left_out" else "constant")
        for name, use in stated["uses"].items()
        if name not in (key, outcome.name, *inputs)
    }
    roles = Roles(key, None, None, outcome.name, outcome.levels[1], inputs, left_out)
    used = [Variable(key or "", "key"), outcome, *predictors]
    table = _table(meta["table"], _under("table", arrays), used)
    if meta["is_pima"] and not meta["settings"]["population"]:
        table = replace(table, population=model["population"])
    ids = patient_ids(table, roles, arrays["rows"])
    model = _without_single_patients(model, predictors, ids, arrays)
    own_notices = meta["notices"][len(table.grid.notices) :]
    predictions = {
        method: Predictions(arrays["labels"], **_under(method, arrays)) for method in METHODS
    }
    return {
        **{name: meta[name] for name in ("settings", "control", "comparison")},
        "cohort": {
            **{name: arrays[name] for name in ("rows", "values", "labels", "groups")},
            **{name: model[name] for name in ("outcome", "predictors")},
            "table": table_state(table),
            "roles": plain(roles),
            "notices": [*plain(table.grid.notices), *_notices(own_notices, private=False)],
        },
        "filtering": {
            "hardness": _under("hardness", arrays),
            **{name: arrays[name] for name in ("fates", "clusters")},
        },
        "validation": plain(Validation.of(predictions, arrays["groups"])),
        "model": model,
        "learner_hardness": arrays.get("learner_hardness"),
    }


def _without_single_patients(
    model: Data, predictors: list[Variable], ids: Array | None, arrays: Arrays
) -> Data:
    """A model named rare levels, and held each column's extremes. Its equation stays."""
    values = arrays["values"]
    groups = patient_groups(values, arrays["labels"], ids)
    unnamed = [
        withheld(each, patients_per_level(each, codes, groups)) if each.levels else each
        for each, codes in zip(predictors, values.T, strict=True)
    ]
    # A narrower range would change the risks that a curved term gives near its ends.
    rank = 1 if any(model["equation"]["quadratic"]) else FEWEST_PATIENTS
    terms = terms_of(predictors, measured(predictors, values))
    low, high = np.array([shared_range(column, rank) for column in terms.T]).T
    equation = model["equation"] | {"low": low, "high": high}
    return model | {"predictors": plain(unnamed), "equation": equation}


def _notices(texts: list[str], *, private: bool) -> list[Data]:
    """Those from reading the data may quote its cells."""
    return [{"text": text, "private": private} for text in texts]


def _under(folder: str, arrays: Arrays) -> dict[str, Array]:
    return {
        name.removeprefix(f"{folder}/"): array
        for name, array in arrays.items()
        if name.startswith(f"{folder}/")
    }
