import json
from collections import Counter
from dataclasses import replace

import pytest

from spanbridge.document import Alternative
from spanbridge.errors import InputError, SpanbridgeWarning
from spanbridge.formats import coref_jsonlines, json_lines, read_documents
from spanbridge.formats.json_lines import from_record, to_record
from tests.formats.samples import house, pairs, parsed_house


def read(text):
    return list(json_lines.read(text, "notes.jsonl"))


def test_the_record_is_the_documented_one():
    record = to_record(house())
    assert list(record) == ["format", "id", "text", "tokens", "sentences", "mentions", "links"]
    assert record["mentions"][0] == {
        "start": 7,
        "end": 14,
        "text": "a house",
        "entity": 0,
        "type": "place",
    }
    assert record["links"] == [
        {
            "anaphor": 2,
            "antecedent": 0,
            "score": 1.0,
            "types": ["entity-meronomy"],
            "source": "gold",
        }
    ]


def test_optional_fields_survive():
    document = parsed_house()
    first, it, door = document.mentions
    first = replace(first, clausal=True, parts=((7, 8), (9, 14)))
    link = replace(
        document.links[0],
        antecedent=first,
        score=0.25,
        source="rule:part",
        alternatives=(Alternative(it, 0.125),),
    )
    document = replace(document, mentions=(first, it, door), links=(link,))
    assert read(json_lines.write(document, Counter())) == [document]


def test_text_alone_is_a_document_named_after_the_file():
    documents = read('{"text": "One."}\n\n{"text": "Two.", "url": 1}\n{"id": 7, "text": ""}')
    assert [(each.id, each.text) for each in documents] == [
        ("notes", "One."),
        ("notes-2", "Two."),
        ("7", ""),
    ]


@pytest.mark.parametrize("indent", [None, 2])
def test_arrays_and_indented_documents_open(indent):
    record = to_record(house())
    assert read(json.dumps(record, indent=indent)) == [house()]
    assert read(json.dumps([record, record], indent=indent)) == [house(), house()]


def test_whole_numbers_may_have_a_point():
    [document] = read('{"format": 1.0, "text": "A car", "tokens": [[0.0, 1.0], [2.0, 5.0]]}')
    assert document.words == ("A", "car")


def test_an_error_in_an_array_names_its_line():
    with pytest.raises(InputError, match=r"notes.jsonl:3: text must be a string, not a whole"):
        read('[\n{"text": "a"},\n{"text": 5}\n]')
    with pytest.raises(InputError, match="never closed"):
        read('[\n{"text": "a"},\n')


def test_mentions_are_sorted_and_links_follow_them():
    mentions = [{"start": 4, "end": 7}, {"start": 0, "end": 3}]
    document = from_record(
        {"text": "car lid", "mentions": mentions, "links": [{"anaphor": 0, "antecedent": 1}]}
    )
    assert [mention.text for mention in document.mentions] == ["car", "lid"]
    assert pairs(document) == [("lid", "car")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2.*upgrade spanbridge"),
        ({"text": None}, "text must be a string, not null"),
        ({"tokens": [[0, 2], [1, 4]]}, r"tokens\[1\] is \[1, 4\]"),
        ({"tokens": [[0, True]]}, r"tokens\[0\] must be a pair"),
        ({"sentences": [[0, 3]]}, "sentences must cover every token"),
        ({"mentions": [{"start": 0, "end": 999}]}, r"mentions\[0\] spans 0 to 999"),
        ({"mentions": [{"start": 0, "end": 2, "text": "saw"}]}, "offsets give 'We'"),
        ({"links": [{"anaphor": 2}]}, r"links\[0\].antecedent is missing"),
        ({"links": [{"anaphor": 2, "antecedent": 0, "score": float("nan")}]}, "from 0 to 1"),
        ({"speakers": ["Ann"]}, "speakers has 1 entries for 15 tokens"),
        ({"syntax": {}}, "syntax.upos has 0 entries"),
    ],
)
def test_a_bad_field_is_named_with_file_and_line(change, message):
    with pytest.raises(InputError, match=f"notes.jsonl:2: .*{message}"):
        read('{"text": ""}\n' + json.dumps(to_record(house()) | change))


def test_unusable_links_are_dropped_and_counted():
    record = to_record(house())
    record["links"] += [{"anaphor": 1, "antecedent": 0}, {"anaphor": 2, "antecedent": 9}]
    with pytest.warns(SpanbridgeWarning, match=r"a.json:4: .*to itself \(2\)"):
        assert from_record(record, "a.json", 4) == house()


def test_half_an_emoji_is_replaced():
    with pytest.warns(SpanbridgeWarning, match="surrogate"):
        assert read('{"text": "hi \\ud83d"}')[0].text == "hi \ufffd"


@pytest.mark.parametrize("depth", [150, 200_000])
def test_deep_nesting_is_refused(depth):
    with pytest.raises(InputError, match=r"limit of 100 levels.*SPANBRIDGE_MAX_JSON_DEPTH"):
        read('{"text": "", "x": ' + "[" * depth + "]" * depth + "}")


def test_the_nesting_limit_can_be_raised(monkeypatch):
    monkeypatch.setenv("SPANBRIDGE_MAX_JSON_DEPTH", "200")
    assert read('{"text": "a", "x": ' + "[" * 150 + "]" * 150 + "}")[0].text == "a"


def test_a_bad_line_spoils_no_other(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "cut\n{"text": "b"}\n[1]\n{"text": "d"}\n')
    errors = []
    documents = list(read_documents(tmp_path / "a.jsonl", on_error=errors.append))
    assert [document.text for document in documents] == ["b", "d"]
    assert ["a.jsonl:1: not valid JSON" in str(errors[0]), "a.jsonl:3:" in str(errors[1])] == [
        True
    ] * 2


COREF = {
    "doc_key": "nw/1",
    "sentences": [["New York", "slept", "."], ["[SEP]", "The", "mayor", "did", "not"]],
    "clusters": [[[0, 0]]],
    "bridging_pairs": [[[4, 5], [0, 0]]],
    "speakers": [["A"] * 3, ["-"] * 5],
}


def read_coref(**change):
    [document] = coref_jsonlines.read(json.dumps(COREF | change), "a.jsonlines")
    return document


def test_coref_offsets_are_inclusive_and_the_anaphor_comes_first():
    document = read_coref()
    assert document.text == "New York slept .\n[SEP] The mayor did not"
    assert pairs(document) == [("The mayor", "New York")]
    assert document.speakers == ("A",) * 3 + ("",) * 5
    written = json.loads(coref_jsonlines.write(document, Counter()))
    assert written == COREF | {"clusters": [[[0, 0]], [[4, 5]]]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"speakers": [["A"] * 3, ["A"]]}, "sentence 2 has 5 tokens and 1 speakers"),
        ({"sentences": [["a", ""]], "speakers": []}, "sentence 1, token 2 is empty"),
        ({"clusters": [[[7, 8]]]}, "covers tokens 7 to 8"),
        ({"bridging_pairs": [[[0, 0]]]}, r"bridging_pairs\[0\] must be"),
    ],
)
def test_coref_errors_name_the_place(change, message):
    with pytest.raises(InputError, match=f"a.jsonlines:1: .*{message}"):
        read_coref(**change)
