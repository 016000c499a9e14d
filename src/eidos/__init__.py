"""Eidos gives an agent a track record. These names and `integrations` are the public API; all else is private."""

TYPE_CHECKING = False  # Every hook imports this file, so it imports nothing itself.
if TYPE_CHECKING:
    from eidos.api import Eidos
    from eidos.core.errors import BadInput, EidosError
    from eidos.core.predictions import Prediction
    from eidos.loop.track import Accuracy
    from eidos.sessions.agent.session import Advice, AgentSession
    from eidos.sources.memory.api import Memory

__all__ = [
    "Accuracy",
    "Advice",
    "AgentSession",
    "BadInput",
    "Eidos",
    "EidosError",
    "Memory",
    "Prediction",
]

_MODULES = {
    "Accuracy": "eidos.loop.track",
    "Advice": "eidos.sessions.agent.session",
    "AgentSession": "eidos.sessions.agent.session",
    "BadInput": "eidos.core.errors",
    "Eidos": "eidos.api",
    "EidosError": "eidos.core.errors",
    "Memory": "eidos.sources.memory.api",
    "Prediction": "eidos.core.predictions",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'eidos' has no attribute {name!r}")
    return getattr(__import__(_MODULES[name], fromlist=[name]), name)
