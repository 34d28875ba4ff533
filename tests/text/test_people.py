"""The sentences, and what counts as a name in them, are model-labelled."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blanket_desktop.locations import resource
from blanket_desktop.text.people import name_tokens, naming_people
from blanket_desktop.text.tokens import Tokens

WITH_NAMES = {
    "Dr Patel explained the scan": "patel",
    "nurse sarah looked after me": "sarah",
    "thanks to Mrs. O'Neill for her help": "o'neill",
    "Priya was lovely": "priya",
    "Thandolwethu was very kind to my son": "thandolwethu",
    "I spoke to Dr. K. Szczepański about it": "szczepański",
    "Grace was really helpful": "grace",
    "a big thank you to Mark and the team": "mark",
    "Dr Brown rang me back": "brown",
    "Will Young said I could go home": "will young",
    "Nkechinyere's advice was useful": "nkechinyere's",
    "my appointment with dr.okwuosa ran late": "dr.okwuosa",
    "Mr Parkinson did the operation": "parkinson",
    "Mrs Wilson's disease got worse": "wilson's",
}
WITHOUT_NAMES = [
    "I hope the nurse will mark it on my chart",
    "the bill was high and the ward was lovely",
    "I had brown discharge and white patches on my colon",
    "my Crohn's and her Parkinson's were well managed",
    "he has Hodgkin's lymphoma, Down syndrome and Wilson's disease",
    "I was told I had Barrett's oesophagus and Bell's palsy",
    "I was put on Rybelsus and the doctor said dexamethasone was fantastic",
    "the dr said my MS symptoms were a TIA",
    "driver mvc neck pain",
    "the young doctor gave me a long appointment in May",
]


def names_in(texts):
    tokens = Tokens(texts)
    found = [[] for _ in texts]
    marks = name_tokens(tokens)
    for text, word in zip(tokens.text_of[marks], tokens.word_of[marks], strict=True):
        found[text].append(tokens.words[word])
    return [" ".join(words) for words in found]


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_names_are_found_and_clinical_words_are_left(case):
    texts = [*WITH_NAMES, *WITHOUT_NAMES]
    found = dict(zip(texts, names_in(list(map(case, texts))), strict=True))
    assert found == WITH_NAMES | dict.fromkeys(WITHOUT_NAMES, "")


def test_a_name_known_from_one_text_is_known_in_the_others():
    assert names_in(["Dr Vaskelund saw me", "vaskelund never turned up"]) == ["vaskelund"] * 2


def test_the_diagnoses_keep_their_eponyms():
    with resource("samples", "icd9_diagnoses.csv").open(encoding="utf-8") as file:
        texts = [row["value"] for row in csv.DictReader(file)]
    assert sum(map(bool, names_in(texts))) <= 2


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Ethnicity", ["White", "Black", "Asian"]),
        ("Seen by doctor", ["Yes", "No"]),
        ("Drug name", ["Rybelsus", "Metformin"]),
        ("Staff", ["Good", "Poor", "Fair"]),
        ("Patient", ["Inpatient", "Outpatient"]),
        ("Sex", ["M", "F"]),
    ],
)
def test_ordinary_categories_are_not_people(header, values):
    assert not naming_people(values, header).any()


@given(st.lists(st.text(max_size=12) | st.sampled_from(["Dr.", "dr a", "'s", "Will"]), max_size=4))
def test_any_texts_get_an_answer_each(texts):
    assert naming_people(texts).shape == (len(texts),)
