"""Rules that are not in the paper. They were developed on GUMBridge's training split."""

from spanbridge.rules.additions import belongings, comparisons, searches, times
from spanbridge.rules.anaphors import repeats_head
from spanbridge.rules.antecedents import closest_same_head
from spanbridge.rules.rule import AnaphorTest, AntecedentSearch, Rule


def _definite(name: str, anaphor: AnaphorTest, antecedent: AntecedentSearch, window: int) -> Rule:
    # A repeated head is most often coreference that the model missed.
    return Rule(name, anaphor, antecedent, window, unless=(repeats_head,))


# Name, anaphor, antecedent, window.
ADDITIONS = (
    Rule("others", comparisons.is_others, searches.closest_of_category, 2),
    Rule("other-people", comparisons.is_other_people, searches.closest_of_category, 2),
    Rule("other-same-head", comparisons.has_other, closest_same_head, 6),
    Rule("other-category", comparisons.has_other, searches.closest_noun_of_category, 6),
    Rule("contrast", comparisons.has_contrast, closest_same_head, 6),
    Rule("degree", comparisons.has_degree, searches.closest_of_category, 2),
    Rule("substitute-one", comparisons.is_substitute_one, searches.closest_noun_of_category, 6),
    Rule("quantifier", comparisons.is_bare_quantifier, searches.closest_noun_of_category, 6),
    Rule("ellipsis", comparisons.lacks_its_noun, searches.closest_of_category, 2),
    Rule("deictic-time", times.is_deictic_time, times.time_of_writing, None),
    Rule("shifted-time", times.is_shifted_time, searches.closest_of_category, 6),
    Rule("month", times.lacks_its_year, times.closest_year, 6),
    Rule("part-of-day", times.is_part_of_day, times.closest_day, 12),
    Rule("body-part", belongings.is_body_part, searches.topical_person, 2),
    Rule("personal", belongings.is_personal, searches.topical_person, 2),
    Rule("civic", belongings.is_civic, belongings.most_salient_place_name, 4),
    _definite("definite-part", belongings.is_plain_definite, belongings.likeliest_whole, 2),
    _definite("definite-paired", belongings.is_plain_definite, belongings.strongly_connected, 2),
    _definite("definite-place", belongings.is_definite_place, searches.topic_of_category, 4),
    _definite("definite-thing", belongings.is_definite_thing, belongings.topical_thing, 2),
    _definite("definite-topic", belongings.is_timeless_bare_definite, belongings.topical_matter, 2),
    _definite("definite-category", belongings.is_plain_definite, searches.topic_of_category, 2),
)
