"""Readers and writers at the edge of the document model."""

from spanbridge.formats.limits import Limits
from spanbridge.formats.reading import read_documents
from spanbridge.formats.registry import READ_FORMATS, WRITE_FORMATS, guess_output_format
from spanbridge.formats.sources import list_inputs
from spanbridge.formats.writing import write_documents

__all__ = [
    "READ_FORMATS",
    "WRITE_FORMATS",
    "Limits",
    "guess_output_format",
    "list_inputs",
    "read_documents",
    "write_documents",
]
