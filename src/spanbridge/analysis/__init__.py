"""Compares bridging resolvers: by rule category, kind of anaphor and class of error."""

from spanbridge.analysis.study import Analysis, Options, analyze

__all__ = ["Analysis", "Options", "analyze"]
