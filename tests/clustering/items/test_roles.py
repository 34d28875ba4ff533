import numpy as np
import pytest

from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.data.opening import open_table
from blanket_desktop.errors import BlanketError
from blanket_desktop.locations import resource

COUNT = 40
RANDOM = np.random.default_rng(0)
ROW = list(range(1, COUNT + 1))
SENTENCES = [f"pain in joint {n} after a fall" for n in ROW]
OTHER_SENTENCES = [f"seen by nurse {n} at night" for n in ROW]
PEOPLE = [f"Ann Lee{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in ROW]
CODES = [f"{n:03}.{n % 3}" for n in ROW]
WARDS = ["North", "South"] * (COUNT // 2)
AGE, BMI = RANDOM.integers(20, 60, COUNT), RANDOM.normal(28, 5, COUNT).round(1)
BODY = {"age": AGE, "bmi": BMI}
BOTH = ("age", "bmi")


def roles_of(columns, **choices):
    dataset = load_dataset(open_table(columns), **choices)
    roles = dataset.roles
    return dataset.kind, roles.key, roles.text, roles.group, roles.inputs


def dimensions(prefix, count=3):
    return {f"{prefix}{n}": RANDOM.normal(size=COUNT) for n in range(count)}


@pytest.mark.parametrize(
    ("columns", "roles"),
    [
        ({"key": CODES, "value": SENTENCES}, ("key", "value", None)),
        ({"GROUP": WARDS, "Text": SENTENCES, "Key": ROW}, ("Key", "Text", "GROUP")),
        ({"anything": SENTENCES}, (None, "anything", None)),
        ({"Kod": CODES, "Nazwa": SENTENCES}, ("Kod", "Nazwa", None)),
        ({"Kod": AGE * 1.5, "Nazwa": SENTENCES}, ("Kod", "Nazwa", None)),
        ({"ICD9": CODES, "Description": SENTENCES, "n": AGE}, ("ICD9", "Description", None)),
        ({"id": ROW, "text": SENTENCES, **BODY}, ("id", "text", None)),
        ({"code": CODES, "diagnosis": SENTENCES, **BODY}, ("code", "diagnosis", None)),
        ({"name": PEOPLE, "complaint": SENTENCES}, (None, "complaint", None)),
        ({"text": SENTENCES, "label": WARDS}, (None, "text", "label")),
        ({"code": CODES, "label": SENTENCES}, ("code", "label", None)),
        ({"code": CODES, "text": WARDS}, ("code", "text", None)),
        ({"short desc": PEOPLE, "long desc": SENTENCES}, (None, "long desc", None)),
        ({"title": PEOPLE, "abstract": SENTENCES}, (None, "abstract", None)),
    ],
)
def test_tables_of_texts(columns, roles):
    assert roles_of(columns) == ("texts", *roles, ())


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("PatientID", RANDOM.integers(10**6, size=COUNT)),
        ("patient_id", AGE),
        ("Record No.", AGE),
        ("MRN", AGE),
        ("Unnamed: 0", ROW),
        ("n", ROW),
        ("Lfd", RANDOM.permutation(ROW) + 1000),
        ("Akte", RANDOM.permutation(10**6)[:COUNT] + 10**7),
        ("who", [f"P-{n}" for n in ROW]),
        ("who", CODES),
    ],
)
def test_an_id_is_never_a_measurement(name, values):
    assert roles_of({name: values, **BODY}) == ("measurements", name, None, None, BOTH)


@pytest.mark.parametrize(
    ("extra", "text", "group", "more"),
    [
        ({"Outcome": [0, 1] * 20}, None, "Outcome", ()),
        ({"group": [1, 2] * 20, "class": [0, 1] * 20}, None, "group", ()),
        ({"Treatment group": WARDS}, None, "Treatment group", ()),
        ({"diagnosis": WARDS, "hb": BMI}, None, "diagnosis", ("hb",)),
        ({"NO2": AGE, "ICD": [0, 1] * 20}, None, None, ("NO2", "ICD")),
        ({"ward": WARDS}, None, None, ("ward",)),
        ({"blood group": ["A", "B"] * 20}, None, None, ("blood group",)),
        ({"body mass index": BMI}, None, None, ("body mass index",)),
        ({"Charlson index": AGE % 5}, None, None, ("Charlson index",)),
        ({"number of visits": AGE}, None, None, ("number of visits",)),
        ({"name": PEOPLE}, "name", None, ()),
        ({"notes": SENTENCES, "hb": BMI}, "notes", None, ("hb",)),
        ({"seen": [f"2024-01-{n % 28 + 1:02}" for n in ROW]}, None, None, ()),
        ({"empty": [""] * COUNT}, None, None, ()),
        ({"id": ROW, "visit id": ROW}, None, None, ()),
    ],
)
def test_tables_of_measurements(extra, text, group, more):
    kind, _, *roles = roles_of(BODY | extra)
    assert (kind, *roles) == ("measurements", text, group, BOTH + more)


@pytest.mark.parametrize(
    ("columns", "kind"),
    [
        ({"key": CODES, **dimensions("dim_"), "group": WARDS}, "vectors"),
        ({"text": SENTENCES, **dimensions("")}, "vectors"),
        ({**dimensions("feature", 64), "count": AGE}, "vectors"),
        ({"text": SENTENCES, "embedding": [[0.5, n] for n in ROW]}, "vectors"),
        ({f"q{n}": RANDOM.integers(1, 6, COUNT) for n in range(60)}, "measurements"),
        ({"V1": AGE * 100, "V2": BMI}, "measurements"),
    ],
)
def test_numbered_columns_are_vectors_only_on_one_scale(columns, kind):
    assert load_dataset(open_table(columns)).kind == kind


def test_vectors_are_taken_as_they_are():
    columns = dimensions("v")
    dataset = load_dataset(open_table({"key": CODES, **columns}))
    np.testing.assert_allclose(dataset.vectors.T, list(columns.values()), rtol=1e-6)
    assert dataset.table.grid.columns == ("key",)


def test_codes_before_vectors_need_no_header(write):
    dataset = load_dataset(write("250.00,0.1,-0.3\n401.9,-0.2,0.4\n486,0.3,0.1\n"))
    assert (dataset.kind, dataset.keys.tolist()) == ("vectors", ["250.00", "401.9", "486"])


def test_pima_without_a_header_is_still_standardised(write):
    rows = resource("samples", "pima_diabetes.arff").read_text().partition("@data")[2]
    dataset = load_dataset(write(rows))
    assert (dataset.kind, dataset.vectors.shape) == ("measurements", (768, 8))


@pytest.mark.parametrize(
    ("columns", "choice"),
    [
        ({"a": SENTENCES, "b": OTHER_SENTENCES}, "--text-column"),
        ({"a": SENTENCES, **BODY}, "--kind"),
    ],
)
def test_ambiguity_lists_the_columns_and_how_to_choose(columns, choice):
    with pytest.raises(BlanketError, match=f"“a”.*{choice}"):
        load_dataset(open_table(columns))
    assert load_dataset(open_table(columns), text_column=" A").texts.tolist() == SENTENCES


def test_choices_overrule_what_was_found():
    columns = open_table({"id": ROW, **BODY, "class": WARDS})
    roles = roles_of(columns, group_column="", measurements=["bmi", "class"])
    assert roles == ("measurements", "id", None, None, ("bmi", "class"))


def test_measurements_are_standardised_with_categories_and_blanks():
    columns = {"x": ["1", "3", "", "5"], "same": [7] * 4, "sex": ["F", "m", "M ", "?"]}
    dataset = load_dataset(open_table(columns), kind="measurements")
    assert dataset.roles.left_out == {"same": "constant"}
    z, third = 1.5**0.5, 1 / 3
    expected = [
        [-z, 2 * third, -2 * third],
        [0, -third, third],
        [0, -third, third],
        [z, 0, 0],
    ]
    np.testing.assert_allclose(dataset.vectors, expected, atol=1e-6)


def test_new_rows_follow_the_earlier_columns_and_scales():
    earlier = load_dataset(open_table({**BODY, "ward": WARDS}))
    new = {"WARD": ["south", "East"], "extra": [1, 2], "BMI": BMI[1:3], "Age": AGE[1:3]}
    dataset = load_dataset(open_table(new), like=earlier)
    np.testing.assert_array_equal(dataset.vectors[0], earlier.vectors[1])
    assert "“East”" in dataset.notices[0].text
    with pytest.raises(BlanketError, match="lacks “bmi”"):
        load_dataset(open_table({"age": AGE, "ward": WARDS}), like=earlier)


def test_keys_alone_are_not_placed_as_if_they_were_texts():
    earlier = load_dataset(open_table({"code": CODES, "text": SENTENCES}))
    with pytest.raises(BlanketError, match="only keys"):
        load_dataset(open_table({"code": CODES}), like=earlier)


def test_new_vectors_need_the_earlier_dimensions():
    with pytest.raises(BlanketError, match="2 dimensions"):
        load_dataset(np.ones((2, 2)), like=load_dataset(np.ones((2, 3))))


def test_repeated_keys_lose_no_row():
    dataset = load_dataset(open_table({"key": ["a1", "a1", "b2"], "text": SENTENCES[:3]}))
    assert len(dataset) == 3
    assert "“a1”" in dataset.notices[0].text


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Range", AGE * 7),
        ("Lines of code", AGE * 7),
        ("Comorbidity index", AGE % 6),
        ("Income range", ["0-20k", "20-40k", "40-60k", "60k+"] * 10),
    ],
)
def test_a_quantity_whose_name_ends_like_a_keys_is_measured(name, values):
    roles = load_dataset(open_table({**BODY, name: values})).roles
    assert (roles.key, roles.inputs) == (None, (*BOTH, name))


def test_seven_digit_salaries_are_measured_and_serial_numbers_are_not(write):
    rows = (f"{4_000_000 + 7_919 * n},{2_000_000 + 104_729 * n},{30 + n % 7}" for n in range(20))
    dataset = load_dataset(write("\n".join(["Member,Annual salary,Age", *rows])))
    assert dataset.roles.inputs == ("Annual salary", "Age")


def test_a_project_without_column_names_takes_new_columns_by_their_place(write):
    rows = "\n".join(f"{age},{bmi}" for age, bmi in zip(AGE, BMI, strict=True))
    earlier = load_dataset(write(rows), header=0, kind="measurements")
    np.testing.assert_array_equal(
        load_dataset(open_table(BODY), like=earlier).vectors, earlier.vectors
    )
