import gzip
import warnings
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.document import Link
from spanbridge.errors import ConfigError, InputError, SpanbridgeWarning
from spanbridge.pairs.conceptnet import phrase_head, read_conceptnet
from spanbridge.pairs.pair_sets import conceptnet_pairs
from spanbridge.pairs.selection import Judge, select_relations
from tests.pairs.corpus import parse


def dump_row(relation, start, end):
    return f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{{}}\n"


def named_pairs(graph, relation):
    return {frozenset(graph.words[at] for at in pair) for pair in graph.pairs([relation])}


@pytest.mark.parametrize(
    ("term", "head"),
    [("garden_gates", "gate"), ("lid_of_a_jar", "lid"), ("in_tray", "tray"), ("Oar", "oar")],
)
def test_heads(term, head):
    assert phrase_head(term) == head


def test_the_dump_keeps_english_nouns(tmp_path):
    text = (
        dump_row("PartOf", "/c/en/oar/n/wn/artifact", "/c/en/rowing_boat")
        + dump_row("PartOf", "/c/en/boats", "/c/en/oar")
        + dump_row("PartOf", "/c/fr/rame", "/c/en/boat")
        + dump_row("PartOf", "/c/en/row/v", "/c/en/boat")
        + dump_row("IsA", "/c/en/rowing_boat", "/c/en/boat")
        + dump_row("ExternalURL", "/c/en/oar", "http://example.org/oar")
    )
    (tmp_path / "dump.csv.gz").write_bytes(gzip.compress(text.encode()))
    graph = read_conceptnet(tmp_path / "dump.csv.gz")
    assert (graph.rows, graph.malformed, list(graph.edges)) == (6, 0, ["PartOf"])
    assert named_pairs(graph, "PartOf") == {frozenset({"oar", "boat"})}
    assert graph.named(["partof"]) == graph.named(None) == ("PartOf",)
    with pytest.raises(ConfigError, match="use some of PartOf"):
        graph.named(["HasA"])


def test_malformed_rows_are_counted(tmp_path):
    rows = [b"HasA\tjar\tlid\r", b"", b"HasA\tjar", b"HasA\t\tlid", b"HasA\t\xff\tlid", b"1\t2\t3"]
    (tmp_path / "edges.tsv").write_bytes(b"\n".join(rows))
    with pytest.warns(SpanbridgeWarning, match=r"edges\.tsv:3: skipped 4 malformed of 5 rows"):
        graph = read_conceptnet(tmp_path / "edges.tsv")
    assert named_pairs(graph, "HasA") == {frozenset({"jar", "lid"})}


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"Some prose.\n", "1 of them malformed"), (gzip.compress(b"IsA\ta\tb\n" * 9)[:-9], "cut")],
)
def test_unusable_files(tmp_path, content, message):
    (tmp_path / "edges").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_conceptnet(tmp_path / "edges")


@given(st.lists(st.sampled_from(["/a/", "/r/IsA", "/c/", "/c/en/", "x", "_", "\t", "\t", "\n"])))
def test_any_rows_are_read_or_counted(tmp_path_factory, parts):
    path = tmp_path_factory.getbasetemp() / "fuzz.tsv"
    path.write_text("HasA\tjar\tlid\n" + "".join(parts))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        graph = read_conceptnet(path)
    assert graph.malformed < graph.rows and len(caught) == bool(graph.malformed)


def test_the_official_sample_has_no_malformed_row(data):
    graph = read_conceptnet(data / "conceptnet/assertions-sample.csv")
    assert (graph.rows, graph.malformed) == (764, 0)


def test_selection_keeps_the_best_top_k(tmp_path):
    edges = (
        "Antonym\tjar\tcat\nAntonym\tcat\tlid\nHasA\tboat\toar\nHasA\tlid\tboat\nPartOf\tlid\tjar\n"
    )
    (tmp_path / "edges.tsv").write_text(edges)
    graph = read_conceptnet(tmp_path / "edges.tsv")
    document = parse("jar cat. lid boat. oar.")
    jar, _, lid, boat, oar = document.mentions
    judge = Judge.of([replace(document, links=(Link(lid, jar), Link(oar, boat)))])
    counts = judge.counts(judge.linked(conceptnet_pairs(graph, ["HasA"])))
    assert (counts.correct, counts.predicted, counts.gold) == (1, 2, 2)
    # PartOf alone scores 67; with HasA, 80; with Antonym too, 57.
    assert select_relations(graph, judge) == ("PartOf", "HasA")
    with pytest.raises(InputError, match="both bridging links and syntax"):
        Judge.of([document])


def test_any_mention_of_the_antecedent_is_right_but_counts_once():
    document = parse("jar. pot. lid.")
    jar, pot, lid = document.mentions
    mentions = (jar, replace(pot, entity=jar.entity), lid)
    judge = Judge.of([replace(document, mentions=mentions, links=(Link(lid, jar),))])
    assert judge.right.tolist() == [False, True, True]
    assert judge.counts(judge.right).correct == 1
