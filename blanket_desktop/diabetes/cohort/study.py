"""What the user has said about the study. The window edits it, and the analysis saves it."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from ...data.roles import Choices, Role, Roles
from ...data.table import Table


@dataclass(frozen=True)
class Study(Choices):
    """An outcome is positive from its `cutoff` up, or at `positive` and each of `also_positive`.

    `bmi_from` names the height and the weight. `subgroups` of None are found by name. `against`
    is an existing score, or the predictors of a smaller model. Each `site` is left out in turn.
    The last three are the authors' own words, for the report.
    """

    cutoff: float | None = None
    also_positive: tuple[str, ...] = ()
    bmi_from: tuple[str, str] | None = None
    subgroups: tuple[str, ...] | None = None
    against: tuple[str, ...] = ()
    site: str | None = None
    setting: str = ""
    eligibility: str = ""
    dates: str = ""

    @classmethod
    def of(cls, choices: Choices) -> "Study":
        return cls(**{each.name: getattr(choices, each.name) for each in fields(choices)})

    def with_role(self, name: str, role: Role) -> Self:
        changed = super().with_role(name, role)
        if changed.outcome == self.outcome:
            return changed
        return replace(changed, cutoff=None, also_positive=())

    def resolved(self, table: Table) -> Self:
        def spelt(name: str, option: str) -> str:
            is_computed = self.bmi_from and option != "bmi_from" and name.upper() == BMI
            return BMI if is_computed else table.require(name, option)

        changes: dict[str, Any] = {
            option: tuple(dict.fromkeys(spelt(name, option) for name in names))
            for option in ("subgroups", "against")
            if (names := getattr(self, option))
        }
        if self.bmi_from:
            changes["bmi_from"] = tuple(spelt(name, "bmi_from") for name in self.bmi_from)
        site = self.site and table.require(self.site, "site_column")
        return replace(super().resolved(table), site=site, **changes)


BMI = "BMI"


@dataclass(frozen=True)
class StudyRoles(Roles):
    """`giveaways` has the reason for each column that gives the answer away, even one put back."""

    study: Study = field(default_factory=Study)
    giveaways: dict[str, str] = field(default_factory=dict)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(
            f"The predictor “{name}” gives the answer away: it is {reason}. The model will seem "
            "better than it is for people whose outcome is not yet known."
            for name, reason in self.giveaways.items()
            if name in self.inputs
        )
