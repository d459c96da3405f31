"""Telling a question from an order by its words."""

import pytest

from quadrille.language.address import is_question


@pytest.mark.parametrize(
    "text",
    [
        "when will you arrive",
        "ada, where are you",
        "ok so what's next",
        "is the gate open",
        "could you tell me why you stopped",
        "do you have the wrench",
        "can you reach (2, 1, 0.1)?",
        "will you be long",
        "why did you stop",
        "status",
        "stuck?",
    ],
)
def test_a_question_needs_no_question_mark(text):
    assert is_question(text)


@pytest.mark.parametrize(
    "text",
    [
        "can you go to the press?",
        "ada, will you turn left?",
        "can you pick up the wrench?",
        "stop?",
        "stop, who is that?",
        "when you arrive, sit",
        "when you can, sit",
        "do a 180",
        "have bo sit",
        "the wrench is to be on the bench",
        "bo is to be at the dock",
        "make sure the lid is closed",
        'say "where are you?"',
        "go to where you were",
        "don't move",
        "forward 2 m?",
        "",
    ],
)
def test_an_order_may_have_a_question_mark(text):
    assert not is_question(text)
