"""Table 8 of Kobayashi and Ng (2021), and the three published sets."""

from __future__ import annotations

from dataclasses import replace

from spanbridge.rules import anaphors as test
from spanbridge.rules import antecedents as find
from spanbridge.rules.rule import Rule

# Name, anaphor, antecedent, window, number.
PUBLISHED = (
    Rule("building-part", test.is_building_part, find.most_connected, 2, 1),
    Rule("relative", test.is_relative, find.closest_unrelated_person, 2, 2),
    Rule("public-office", test.is_public_office, find.most_salient_polity, None, 3),
    Rule("professional-role", test.is_professional_role, find.most_salient_organization, 4, 4),
    Rule("percentage", test.is_percentage_subject, find.closest_whole_of_percentage, 2, 5),
    Rule("number", test.is_number_subject, find.closest_plural_argument, 2, 6),
    Rule("argument", test.takes_argument, find.closest_known_argument, 2, 7),
    Rule("argument-subject", test.is_subject_taking_argument, find.most_connected, 3, 8),
    Rule("meronym", test.is_bare_definite, find.closest_whole, 2, 9),
    Rule("comparative", test.is_comparative, find.closest_alike, 3, 10),
    Rule("subset", test.is_modified, find.closest_same_head, 2, 11),
    Rule("time-subset", test.is_year_or_decade, find.closest_decade, 6, 12),
    Rule("one", test.starts_with_one, find.closest_plural_of_one, None, 13),
    Rule("location", test.is_short_place_name, find.closest_holonym, None, 14),
    Rule("same-head", test.is_short_singular, find.closest_plural_same_head, 4, 15),
    Rule("the-rest", test.is_the_rest, find.closest_number, 2, 16),
    Rule("apposition", test.is_name_with_apposition, find.closest_plural_of_apposition, None, 17),
)

_NESTED_OR_REPEATED = (test.contains_mention, test.repeats_head)
_COMPARATIVE = PUBLISHED[10 - 1]

ISNOTES = tuple(
    replace(PUBLISHED[number - 1], unless=(test.is_comparative, *_NESTED_OR_REPEATED))
    for number in (5, 1, 6, 7, 2, 3, 4, 8, 9)
)
BASHI = (*ISNOTES, _COMPARATIVE)
ARRAU = tuple(
    replace(_COMPARATIVE, window=6) if number == _COMPARATIVE.number else PUBLISHED[number - 1]
    for number in (5, 12, 17, 13, 6, 10, 1, 11, 16, 14, 15)
)
