import pytest

from blanket_desktop.text.languages import detect_languages

ENGLISH = "the nurses were kind, long wait at reception, could not park, cold food, nothing"
TEXTS = {
    "pt": "dor abdominal, febre alta, demora, atendimento ruim, muito bom, cobrança indevida, "
    "falta de ar, dor de cabeça, entrega atrasada, sem sinal",
    "de": "kopfschmerzen, fieber, lange wartezeit, sehr gut, essen kalt, zimmer laut, übelkeit",
    "id": "pelayanan sangat lambat, dokternya ramah sekali, saya menunggu terlalu lama, "
    "ruangan tidak bersih",
    "zh": "头痛, 等了很久, 护士很好",
    "el": "πονοκέφαλος, μεγάλη αναμονή, πολύ καλή εξυπηρέτηση",
}
STILL_ENGLISH = [
    ENGLISH,
    "quercus robur, escherichia coli, staphylococcus aureus, panthera leo, vena cava inferior, "
    "musculus biceps brachii, candida albicans, salmo trutta, apis mellifera, os sacrum",
    "metformin 500mg, atorvastatin, amlodipine, omeprazole, ramipril, bisoprolol, apixaban",
    "r hand lac, sob, cp r/o mi, uti, afib w rvr, copd exac, s/p orif, n/v/d, tinea nigra",
    "ménière's disease, sjögren syndrome, café au lait spots, β-thalassaemia, 12345",
]


@pytest.mark.parametrize("code", TEXTS)
def test_short_texts_in_another_language_are_noticed(code):
    found = detect_languages(TEXTS[code].split(", "))
    assert found.are_foreign and found.codes[0] == code


@pytest.mark.parametrize("texts", STILL_ENGLISH)
def test_terse_terms_and_latin_names_stay_english(texts):
    found = detect_languages(texts.split(", "))
    assert not found.are_foreign and found.codes == ("en",)


@pytest.mark.parametrize(("copies", "are_foreign"), [(8, True), (60, False)])
def test_a_tenth_in_another_language_is_worth_the_multilingual_model(copies, are_foreign):
    found = detect_languages(ENGLISH.split(", ") * copies + TEXTS["id"].split(", "))
    assert found.are_foreign == are_foreign
