"""Scores for bridging, mentions, coreference and syntax, on texts aligned by character."""

from spanbridge.scoring.bridging import Verdict, judge_links
from spanbridge.scoring.counts import Counts
from spanbridge.scoring.report import Report, score, score_document
from spanbridge.scoring.syntax import SyntaxReport, score_syntax

__all__ = [
    "Counts",
    "Report",
    "SyntaxReport",
    "Verdict",
    "judge_links",
    "score",
    "score_document",
    "score_syntax",
]
