"""Written by `python -m benchmarks.fit_change_risk`, from 10,612 changes of 8 projects."""

from eidos.core.logistic import Defaults, Scale

DEFAULTS = Defaults(
    base=-3.231,
    scales={
        "source_lines": Scale(usual=1.039, spread=1.375, weight=0.149),
        "exposed_lines": Scale(usual=1.679, spread=1.706, weight=0.795),
        "spread": Scale(usual=0.488, spread=0.588, weight=0.03),
        "past_fixes": Scale(usual=0.438, spread=0.656, weight=0.055),
        "age": Scale(usual=2.917, spread=2.352, weight=-0.317),
        "young_lines": Scale(usual=0.396, spread=0.911, weight=0.192),
        "untested": Scale(usual=0.29, spread=0.454, weight=0.03),
        "findings": Scale(usual=0.038, spread=0.2, weight=0.071),
    },
)
