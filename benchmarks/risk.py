"""The risk model's AUC beside boosting's and spline regression's, in the same folds."""

from pathlib import Path

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer

from blanket_desktop import evaluate_diabetes
from blanket_desktop.diabetes.pima import EXAMPLE

COHORTS = [
    ("diabetes_with_hba1c.csv", {"keep": ["HbA1c_level"]}),
    ("diabetes_with_hba1c.csv", {}),
    ("framingham.csv", {}),
    ("framingham.csv", {"outcome_column": "TenYearCHD"}),
    ("readmissions.csv", {"outcome_column": "readmit30"}),
    ("brfss.csv", {"positive": [1, 2]}),
    ("sylhet_early_stage.csv", {}),
    ("heart.csv", {"outcome_column": "group"}),
]


def report(data: Path | None) -> None:
    print("\nCross-validated AUC. Each peer has the settings that score best in these very folds.")
    print(f"  {'ours':>6}{'slope':>7}{'splines':>9}{'boosting':>10}")
    further = [(data / name, options) for name, options in COHORTS] if data else []
    for path, options in [(EXAMPLE, {}), *further]:
        if path.exists():
            analysis = evaluate_diabetes(path, compare=False, **options)
            check, (splines, boosting) = analysis.risk_check, _peers(analysis)
            figures = (
                f"{check.auc.value:6.4f}{check.slope.value:7.2f}{splines:9.4f}{boosting:10.4f}"
            )
            print(f"  {figures}  {path.name} {options or ''}", flush=True)


def _peers(analysis) -> tuple[float, float]:
    values, labels = analysis.cohort.risk_inputs(), analysis.cohort.labels
    folds = PredefinedSplit(analysis.folds)

    def area(model) -> float:
        risks = cross_val_predict(model, values, labels, cv=folds, method="predict_proba")
        return roc_auc_score(labels, risks[:, 1])

    is_curved = [len(np.unique(column[~np.isnan(column)])) > 4 for column in values.T]
    basis = make_column_transformer(
        (SplineTransformer(knots="quantile"), is_curved), remainder="passthrough"
    )
    splines = (
        make_pipeline(
            SimpleImputer(strategy="median"),
            basis,
            LogisticRegression(C=c, solver="newton-cholesky"),
        )
        for c in (0.1, 1, 10)
    )
    boosting = (
        HistGradientBoostingClassifier(max_depth=depth, max_iter=rounds, max_bins=64)
        for depth, rounds in ((1, 150), (2, 60), (4, 50))
    )
    return max(map(area, splines)), max(map(area, boosting))
