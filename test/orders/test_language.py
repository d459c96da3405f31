import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quadrille.language.commands import GoToPlace, GoToPoint, RefusalError, Wait, WalkForward
from quadrille.language.parser import parse_order

PLACES = ["dock", "Bay_2", "the pit", "café", "7", "gate", "GATE"]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("go to dock", GoToPlace("dock")),
        ("  Go  TO\tthe Dock. ", GoToPlace("dock")),
        ("“go to ‘dock’!”", GoToPlace("dock")),
        ("\ufeffplease goto\u00a0dock\r\n", GoToPlace("dock")),
        ("go to the dock, please", GoToPlace("dock")),
        ("go to bay 2", GoToPlace("Bay_2")),
        ("go to the pit", GoToPlace("the pit")),
        ("go to cafe\u0301", GoToPlace("café")),
        ("go to 7", GoToPlace("7")),
        ("go to GATE", GoToPlace("GATE")),
        ("go to dock, facing 0", GoToPlace("dock", 0.0)),
        ("go to (1.5, -2)", GoToPoint((1.5, -2.0))),
        ("go to(1e1,−.5).", GoToPoint((10.0, -0.5))),
        ("go to [3, 4]", GoToPoint((3.0, 4.0))),
        ("go to 3, 4", GoToPoint((3.0, 4.0))),
        ("walk forward 3 m", WalkForward(3.0)),
        ("Walk 50cm forwards", WalkForward(0.5)),
        ("walk forward 500 millimetres", WalkForward(0.5)),
        ("walk ahead 10 ft", WalkForward(3.048)),
        ("wait 1 second", Wait(1.0)),
        ("wait for 2 minutes", Wait(120.0)),
    ],
)
def test_typing_makes_no_difference(text, meaning):
    assert parse_order(text, PLACES) == meaning


@pytest.mark.parametrize("angle", ["90", "90.0 degrees", "90°", "-270 deg", "1.5707963 rad"])
def test_a_bare_angle_is_in_degrees(angle):
    assert parse_order(f"go to (1, 2) facing {angle}", PLACES).yaw == pytest.approx(math.pi / 2)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("go to dokc", 'Did you mean "dock"?'),
        ("go to Gate", 'could be "gate" or "GATE"'),
        ("fly to the dock", '"fly" does not fit there. The closest order is "go to dock"'),
        ("don’t go to dock", "what not to do"),
        ("go to (1 2)", '"go to (1, 2)"'),
        ("go to (1,5, 2,5)", "does not fit"),
        ("go to (nan, 1)", "does not fit"),
        ("go to (1e999, 1)", "too large"),
        ("go to dock and wait 3 s", "no place called"),
        ("walk forward 3", 'ends too soon. The closest order is "walk forward 3 m"'),
        ("walk forward -3 m", "negative"),
        ("wiat 3 s", '"wait 3 seconds"'),
        (" . ", "empty"),
        pytest.param("go to " + "x" * 10_000, "at most 500 characters", id="long"),
    ],
)
def test_a_refusal_gives_the_reason_and_the_closest_order(text, advice):
    with pytest.raises(RefusalError) as refusal:
        parse_order(text, PLACES)
    assert advice in str(refusal.value)


WORDS = ["go", "to", "the", "dock", "(", ")", ",", "1", "-2.5", "walk", "forward", "m", "facing"]


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=8), st.booleans())
def test_any_text_is_understood_or_refused(words, travelling):
    text = "go to " * travelling + " ".join(words)
    try:
        command = parse_order(text, PLACES)
    except RefusalError as refusal:
        assert str(refusal).endswith((".", "?"))
    else:
        assert not isinstance(command, GoToPlace) or command.place in PLACES
