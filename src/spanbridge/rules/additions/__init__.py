"""Rules that are not in the paper. They were developed on GUMBridge's training split."""

from spanbridge.rules.additions import belongings, comparisons, searches, times
from spanbridge.rules.antecedents import closest_same_head
from spanbridge.rules.rule import Rule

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
    Rule("likely-whole", belongings.is_plain_definite, belongings.likeliest_whole, 2),
    Rule("definite-head", belongings.is_plain_definite, closest_same_head, 6),
    Rule("definite-place", belongings.is_definite_place, searches.topic_of_category, 4),
    Rule("definite-thing", belongings.is_definite_thing, belongings.topical_thing, 2),
    Rule("definite-topic", belongings.is_other_bare_definite, belongings.topical_matter, 2),
    Rule("definite-adj", belongings.is_plain_definite, searches.topic_of_category, 2),
)
