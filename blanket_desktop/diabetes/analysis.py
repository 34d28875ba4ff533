"""One whole analysis: the pipeline under both protocols, its control, and the risk model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import BlanketError
from ..memory import require_memory
from ..numerics.rows import sample_rows
from ..parallel import core_count, one_blas_thread
from ..progress import Progress, silent
from .cohort.build import Cohort
from .cohort.predictors import owners
from .cohort.sample_size import SampleSize
from .cohort.subgroups import grouping, groupings
from .folds import TRAINING_ROWS, Learner, Predictions, cross_validate, make_folds, survivor_folds
from .learners import logistic, logit, naive_bayes
from .paper.comparison import Compared, compare_methods
from .paper.hardness import learner_hardness
from .paper.pipeline import Filtering, apply_filters, pipeline_learner
from .performance import Performance, assess, assess_folds, independent_share
from .risk.calibration import RiskCheck
from .risk.fitting import fit_equation, risk_learner
from .risk.model import RiskModel
from .risk.overlap import fingerprint
from .risk.rivals import find_rivals
from .settings import DiabetesSettings

METHODS = ("naive_bayes", "pipeline", "pipeline_paper_protocol", "risk_model")
CONTROL_ROWS = 2_000
_USUAL_THRESHOLD = 0.3


@dataclass(frozen=True, eq=False)
class Validation:
    """The out-of-fold `predictions` of each of `METHODS`, and how good they are.

    `by_site` has the risks that each site's patients got from a model of the other sites.
    """

    predictions: Mapping[str, Predictions]
    classifiers: Mapping[str, Performance]
    risk_check: RiskCheck
    by_site: RiskCheck | None = None

    @classmethod
    def of(cls, predictions: Mapping[str, Predictions], groups: Ints) -> "Validation":
        risks = predictions["risk_model"]
        return cls(
            predictions,
            {name: assess(predictions[name], groups) for name in METHODS[:-1]},
            RiskCheck(risks.labels, logistic(risks.scores), independent_share(groups)),
        )


@dataclass(frozen=True, eq=False)
class Analysis:
    """`control` is the pipeline with shuffled outcomes.

    `comparison` and `learner_hardness` are empty until `add_extras` has run.
    """

    cohort: Cohort
    settings: DiabetesSettings
    filtering: Filtering
    validation: Validation
    control: Compared
    model: RiskModel
    comparison: tuple[Compared, ...] = ()
    learner_hardness: Floats | None = None

    @property
    def predictions(self) -> Mapping[str, Predictions]:
        return self.validation.predictions

    @property
    def folds(self) -> Ints:
        return self.predictions["pipeline"].folds

    @property
    def risk_check(self) -> RiskCheck:
        return self.validation.risk_check

    @property
    def sample_size(self) -> SampleSize:
        """By the cross-validated fit, with a parameter for each term and each bend of a spline."""
        cohort, equation = self.cohort, self.model.equation
        count = len(equation.linear) + sum(len(each.knots) - 2 for each in equation.splines)
        share = float(cohort.labels.mean())
        return SampleSize.of(cohort.patients, count, share, self.risk_check.r_squared)

    @property
    def results(self) -> dict[str, Performance]:
        """For each of `METHODS`; the risk model is cut at its threshold."""
        at_threshold = self.risk_check.at(self.model.threshold)
        return {**self.validation.classifiers, "risk_model": at_threshold}

    def by_fold(self, method: str) -> list[Performance]:
        cut = float(logit(np.array(self.model.threshold))) if method == "risk_model" else 0.0
        return assess_folds(self.predictions[method], self.cohort.groups, cut)

    def with_description(self, setting: str, eligibility: str, dates: str) -> "Analysis":
        roles = self.cohort.roles
        study = replace(roles.study, setting=setting, eligibility=eligibility, dates=dates)
        return replace(self, cohort=replace(self.cohort, roles=replace(roles, study=study)))

    def with_choices(self, threshold: float | str, population: str) -> "Analysis":
        """These two settings need no fitting."""
        settings = replace(self.settings, threshold=threshold, population=population)
        model = replace(
            self.model,
            threshold=_threshold(self.cohort, settings),
            population=_population(self.cohort, settings),
        )
        return replace(self, settings=settings, model=model)


@one_blas_thread
def analyse(
    cohort: Cohort,
    settings: DiabetesSettings,
    progress: Progress = silent,
    folds: Ints | None = None,
) -> Analysis:
    """Everything but the slower extras. `folds` replaces our own, to match another program's."""
    # Each core fits a fold, on several copies of the table.
    width = len(owners(cohort.predictors))
    needed = (
        8
        * len(cohort)
        * (width * (4 + 7 * min(core_count(), settings.folds)) + 5 * settings.neighbours)
    )
    require_memory(needed, "This analysis", "Use fewer rows, or leave some columns out.")
    values, labels, groups = cohort.matrix(), cohort.labels, cohort.groups
    clustered = cohort.clustered_columns(settings.attributes)
    if folds is None:
        _check_size(cohort, settings.folds)
        folds = make_folds(labels, groups, settings.folds, settings.seed)
    subgroups = groupings(cohort.table, cohort.roles.study.subgroups, cohort.rows, groups)
    filtering, honest, paper = _both_protocols(
        values, labels, groups, folds, clustered, settings, progress
    )

    progress("Repeating with shuffled outcomes", 0)
    rows = sample_rows(np.arange(len(labels)), CONTROL_ROWS, settings.seed)
    shuffled = _shuffled(labels, len(rows), settings.seed)
    shuffled_folds = make_folds(shuffled, groups[rows], settings.folds, settings.seed)
    _, *controls = _both_protocols(
        values[rows], shuffled, groups[rows], shuffled_folds, clustered, settings, silent
    )
    control = Compared("Shuffled outcomes", *(assess(each, groups[rows]) for each in controls))

    inputs = cohort.risk_inputs()
    learner = risk_learner(
        settings.risk_model, independent_share(groups), owners(cohort.predictors)
    )
    stage = "Testing the risk model"
    risks = cross_validate(learner, inputs, labels, folds, progress=progress, stage=stage)
    plain = cross_validate(naive_bayes, values, labels, folds)
    predictions = dict(zip(METHODS, (plain, honest, paper, risks), strict=True))
    validation = Validation.of(predictions, groups)
    progress("Comparing with simpler models", 0)
    rivals = find_rivals(cohort, inputs, folds)
    check = replace(validation.risk_check, groupings=subgroups, rivals=rivals)
    by_site = _by_site(cohort, inputs, learner, progress)
    validation = replace(validation, risk_check=check, by_site=by_site)
    model = _deploy(cohort, inputs, settings, check)
    return Analysis(cohort, settings, filtering, validation, control, model)


@one_blas_thread
def add_extras(analysis: Analysis, progress: Progress = silent) -> Analysis:
    """The comparison table and learner-based hardness, where the settings ask for them."""
    cohort, settings, folds = analysis.cohort, analysis.settings, analysis.folds
    comparison, hardness = analysis.comparison, analysis.learner_hardness
    if settings.compare:
        results = analysis.results
        own = Compared(
            "The paper's pipeline", results["pipeline"], results["pipeline_paper_protocol"]
        )
        risks = analysis.predictions["risk_model"]
        comparison = compare_methods(cohort, risks, settings, own, progress)
    if settings.learner_hardness:
        hardness = learner_hardness(cohort.matrix(), cohort.labels, folds, progress)
    return replace(analysis, comparison=comparison, learner_hardness=hardness)


def _both_protocols(
    values: Floats,
    labels: Bools,
    groups: Ints,
    folds: Ints,
    clustered: Bools,
    settings: DiabetesSettings,
    progress: Progress,
) -> tuple[Filtering, Predictions, Predictions]:
    filtering = apply_filters(values, labels, clustered, settings, progress)
    survivors = survivor_folds(labels, groups, filtering.kept, settings.folds, settings.seed)
    honest = cross_validate(
        pipeline_learner(clustered, settings),
        values,
        labels,
        folds,
        most_rows=TRAINING_ROWS,
        progress=progress,
        stage="Testing the pipeline on all patients",
    )
    if filtering.kept.all():
        survivors = folds
    return filtering, honest, cross_validate(naive_bayes, values, labels, survivors)


def _by_site(
    cohort: Cohort, inputs: Floats, learner: Learner, progress: Progress
) -> RiskCheck | None:
    if not (name := cohort.roles.study.site):
        return None
    groups = cohort.groups
    sites = grouping(cohort.table, name, cohort.rows, groups, are_codes=True)
    # A patient seen at two sites belongs to the first. Blank and tiny sites are left out together.
    sites = sites.take(np.unique(groups, return_index=True)[1][groups])
    if len(sites.levels) < 2 or len(np.unique(sites.codes)) < 2:
        raise BlanketError(
            f"To leave each site out, “{name}” needs two sites of five patients or more.",
            option="site_column",
            column=name,
        )
    stage, labels = "Leaving each site out", cohort.labels
    found = cross_validate(learner, inputs, labels, sites.codes + 1, progress=progress, stage=stage)
    return RiskCheck(labels, logistic(found.scores), independent_share(groups), (sites,))


def _shuffled(labels: Bools, count: int, seed: int) -> Bools:
    """`count` labels in random order, with the classes in the same proportion."""
    positives = np.clip(round(labels.mean() * count), 1, count - 1)
    return np.asarray(np.random.default_rng([seed, 1]).permutation(count) < positives)


def _check_size(cohort: Cohort, folds: int) -> None:
    for label, name in enumerate(cohort.outcome.values):
        count = len(np.unique(cohort.groups[cohort.labels == label]))
        if count < folds:
            remedy = f"Add patients, or set Folds to {count} or fewer."
            raise BlanketError(
                f"Too few rows for {folds} folds: each class needs at least {folds} different "
                f"patients, and “{cohort.outcome.column}” = “{name}” has {count} in "
                f"{cohort.table.source}. {remedy if count > 1 else 'Add patients.'}",
                option="folds" * (count > 1),
            )


def _threshold(cohort: Cohort, settings: DiabetesSettings) -> float:
    if isinstance(settings.threshold, str):
        return min(_USUAL_THRESHOLD, max(round(float(cohort.labels.mean()), 2), 0.01))
    return settings.threshold


def _population(cohort: Cohort, settings: DiabetesSettings) -> str:
    unknown = f"those in {cohort.table.source}"
    return settings.population.strip(" .") or cohort.table.population or unknown


def _deploy(
    cohort: Cohort, inputs: Floats, settings: DiabetesSettings, check: RiskCheck
) -> RiskModel:
    estimates = {"auc": check.auc, "brier": check.brier, "calibration_slope": check.slope}
    kind, key = settings.risk_model, cohort.roles.key
    equation = fit_equation(
        inputs, cohort.labels, kind, check.independent, owners(cohort.predictors)
    )
    model = RiskModel(
        kind,
        cohort.outcome,
        cohort.predictors,
        equation,
        _threshold(cohort, settings),
        _population(cohort, settings),
        cohort.patients,
        cohort.class_sizes[1],
        {name: each.value if each else None for name, each in estimates.items()},
        len(cohort),
        cohort.roles.warnings,
        cohort.body,
        origins=cohort.table.origins,
    )
    ids = cohort.table.texts(key)[cohort.rows] if key else None
    known = fingerprint(model.z_scores(cohort.values), cohort.groups, ids)
    return replace(model, fingerprints=(known,) if known else ())
