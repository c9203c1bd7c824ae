from dataclasses import replace

import pytest

from spanbridge.document import Document, Link
from spanbridge.errors import ConfigError, InputError
from spanbridge.scoring import Counts, Report, judge_links, score, score_document
from tests.scoring.notation import document

GOLD = document(
    "[A van|1] hit [a shed|2] . [It|1] lost [the hood|3>1:part] . [The roof|4>2:part+set] fell "
    "on [the owner|5>2:role] and [the driver|6>1:role] near [a tree|7] ."
)
# Right through coreference; right; wrong antecedent; missed; spurious.
PREDICTED = document(
    "[A van|1] hit [a shed|2]. [It|8] lost [the hood|3>1:part]. [The roof|4>2:part] fell "
    "on [the owner|5>1:set] and the driver near [a tree|7>2:set]."
)


def test_a_case_worked_by_hand():
    report = score([GOLD], [PREDICTED])
    assert report.recognition == Counts(3, 4, 4)
    assert report.resolution == Counts(2, 4, 4)
    assert report.resolution_mention == Counts(1, 4, 4)
    assert report.subtypes == Counts(2, 3, 4)
    assert report.mentions == Counts(7, 7, 8)
    assert report.antecedent_accuracy == pytest.approx(200 / 3)
    assert report.antecedent_accuracy_all == 50
    assert (report.subtypes.recall, report.subtypes.f1) == (50, pytest.approx(400 / 7))


def test_verdicts_follow_the_predicted_links():
    verdicts = judge_links(GOLD, PREDICTED)
    assert tuple(verdict.link for verdict in verdicts) == PREDICTED.links
    assert [(verdict.recognised, verdict.resolved) for verdict in verdicts] == [
        (True, True),
        (True, True),
        (True, False),
        (False, False),
    ]


def test_gold_against_itself_is_100():
    record = score([GOLD], [GOLD]).to_dict()
    names = ["recognition", "recognition_strings", "resolution", "resolution_mention"]
    assert {record[name]["f1"] for name in (*names, "subtypes", "mentions")} == {100}
    assert record["conll_f1"] == record["antecedent_accuracy"] == 100


def test_predicted_coreference_earns_no_resolution():
    gold = document("[A van|1] hit [a shed|2]. [The roof|3>2] fell.")
    merged = document("[A van|1] hit [a shed|1]. [The roof|3] fell.")
    predicted = replace(merged, links=(Link(merged.mentions[2], merged.mentions[0]),))
    assert score([gold], [predicted]).resolution == Counts(0, 1, 1)


def test_any_gold_antecedent_suffices_and_the_anaphor_counts_once():
    gold = document("[Ann|1] met [Bo|2]. [The talk|3>1>2] was long.")
    predicted = document("[Ann|1] met [Bo|2]. [The talk|3>2] was long.")
    assert score([gold], [predicted]).resolution == Counts(1, 1, 1)
    assert score([gold], [gold]).resolution == Counts(1, 1, 1)


@pytest.mark.parametrize(("links", "resolved"), [(">1@0.9>2@0.5", 0), (">1@0.5>2@0.9", 1)])
def test_only_the_best_of_several_predicted_links_is_judged(links, resolved):
    gold = document("[A van|1] hit [a shed|2]. [The roof|3>2] fell.")
    predicted = document(f"[A van|1] hit [a shed|2]. [The roof|3{links}] fell.")
    assert score([gold], [predicted]).resolution == Counts(resolved, 1, 1)


def test_harsh_accepts_no_clause_and_keeps_its_anaphor_in_the_gold():
    gold = document("[It rained|1!]. [The result|2>1] was [mud|3]. [The smell|4>3] stayed.")
    assert score([gold], [gold]).resolution == Counts(2, 2, 2)
    harsh = score([gold], [gold], harsh=True)
    assert (harsh.recognition, harsh.resolution) == (Counts(2, 2, 2), Counts(1, 2, 2))
    assert harsh.mentions == Counts(3, 3, 3)


def test_the_filter_drops_coreferent_mentions_but_no_gold_anaphor():
    gold = document("[A hut|1], [a gate|2], [a key|3], [the gate|2>1], [the key|3].")
    predicted = document("[A hut|1], [a gate|2>1], [a key|3], [the gate|4>1], [the key|5>1].")
    assert score([gold], [predicted]).recognition == Counts(1, 3, 1)
    filtered = score([gold], [predicted], gold_coreference_filter=True)
    assert (filtered.recognition, filtered.filtered) == (Counts(1, 2, 1), 1)


def test_strings_are_multisets_that_ignore_place_and_spacing_but_not_case():
    gold = document("[A pot|1] [the lid|2>1] [the lid|3] [The lid|4>1] [a built - in tap|5>1]")
    predicted = document("[A pot|1] [the lid|2>1] [the lid|3>1] The lid [a built-in tap|5>1]")
    assert score([gold], [predicted]).recognition_strings == Counts(2, 3, 3)
    moved = document("[A pot|1] the lid [the lid|3>1] The lid a built-in tap")
    report = score([gold], [moved])
    assert (report.recognition.correct, report.recognition_strings.correct) == (0, 1)


def test_reports_pool_their_counts():
    other = document("[A pan|1], [the lid|2>1].", "other")
    pooled = score([GOLD], [PREDICTED]) + score([other], [other])
    assert pooled == score([GOLD, other], [other, PREDICTED])
    assert (pooled.documents, pooled.resolution) == (2, Counts(3, 5, 5))
    harsh = score([other], [other], harsh=True)
    assert Report() + harsh == harsh
    with pytest.raises(ConfigError, match="different protocols"):
        pooled + harsh


def test_a_score_without_gold_annotation_is_null():
    plain = document("[A pan|1], [the lid|2>1].")
    record = score([plain], [plain]).to_dict()
    assert record["subtypes"] is record["conll_f1"] is record["syntax"] is None


def test_a_renamed_document_is_found_by_its_text():
    assert score([GOLD], [replace(PREDICTED, id="stdin")]) == score([GOLD], [PREDICTED])


OTHER = document("[Rain|1].", "other")


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ([GOLD, OTHER], [GOLD], "no prediction for 1 of 2 gold documents: other"),
        ([GOLD], [GOLD, OTHER], "no gold for 1 of the predicted documents: other"),
        ([GOLD], [OTHER], "the predictions have other instead"),
        ([GOLD, GOLD], [GOLD], "doc is in the gold twice"),
        ([GOLD], [GOLD, GOLD], "doc is in the predictions twice"),
        ([], [], "no documents"),
        ([Document("doc", GOLD.text)], [GOLD], "no mentions or links"),
    ],
)
def test_what_cannot_be_scored_is_an_error(gold, predicted, message):
    with pytest.raises(InputError, match=message):
        score(gold, predicted)


def test_one_empty_document_among_others_is_fine():
    assert score_document(Document("a", ""), Document("a", " \n")) == Report(documents=1)
