import pytest
from hypothesis import given
from hypothesis import strategies as st

from minder import InputError
from minder.spec.units import LONGEST, format_duration, format_rate, parse_duration, parse_rate


@pytest.mark.parametrize(
    ("text", "milliseconds"),
    [
        ("1ms", 1),
        ("1.5s", 1500),
        ("90min", 5_400_000),
        ("1w", 604_800_000),
        ("2y 10d", 63_936_000_000),
        ("2Y10D", 63_936_000_000),
        (" 2 years 10 days ", 63_936_000_000),
        ("0", 0),
    ],
)
def test_durations(text, milliseconds):
    assert parse_duration(text) == milliseconds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("-1d", "negative"),
        ("6m", "ambiguous"),
        ("3 dyas", "unknown unit"),
        ("1,5d", "not a duration"),
        ("nan", "not a duration"),
        ("", "not a duration"),
        (30, "not a duration"),
        ("0.2ms", "tick"),
        ("1001y", "limit"),
    ],
)
def test_bad_durations(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_duration(text)


@pytest.mark.parametrize(("text", "daily"), [("6/d", 6), ("1/2d", 0.5), ("2 / Hour", 48), ("0", 0)])
def test_rates(text, daily):
    assert parse_rate(text) == daily


@pytest.mark.parametrize("text", ["-1/d", "daily", "1/0d", "1e999/d", "nan/d", 6])
def test_bad_rates(text):
    with pytest.raises(InputError):
        parse_rate(text)


@given(st.integers(0, LONGEST), st.floats(0, 1e7).map(abs))
def test_what_is_written_reads_back_exactly(time, rate):
    assert parse_duration(format_duration(time)) == time
    assert parse_rate(format_rate(rate)) == rate
