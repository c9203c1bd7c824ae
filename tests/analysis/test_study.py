from dataclasses import replace

import pytest

from spanbridge.analysis import Options, analyze
from spanbridge.analysis.breakdowns import Overlap
from spanbridge.analysis.mistakes import Example
from spanbridge.errors import ConfigError
from spanbridge.scoring import Counts, score
from spanbridge.scoring.report import Protocol
from tests.analysis.corpus import GOLD, NEURAL, RULES, with_trees
from tests.scoring.notation import document

SYSTEMS = {"rules": RULES, "neural": NEURAL}


class Articles:
    """Stands in for a rule set, and reads the tokens that it is given as a real one does."""

    names = ("the", "unused")

    def categories(self, parsed):
        words = [parsed.words[first].lower() for first, _ in parsed.mention_tokens]
        return ["the" if word == "the" else None for word in words]


OPTIONS = Options(ruleset=Articles())


@pytest.fixture(scope="module")
def analysis():
    return analyze(GOLD, SYSTEMS, OPTIONS)


def recognition(breakdown, system):
    return {group: systems[system].recognition for group, systems in breakdown.groups.items()}


def errors(analysis, system):
    return {(one.kind, one.name): one.count for one in analysis.errors[system] if one.count}


@pytest.mark.parametrize("filtered", [False, True])
def test_every_partition_adds_up_to_the_scorers_counts(filtered):
    protocol = Protocol(gold_coreference_filter=filtered)
    result = analyze(GOLD, SYSTEMS, replace(OPTIONS, protocol=protocol))
    for name, predicted in SYSTEMS.items():
        report = score(GOLD, predicted, gold_coreference_filter=filtered)
        assert result.overall[name].resolution == report.resolution
        for table in (result.categories, result.breakdowns["form"], result.breakdowns["genre"]):
            assert sum(recognition(table, name).values(), Counts()) == report.recognition


def test_categories_come_from_gold_mentions_on_borrowed_syntax(analysis):
    assert recognition(analysis.categories, "neural") == {
        "the": Counts(1, 1, 2),
        "unused": Counts(),
        "Other": Counts(2, 3, 3),
        "Not a gold mention": Counts(0, 1, 0),
    }
    assert analysis.category_mentions == {"the": 2, "Other": 7}
    assert analysis.notes == ("Categories and forms use predicted syntax in 2 of 2 documents.",)


def test_the_golds_own_syntax_comes_first(analysis):
    result = analyze(with_trees(GOLD), SYSTEMS, OPTIONS)
    assert (result.categories, result.notes) == (analysis.categories, ())


def test_without_syntax_the_rest_is_done_and_the_gap_is_named():
    result = analyze(GOLD, {"rules": RULES}, OPTIONS)
    assert result.categories is None
    assert "2 of 2 documents, such as GUM_fiction_house, have no syntax" in result.notes[0]
    assert "--rules and --neural" in result.notes[1]
    assert result.overall["rules"].resolution == Counts(2, 4, 5)


def test_both_rules_only_and_model_only(analysis):
    assert analysis.overlaps == {
        "the": {"recognition": Overlap(1, 1, 0, 0), "resolution": Overlap(1, 0, 0, 1)},
        "Other": {"recognition": Overlap(0, 1, 2, 0), "resolution": Overlap(0, 1, 1, 1)},
        "All": {"recognition": Overlap(1, 2, 2, 0), "resolution": Overlap(1, 1, 1, 2)},
    }


def test_breakdowns(analysis):
    tables = {name: recognition(table, "rules") for name, table in analysis.breakdowns.items()}
    assert tables["genre"] == {"fiction": Counts(2, 2, 3), "news": Counts(1, 2, 2)}
    assert tables["form"] == {
        "definite": Counts(2, 2, 2),
        "indefinite": Counts(1, 1, 1),
        "bare": Counts(0, 1, 1),
        "name": Counts(0, 0, 1),
        "other": Counts(),
    }
    assert tables["subtype"] == {
        "other": Counts(1, 1, 1),
        "part": Counts(3, 3, 4),
        "role": Counts(0, 0, 1),
    }
    assert tables["sentence_distance"] == {"1": Counts(3, 3, 5)}


def test_distance_is_to_the_nearest_mention_of_the_antecedents_entity():
    gold = [document("[a|1] [b|2] [c|3] [d|4>1] [e|5] [f|6] [g|1] [h|7>1]")]
    table = analyze(gold, {"gold": gold}).breakdowns["mention_distance"]
    assert recognition(table, "gold") == {"1-2": Counts(1, 1, 1), "3-5": Counts(1, 1, 1)}


def test_error_classes(analysis):
    assert errors(analysis, "rules") == {
        ("spurious", "new"): 1,
        ("missed", "mention_not_found"): 1,
        ("missed", "indefinite"): 1,
        ("misresolved", "modified"): 1,
    }
    assert errors(analysis, "neural") == {
        ("spurious", "not_a_mention"): 1,
        ("spurious", "coreferent"): 1,
        ("missed", "mention_not_found"): 1,
        ("missed", "definite"): 1,
        ("misresolved", "unmodified"): 1,
    }
    wrong = analysis.errors["rules"][-1]
    before = "Peru has ports . Lima likes "
    assert wrong.share == 100
    assert wrong.examples == (
        Example("GUM_news_town", before, "the old pier", " .", "Peru", ("ports",)),
    )


def test_an_antecedent_with_the_wrong_edges_is_a_mention_error():
    gold, predicted = document("[A car|1], [the horn|2>1]"), document("A [car|1], [the horn|2>1]")
    result = analyze([gold], {"a": [predicted]})
    assert errors(result, "a") == {("misresolved", "antecedent_not_a_mention"): 1}


def test_every_pair_of_systems_is_tested():
    result = analyze(GOLD, SYSTEMS | {"gold": GOLD}, OPTIONS)
    assert list(result.comparisons) == [("rules", "neural"), ("rules", "gold"), ("neural", "gold")]
    assert result.comparisons["neural", "gold"]["resolution"].difference == -60


def test_the_genre_pattern():
    def genres(pattern):
        result = analyze(GOLD, SYSTEMS, replace(OPTIONS, genre_pattern=pattern))
        return list(result.breakdowns["genre"].groups) if "genre" in result.breakdowns else None

    assert genres("_(town)$") == ["(unknown)", "town"]
    assert genres("(wsj)") is None
    for pattern in ("(", "news"):
        with pytest.raises(ConfigError, match="genre pattern"):
            genres(pattern)
