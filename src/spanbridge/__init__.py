"""English bridging resolution: find that *the door* belongs to *the house*."""

from typing import TYPE_CHECKING, Any

from spanbridge.document import Alternative, Document, Link, Mention, Passage, Syntax
from spanbridge.errors import SpanbridgeError, SpanbridgeWarning

if TYPE_CHECKING:
    from spanbridge.pipeline import Resolver, load

__version__ = "0.1.0"

__all__ = [
    "Alternative",
    "Document",
    "Link",
    "Mention",
    "Passage",
    "Resolver",
    "SpanbridgeError",
    "SpanbridgeWarning",
    "Syntax",
    "load",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that commands which run no model start quickly.
    if name in ("Resolver", "load"):
        from spanbridge import pipeline

        return getattr(pipeline, name)
    raise AttributeError(f"module 'spanbridge' has no attribute '{name}'")
