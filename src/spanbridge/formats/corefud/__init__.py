"""CoNLL-U, with CorefUD's `Entity` and `Bridge` attributes."""

from spanbridge.formats.corefud.reader import read, read_lines
from spanbridge.formats.corefud.table import looks_like
from spanbridge.formats.corefud.writer import write

__all__ = ["looks_like", "read", "read_lines", "write"]
