"""What survey tools with one row of names record themselves, beside the answers."""

import re
from dataclasses import replace

from ....spelling.dates import is_date
from ....spelling.names import name_key, word_set
from ..grid import Grid

# Google's and Microsoft's come before the questions, which may have the same names.
_TIMESTAMP = word_set(
    "timestamp zeitstempel horodateur marcatemporal carimbodedatahora informazionicronologiche "
    "tijdstempel"
)
_START = word_set("starttime startzeit heurededébut horadeinicio")
_END = word_set("completiontime fertigstellungszeit heuredefin horadefinalización")
_LEADING = (
    _TIMESTAMP
    | _START
    | _END
    | word_set(
        "username emailaddress totalscore totalpoints lastmodifiedtime email name "
        "gesamtpunktzahl totaldespoints totaldepuntos nom nombre correoelectrónico "
        "emailadresse adresseemail direccióndecorreoelectrónico endereçodeemail"
    )
)
_GRID_ROW = re.compile(r".{12,} \[(.+ .+)\]")
# Two names by which each tool is known, and all of its own.
_TOOLS = {
    "LimeSurvey": (
        {"lastpage", "startlanguage"},
        r"(?i)submitdate|date submitted|last ?page|start ?language|seed|token|startdate|datestamp"
        r"|date (started|last action)|ip ?addr(ess)?|ref(errer )?url|interviewtime|total time"
        r"|groupTime\d+|\w*Q\d+Time|(group|question) time: .*",
    ),
    "Typeform": (
        {"networkid", "submitdateutc"},
        r"Response Type|(Start|Stage|Submit) Date \(UTC\)|Network ID|Tags|Ending",
    ),
    "KoboToolbox": (
        {"uuid", "submissiontime"},
        r"start|end|today|deviceid|username|_(?!id$).*|meta/.*",
    ),
    "ODK": (
        {"submissiondate", "submitterid"},
        r"Submi(ssionDate|tterID|tterName)|Attachments\w+|Status|ReviewState|DeviceID|Edits"
        r"|FormVersion|start|end|meta-.*",
    ),
    "SoSci Survey": (
        {"questnnr", "started"},
        r"SERIAL|REF|QUESTNNR|MODE|STARTED|TIME(\d+|_SUM|_RSI)|MAILSENT|LASTDATA|FINISHED|STATUS"
        r"|Q_VIEWER|(LAST|MAX)PAGE|MISS(ING|REL)|DEG_TIME",
    ),
}


def with_form_columns(grid: Grid) -> Grid:
    keys = list(map(name_key, grid.columns))
    is_google = keys[0] in _TIMESTAMP and all(map(is_date, grid.content[grid.columns[0]].sample(9)))
    is_form = is_google or (
        len(keys) > 3 and keys[0] == "id" and keys[1] in _START and keys[2] in _END
    )
    own = next((names for signs, names in _TOOLS.values() if signs <= set(keys)), None)
    for place, (name, cells) in enumerate(grid.content.items()):
        if (is_form and keys[place] in _LEADING and place < 6) or (own and re.fullmatch(own, name)):
            cells.declared = replace(cells.declared, purpose="bookkeeping")
        elif is_form and (row := _GRID_ROW.fullmatch(name)):
            cells.declared = replace(cells.declared, label=row[1])
    return grid
