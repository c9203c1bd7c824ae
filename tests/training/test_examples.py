from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.document import MODEL, Alternative, Link
from spanbridge.encoding.windows import Window
from spanbridge.training.examples import answer_masks, find_answers
from spanbridge.training.schedule import plan_epoch
from tests.tiny import story

STORY = story(0)
MENTIONS = STORY.mentions


def targets(links, candidates):
    places = {mention.span: place for place, mention in enumerate(MENTIONS)}
    answers = find_answers(replace(STORY, links=links), places, {n: n for n in range(4)}, ())
    masks, shares = answer_masks(answers, [3], np.array([candidates]))
    return masks[0, :2].tolist(), shares[0, :2].tolist()


def test_gold_antecedents_are_one_answer():
    links = (Link(MENTIONS[3], MENTIONS[1]), Link(MENTIONS[3], MENTIONS[2]))
    assert targets(links, [2, 1, 0]) == ([[True, True, False], [False] * 3], [1, 0])


def test_an_antecedent_out_of_reach_leaves_the_dummy():
    assert targets((Link(MENTIONS[3], MENTIONS[1]),), [2, -1])[1] == [0, 0]


def test_a_teachers_alternatives_are_weighted_answers():
    link = Link(MENTIONS[3], MENTIONS[1], 0.5, (), MODEL, (Alternative(MENTIONS[2], 0.25),))
    assert targets((link,), [2, 1]) == ([[False, True], [True, False]], [0.5, 0.25])


@given(st.lists(st.integers(0, 6), min_size=1, max_size=30), st.integers(1, 4))
def test_steps_hold_every_window_in_order_on_any_number_of_processes(counts, processes):
    windows = {
        number: [Window(10 * n, 10 * n + 10, None, None) for n in range(count)]
        for number, count in enumerate(counts)
    }
    plans = [plan_epoch(windows, 25, count, "seed") for count in (1, processes)]
    alone, shared = ([step for group in plan for step in group] for plan in plans)
    assert [[turn[:2] for turn in step] for step in alone] == [
        [turn[:2] for turn in step] for step in shared
    ]
    for number, count in enumerate(counts):
        turns = [turn for step in shared for turn in step if turn.document == number]
        assert [turn.window for turn in turns] == list(range(count))
        assert len({turn.process for turn in turns}) <= 1
