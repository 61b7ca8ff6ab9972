from datetime import UTC, date, datetime, timedelta

import pandas as pd
import pytest

import minder
from minder.spec.units import DAY, HOUR, MINUTE

START = datetime(2024, 2, 28, 7)  # A Wednesday, before a leap day.


def life(**keys):
    return minder.Scenario(**{"start": START, "duration": "15d", "figures": {"sam": {}}} | keys)


def gain(at):
    return {"at": at, "event": "gain", "who": "sam", "amount": 1}


def dates_of(scenario, **filters):
    events = minder.run(scenario).trace.events(**filters)
    return [datetime.fromisoformat(event["date"]) for event in events]


@pytest.mark.parametrize(
    ("start", "at", "time"),
    [
        (START, datetime(2024, 3, 1, 9, 30), 2 * DAY + 150 * MINUTE),
        (START, "2024-03-01 9:30", 2 * DAY + 150 * MINUTE),
        (START, date(2024, 3, 1), 2 * DAY),
        (START, "2024-02-29T00:00", 17 * HOUR),
        (START, "3d", 3 * DAY),
        ("2024-02-28T07:00+01:00", "2024-02-28T07:00Z", HOUR),
        ("2024-02-28T07:00+01:00", "2024-02-28T08:00", HOUR),
    ],
)
def test_a_date_is_its_time_since_the_start_also_once_stored(start, at, time):
    scenario = life(start=start, script=[gain(at)])
    assert scenario.script[0].at == minder.Scenario(**scenario.table()).script[0].at == time


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"script": [gain("01/03/2024")]}, "script.0.at: '01/03/2024' could have the day or the"),
        ({"script": [gain("2024-02-30")]}, "is not a date: day"),
        ({"script": [gain("2024-03-01+02:00")]}, "is not a date"),
        ({"script": [gain(datetime(2024, 3, 1, tzinfo=UTC))]}, "offset from UTC and `start` has"),
        ({"script": [gain("2024-02-28 06:59")]}, "is before the scenario's `start`"),
        ({"start": None, "script": [gain("2024-03-01")]}, "needs the scenario's `start`"),
        ({"start": date(2024, 3, 1)}, "start: needs the hour"),
        ({"start": None, "concerns": {"work": {"weekdays": "mon"}}}, "needs the scenario's `st"),
        ({"start": None, "concerns": {"work": {"hours": ["09:00", "3h"]}}}, "needs the scenario"),
        ({"concerns": {"work": {"weekdays": ["mon", "frday"]}}}, "did you mean 'friday'"),
        ({"concerns": {"work": {"weekdays": []}}}, "needs a day"),
        ({"concerns": {"work": {"hours": ["06:00", "09:00"]}}}, "takes in the waking at 07:00"),
        ({"concerns": {"work": {"hours": ["23:30", "01:00"]}}}, "must start before bedtime"),
    ],
)
def test_what_cannot_be_placed_is_refused(keys, complaint):
    with pytest.raises(minder.InputError, match=complaint):
        life(**keys)


def test_a_start_changes_no_event():
    dated, plain = life(script=[gain("2024-03-01 09:00")]), life(start=None, script=[gain("2d 2h")])
    assert minder.parting(minder.run(dated).trace, minder.run(plain).trace) is None


def test_a_new_start_leaves_dates_where_they_are():
    scenario = life(script=[gain("2024-03-01 09:00"), gain("5d")])
    trace = minder.run(scenario, settings={"scenario.start": "2024-02-29 08:00"}).trace
    assert [e["date"] for e in trace.events(kind="script")] == [
        "2024-03-01 09:00",
        "2024-03-05 08:00",
    ]
    assert minder.verify(trace)


def test_what_recurs_keeps_to_its_weekdays_and_hours_at_its_daily_rate():
    timing = {"rate": "2/d", "regular": True, "weekdays": "sat-mon", "hours": ["10:00", "14:00"]}
    snag = timing | {"event": "setback", "about": "car", "amount": 0.1}
    scenario = life(cues={"bells": timing}, happenings={"flat-tyre": snag})
    wanted = [datetime(2024, 3, day, hour) for day in (2, 3, 4, 9, 10, 11) for hour in (11, 13)]
    assert dates_of(scenario, kind="cue", subject="bells") == wanted
    assert dates_of(scenario, kind="happening", subject="flat-tyre") == wanted


def test_a_random_concern_keeps_to_them_too():
    work = {"rate": "20/d", "regular": False, "weekdays": "Mon-Fri", "hours": ["9:00", "5:00 pm"]}
    times = dates_of(life(concerns={"work": work}), kind="cue", subject="work")
    assert {time.weekday() for time in times} == {0, 1, 2, 3, 4}
    assert {time.hour for time in times} == set(range(9, 17))
    assert len(times) == pytest.approx(11 * 20, abs=45)


def test_a_date_does_not_count_from_a_meeting_as_a_duration_does():
    timing = {"rate": "1/d", "regular": True, "about": "sam"}
    cues = {
        "letters": timing | {"from": date(2024, 3, 5), "until": date(2024, 3, 7)},
        "postcards": timing | {"from": "1d", "until": "3d"},
    }
    scenario = life(cues=cues, figures={"sam": {"from": date(2024, 3, 1)}})
    assert [t.day for t in dates_of(scenario, kind="cue", subject="letters")] == [5, 6]
    assert [t.day for t in dates_of(scenario, kind="cue", subject="postcards")] == [2, 3]


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    expect = {"measure": "surfacings", "window": [date(2024, 3, 1), "2024-03-02 12:00"], "above": 0}
    loss = {"at": "2024-03-02 14:00", "event": "loss", "who": "sam"}
    scenario = life(duration="5d", script=[loss], expect=[expect])
    return minder.run(scenario, output=tmp_path_factory.mktemp("dated") / "life.parquet")


def test_questions_take_dates(result):
    trace = result.trace
    wanted = trace.measure("surfacings", start="2d", until="3d 5h")
    assert trace.measure("surfacings", None, date(2024, 3, 1), "2024-03-02 12:00") == wanted
    assert trace.measure("surfacings", None, timedelta(2), pd.Timestamp(2024, 3, 2, 12)) == wanted
    assert result.expectations[0].measured == wanted
    assert "sam.gone" in trace.at("2024-03-02 14:00").beliefs - trace.at("2024-03-02 13:59").beliefs
    forked = minder.fork(trace, date(2024, 3, 2), drop="loss")
    assert forked.parting.events[0]["date"] == "2024-03-02 14:00"
    with pytest.raises(minder.InputError, match="runs from 2024-02-28 07:00 to 2024-03-04 07:00"):
        trace.at("2024-04-01")
    with pytest.raises(minder.InputError, match="is a date; give a length"):
        trace.series("2024-03-01")
    with minder.Live(life()) as live:
        live.advance_to("2024-02-28 09:00")
        assert live.time == 2 * HOUR


def test_answers_show_dates(result):
    trace, lost = result.trace, pd.Timestamp(2024, 3, 2, 14)
    (loss,) = trace.events(kind="script")
    assert "at 2024-03-02 14:00:00" in str(minder.why(trace, loss["id"]))
    assert "2024-03-02 14:00</td>" in result._repr_html_()
    assert trace.frame().date[loss["id"]] == lost
    assert pd.Timestamp(pd.read_csv(minder.export(trace, "e.csv")).date[loss["id"]]) == lost
    assert pd.read_json(minder.export(trace, "e.jsonl"), lines=True).date[loss["id"]] == lost
    daily = pd.read_csv(minder.export(trace, "d.csv", every="1d", measures="goals"))
    assert pd.Timestamp(daily.start_date[2]) == pd.Timestamp(2024, 3, 1, 7)
    axes = trace.plot().axes[-1]
    assert axes.get_xlim() == pytest.approx((19781 + 7 / 24, 19786 + 7 / 24), abs=1e-6)


@pytest.mark.parametrize(
    "ask",
    [
        lambda trace: trace.measure("goals", start=730),
        lambda trace: trace.measure("goals", until=730.0),
        lambda trace: trace.at(730),
        lambda trace: trace.events(730),
        lambda trace: trace.series(730),
        lambda trace: trace.graph(730),
        lambda trace: trace.plot(start=730),
        lambda trace: trace.page(until=730),
        lambda trace: minder.fork(trace, 730),
        lambda trace: minder.export(trace, "e.csv", at=730),
        lambda trace: minder.Live(life()).advance(730),
    ],
)
def test_a_bare_number_is_no_time(result, ask):
    with pytest.raises(minder.InputError, match=r'730(\.0)? has no unit.*"730(\.0)?d"'):
        ask(result.trace)


def test_a_time_that_a_trace_gave_can_be_given_back(result):
    trace = result.trace
    (loss,) = trace.events(kind="script")
    assert trace.at(loss["time"]) == trace.at("3d 7h")
    assert trace.at(result.header.end) == trace.at("5d")
    undated = minder.run(life(start=None, duration="4d")).trace
    assert undated.at(loss["time"]).time == 3 * DAY + 7 * HOUR


def test_a_users_world_may_mean_something_else_by_start():
    class Race(minder.World):
        class Parameters(minder.World.Parameters):
            start: str = "lane 1"

    assert (
        minder.run(minder.Scenario(world=Race, duration="1h", start="lane 2")).header.start is None
    )
