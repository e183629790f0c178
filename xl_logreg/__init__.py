"""Logistic regression on raw tables. Each function is the twin of the worksheet's LOGREG_ one."""

from importlib import import_module

# Names load when they are first used, so that the command's --help need not wait for numpy.
# __init__.pyi tells editors of them.
_MODULES = {
    "analysis.deviance": ["anova"],
    "analysis.bootstrap": ["validate"],
    "analysis.columns": ["columns"],
    "analysis.course": ["steps", "terms"],
    "analysis.effects": ["effects"],
    "analysis.influence": ["diagnostics"],
    "analysis.odds": ["odds"],
    "analysis.evaluation": ["calibration", "confusion", "lift", "metrics", "roc"],
    "analysis.fitting": ["fit"],
    "analysis.model": ["Model"],
    "analysis.predictions": [
        "accuracy",
        "boundary",
        "cost",
        "gradient",
        "predict",
        "prob",
        "sigmoid",
    ],
    "analysis.summaries": ["stats", "summary"],
    "analysis.validation": ["cv"],
    "errors": ["LogRegError"],
    "sheet.formula": ["formula"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
