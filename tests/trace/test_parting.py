from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import minder
from tests.recording import recorded

EVENTS = [{"time": 10 * id, "kind": "cue", "subject": f"c{id % 3}"} for id in range(12)]


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(0, 11),
    st.sampled_from([{"subject": None}, {"subject": "x"}, {"value": 0.0}]),
    st.integers(1, 13),
    st.integers(1, 13),
)
def test_the_first_difference_is_found_however_the_files_are_cut(at, change, one, other):
    changed = [event | change if id >= at else event for id, event in enumerate(EVENTS)]
    first = recorded(EVENTS, name="a.parquet", rows_at_once=one)
    parted = minder.parting(first, recorded(changed, name="b.parquet", rows_at_once=other))
    assert (parted.id, parted.time, parted.events[0]["id"]) == (at, 10 * at, at)


def test_equal_traces_never_part_and_a_shorter_one_parts_where_it_ends():
    whole = recorded(EVENTS, name="a.parquet", rows_at_once=5)
    assert minder.parting(whole, recorded(EVENTS, name="b.parquet")) is None
    short = recorded(EVENTS[:7], name="c.parquet")
    assert minder.parting(whole, short)[:2] == minder.parting(short, whole)[:2] == (7, 70)
    assert minder.parting(whole, short).events[1] is None
