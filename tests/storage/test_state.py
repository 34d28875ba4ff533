import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from blanket_desktop.outputs.state import dataset_state, restore_dataset

from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.locations import resource


def through_plain_data(dataset):
    meta, arrays = dataset_state(dataset)
    return restore_dataset(json.loads(json.dumps(meta)), arrays)


@pytest.mark.parametrize(
    "copy", [through_plain_data, lambda each: pickle.loads(pickle.dumps(each))]
)
@pytest.mark.parametrize(
    "name",
    [
        "zeros_only_in_cell_format.xlsx",
        "semicolon_decimal_comma.csv",
        "projector_vectors.tsv",
        "glove.txt",
        "arff/sparse.arff",
    ],
)
def test_a_dataset_comes_back_equal(awkward, cells, copy, name):
    before = load_dataset(awkward / name)
    after = copy(before)
    for field, value in vars(before).items():
        if isinstance(value, np.ndarray):
            np.testing.assert_array_equal(getattr(after, field), value, strict=True)
        elif field == "table" and value is not None:
            assert cells(after.table) == cells(value)
            assert after.table.locate(1, value.columns[0]) == value.locate(1, value.columns[0])
        else:
            assert getattr(after, field) == value


def test_arrays_that_do_not_fit_are_rejected():
    meta, arrays = dataset_state(load_dataset(resource("samples", "pima_diabetes.arff")))
    for name in arrays:
        with pytest.raises(ValueError, match=r"shape|row"):
            restore_dataset(meta, arrays | {name: arrays[name][:-1]})


def test_small_files_need_no_pandas(tmp_path, awkward):
    np.save(tmp_path / "a.npy", np.eye(3))
    script = (
        "import sys; from blanket_desktop.inputs.load import load_dataset;"
        "[load_dataset(path) for path in sys.argv[1:]]; sys.exit('pandas' in sys.modules)"
    )
    paths = [
        tmp_path / "a.npy",
        awkward / "comma_in_name.csv",
        awkward / "codes_in_text_cells.xlsx",
    ]
    subprocess.run([sys.executable, "-c", script, *paths], check=True)
