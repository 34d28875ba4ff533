"""Where a report has each item of the TRIPOD+AI checklist. The wording is our own."""

from collections.abc import Iterator

from ...diabetes.cohort.study import Study
from ...documents.blocks import Block, Heading, Paragraph, Span, Text, TextTable

# The item, its topic, the section that has it, and what only the authors know.
# A D or an E after the number limits it to development, or to evaluation on other patients.
_ITEMS = """
1|Title|Title|the population
2|Abstract|Summary|background and conclusions
3a|Clinical context, and existing models||
3b|Intended patients, users and use||
3c|Known inequalities in health||
4|Aims||
5a|Where the data came from|Study|the design, and whom the data represents
5b|Dates|Study|
6a|Setting and centres|Study|
6b|Who was eligible|Study|
6c|Treatments given||
7|Cleaning and checks of the data|Participants|any done beforehand
8a|The outcome|Study|how and when it was assessed
8b|Who judged the outcome||
8c|Blinding of that judgement||
9aD|Choice of predictors|Predictors|why these were collected
9b|The predictors|Participants|how and when they were measured
9c|Who judged the predictors||
10|Size of the study|Sample size|how it was planned
11|Missing values|Methods|
12aD|How the data was split|Methods|
12bD|Form of each predictor|Methods|
12cD|Kind of model, tuning and internal validation|Methods|
12d|Handling of centres|Subgroups|whether there were several
12e|Measures of performance|Methods|
12fE|How the model was updated|Updating|
12gE|How the risks were computed|Methods|
13|Class imbalance|Methods|
14|Fairness|Subgroups|other groups that matter
15D|The output and its threshold|Performance|why that threshold
16|How test and training data differ|Methods|
17|Ethical approval and consent||
18a|Funding||
18b|Competing interests||
18c|Protocol||
18d|Registration||
18e|Access to the data||
18f|Access to the code|Methods|where your files are shared
19|Involvement of patients and the public||
20a|Flow of participants|Participants|earlier exclusions, and follow-up
20b|Their characteristics|Participants|
20cE|Beside those in development|Participants|
21|Numbers and cases in each analysis|Participants|
22D|The model in full|The full model|any terms of use
23a|Performance, with intervals|Performance|
23b|Differences between centres|Subgroups|whether there were several
24E|Results of updating|Updating|
25|Interpretation||
26|Limitations|Limits|those of the design
27aD|Poor or missing inputs in use|Limits|
27bD|What users must do and know||
27c|Next steps||
"""


def checklist(study: Study, is_external: bool, has_subgroups: bool) -> Iterator[Block]:
    unsaid = {"5b": not study.dates, "6a": not study.setting, "6b": not study.eligibility}
    rows: list[list[Text]] = []
    for line in _ITEMS.strip().splitlines():
        item, topic, section, rest = line.split("|")
        number = item.rstrip("DE")
        if item.endswith("D" if is_external else "E"):
            rows.append([number, topic, Span("Does not apply", "faint"), ""])
        elif not section or unsaid.get(number) or (section == "Subgroups" and not has_subgroups):
            rows.append([number, topic, "–", Span("All of it", "bold")])
        else:
            if number == "16" and is_external:
                section, rest = "Participants", "setting, eligibility and definitions"
            rows.append([number, topic, section, rest[:1].upper() + rest[1:]])
    yield Heading("TRIPOD+AI checklist")
    yield Paragraph(
        "The numbers are those of Collins, Moons, Dhiman and others, TRIPOD+AI statement, BMJ "
        "2024;385:e078378 (doi:10.1136/bmj-2023-078378). The topics are shortened, so check your "
        "paper against the statement itself."
    )
    yield TextTable(["Item", "Topic", "Where it is", "The authors must add"], rows, align="llll")
