"""Written by `python -m benchmarks.fit_forecast`, from 807 recorded runs of coding agents."""

from eidos.core.logistic import Defaults, Scale

DEFAULTS = Defaults(
    base=0.36,
    scales={
        "steps": Scale(usual=3.57, spread=0.553, weight=-0.059),
        "lines_read": Scale(usual=6.378, spread=0.707, weight=-0.408),
        "lines_changed": Scale(usual=3.322, spread=1.679, weight=-0.225),
        "unchanged": Scale(usual=0.021, spread=0.2, weight=-0.347),
        "cut_off": Scale(usual=0.106, spread=0.25, weight=-0.455),
        "unverified": Scale(usual=0.067, spread=0.205, weight=-0.03),
        "untested": Scale(usual=0.438, spread=0.334, weight=-0.219),
        "unresolved": Scale(usual=0.028, spread=0.2, weight=-0.03),
        "repeats": Scale(usual=0.513, spread=0.721, weight=-0.03),
        "second_thoughts": Scale(usual=0.21, spread=0.483, weight=-0.212),
        "doubtful": Scale(usual=0.027, spread=0.2, weight=-0.137),
    },
)
