"""A validation, internal or external, as the pages take it."""

from dataclasses import dataclass

from blanket_desktop.diabetes.analysis import Analysis
from blanket_desktop.diabetes.cohort.sample_size import SampleSize
from blanket_desktop.diabetes.risk.calibration import RiskCheck
from blanket_desktop.diabetes.risk.model import RiskModel
from blanket_desktop.diabetes.settings import RISK_MODELS
from blanket_desktop.diabetes.wording import overlap_verdict

from ..parts import ScrollingPage
from ..session import External


@dataclass(frozen=True)
class Evidence:
    """An external one has no `size`, which is that needed to develop a model."""

    check: RiskCheck
    model: RiskModel
    source: str
    size: SampleSize | None = None
    by_site: RiskCheck | None = None


class EvidencePage(ScrollingPage):
    """Shows either kind of validation."""

    def show_evidence(self, evidence: Evidence) -> None:
        raise NotImplementedError

    def show_analysis(self, analysis: Analysis) -> None:
        model, by_site = analysis.model, analysis.validation.by_site
        source = (
            f"{RISK_MODELS[model.kind]} for the risk of {model.outcome.event}, cross-validated "
            f"on {analysis.cohort.size_text}. Brackets hold 95% intervals."
        )
        self.show_evidence(
            Evidence(analysis.risk_check, model, source, analysis.sample_size, by_site)
        )

    def show_external(self, external: External) -> None:
        scoring, check = external.scoring, external.scoring.validation
        assert check is not None
        source = f"Tested on {check.size_text} in “{scoring.table.source}”. "
        source += overlap_verdict(scoring)
        self.show_evidence(Evidence(check, external.model, source))
