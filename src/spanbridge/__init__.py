"""English bridging resolution: find that *the door* belongs to *the house*."""

from spanbridge.document import Alternative, Document, Link, Mention, Passage, Syntax
from spanbridge.errors import SpanbridgeError, SpanbridgeWarning

__version__ = "0.1.0"

__all__ = [
    "Alternative",
    "Document",
    "Link",
    "Mention",
    "Passage",
    "SpanbridgeError",
    "SpanbridgeWarning",
    "Syntax",
]
