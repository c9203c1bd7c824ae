"""WebAnno TSV 3, as GUMBridge is published and as INCEpTION imports and exports it."""

from spanbridge.formats.webanno.reader import read
from spanbridge.formats.webanno.table import looks_like
from spanbridge.formats.webanno.writer import write

__all__ = ["looks_like", "read", "write"]
