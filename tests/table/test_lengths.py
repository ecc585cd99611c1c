import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletop_ar.problems import Problem
from tabletop_ar.table.lengths import parse_length, show_length, type_length


@pytest.mark.parametrize(
    ("typed", "inches"),
    [
        (2, 2),
        ("2.5", 2.5),
        ("25.4mm", 1),
        ("6ft", 72),
        ("6'", 72),
        ("6’", 72),
        ("4 FT.", 48),
        ("2,54 cm", 1),
        ("1.27 m", 50),
        ('3"', 3),
        ("3″", 3),
        ("5' 6\"", 66),
        ("5ft6in", 66),
        ("1 1/2", 1.5),
        ("1½ in", 1.5),
        ("¾", 0.75),
        ("−1,2", -1.2),
        ("\xa012\xa0inches ", 12),
        ("１２", 12),
    ],
)
def test_lengths_as_people_type_them(typed, inches):
    assert parse_length(typed) == pytest.approx(inches)


@pytest.mark.parametrize(
    "typed",
    ["", "six", "2 miles", "1/0", "1.2.3", "2 3", "1e999", "nan", math.nan, math.inf, True, None, [1]],
)
def test_what_is_not_a_length_is_refused_with_an_example(typed):
    with pytest.raises(Problem, match="20mm"):
        parse_length(typed)


def test_a_number_too_long_to_print_is_refused():
    with pytest.raises(Problem):
        parse_length(10**5000)


def test_a_comma_that_could_mean_thousands_is_not_guessed_at():
    with pytest.raises(Problem, match=r"1830 or 1\.830"):
        parse_length("1,830 mm")


def test_only_a_plain_number_follows_the_readers_unit():
    assert parse_length("2.54", "cm") == pytest.approx(1)
    assert parse_length("2 in", "cm") == 2


def test_lengths_for_reading_and_for_editing():
    assert [show_length(21.44), show_length(2), show_length(10, "cm"), show_length(-0.01)] == [
        "21.4 in",
        "2 in",
        "25.4 cm",
        "0 in",
    ]
    assert [type_length(20 / 25.4), type_length(1.25), type_length(72, "cm")] == [
        "20 mm",
        "1.25 in",
        "182.88 cm",
    ]


@given(st.floats(-2400, 2400), st.sampled_from(["in", "cm"]))
def test_what_is_offered_for_editing_reads_back(inches, unit):
    assert parse_length(type_length(inches, unit), unit) == pytest.approx(inches, abs=0.003)


@settings(max_examples=300)
@given(st.text("0123456789.,/-+e '\"½mcftin²٣", max_size=12) | st.text(max_size=8) | st.floats())
def test_anything_typed_is_a_finite_length_or_a_problem(typed):
    try:
        inches = parse_length(typed)
    except Problem as problem:
        assert problem.lines
    else:
        assert math.isfinite(inches)
