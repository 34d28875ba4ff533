"""Blanket Desktop's Python API; see docs/python-api.md."""

from importlib import import_module
from typing import Any

__version__ = "2.0.0"

# Names load on first use, so that `blanket --help` and the window start without NumPy.
_NAMES_BY_MODULE = {
    "errors": ("BlanketError",),
    "api.clusters": ("cluster", "compare", "assign"),
    "api.codes": ("code", "apply_codebook"),
    "coding.edits": ("give", "add_code", "rename_code", "merge_codes"),
    "coding.learn": ("learn",),
    "coding.queue": ("next_rows", "second_looks"),
    "coding.assess": ("assess", "reach"),
    "exports.code_results": ("write_codes",),
    "clustering.result": ("Clustering",),
    "clustering.edit.edits": (
        "rename",
        "merge",
        "split_again",
        "move_items",
        "move_to_new_cluster",
        "move_clusters",
    ),
    "clustering.edit.remarks": ("star", "unstar", "write_note"),
    "clustering.describe.findings": ("breakdown", "table_one"),
    "clustering.edit.breakdowns": ("add_breakdown", "remove_breakdown"),
    "findings.sentences": ("sentences",),
    "clustering.edit.retitle": ("choose_title", "ignore_words", "restore_words"),
    "clustering.edit.aside": ("set_aside", "set_clusters_aside", "bring_back"),
    "clustering.describe.explore": ("phrase_support", "offered_titles"),
    "clustering.describe.scores": ("scored",),
    "storage.project": ("save_project", "open_project", "open_coding"),
    "exports.registry": ("export",),
    "exports.results": ("write_results",),
    "exports.tables": ("export_table", "export_assignment"),
    "exports.report": ("write_report",),
    "exports.comparison": ("write_comparison",),
    "api.patients": ("evaluate_diabetes", "score_patients"),
    "diabetes.risk.patient": ("patient_risk",),
    "diabetes.risk.scoring": ("recalibrate",),
    "diabetes.risk.effects": ("effects",),
    "storage.model": ("save_risk_model", "load_risk_model"),
    "exports.study.results": ("write_diabetes_results", "write_risk_results"),
    "exports.study.calculator": ("write_calculator",),
    "storage.analysis": ("save_diabetes_analysis", "open_diabetes_analysis"),
}
_HOMES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
