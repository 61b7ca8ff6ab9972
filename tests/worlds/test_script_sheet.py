from pathlib import Path

import pytest

import minder

SCENARIO = (
    'start = 2024-03-04T07:00:00\nduration = "30d"\nscript = "events.csv"\nfigures."zoë" = {}\n'
)
WANTED = [
    ("2024-03-05 18:30", "cue", "zoë", None, None),
    ("2024-03-08", "gain", "zoë", 2.5, None),
    ("2024-03-13 09:15", "threat", "job", 10, True),
]
PLAIN = """at,event,about,amount,due,comes
2024-03-05 18:30,meeting,zoë,,,
2024-03-08,gain,zoë,2.5,,
2024-03-13T09:15:00,threat,job,10,3d,true
"""
EXCEL = """My month;;;;;;

Date;Time;Event;Who;Amount;Due;Comes;Notes
05.03.2024;6:30 PM;Contact;zoë;;;
08.03.2024;;Gain;zoë;2,5;;
13.03.2024;9:15;Threat;job;10;3d;TRUE;a bad day
;;;;;;
"""
FROM_R = """"","at","event","who","amount","due","comes"
"1","3/5/2024 18:30","contact","zoë",NA,NA,NA
"2","3/8/2024","gain","zoë",2.5,NA,NA
"3","3/13/2024 9:15","threat","job",10,"3d",TRUE
"""


def saved(text, encoding="utf-8"):
    Path("month").mkdir()
    Path("month/life.toml").write_text(SCENARIO, encoding="utf-8")
    Path("month/events.csv").write_text(text, encoding=encoding)
    return "month/life.toml"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(PLAIN, "utf-8"), (EXCEL, "cp1252"), (EXCEL, "utf-16"), (FROM_R, "utf-8")],
)
def test_it_is_read_as_people_save_it(text, encoding):
    script = minder.check(saved(text, encoding)).table()["script"]
    keys = ("at", "event", "who", "amount", "comes")
    assert [tuple(map(event.get, keys)) for event in script] == WANTED


def test_a_meeting_is_a_visit_and_the_trace_needs_no_file():
    trace = minder.run(
        saved(PLAIN + "10d 2h,loss,zoë,,,\n"), settings={"scenario.duration": "11d"}
    ).trace
    Path("month/events.csv").unlink()
    (visit,) = trace.events("2024-03-05 18:30", "2024-03-05 18:30", kind="cue", subject="contact")
    assert visit["about"] == "zoë"
    assert next(trace.events(kind="script", detail="loss"))["date"] == "2024-03-14 09:00"
    assert minder.verify(trace)


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ("05/04/2024,gain,zoë,1", "line 2, column 'at': '05/04/2024' could have the day or the"),
        ("1d,gain,zoë,1\n\n2024-03-05T10:00Z,gain,zoë,1", "line 4, column 'at': .* has an offset"),
        ("2024-03-01,gain,zoë,1", "line 2, column 'at': 2024-03-01 is before"),
        ("2024-05-01,gain,zoë,1", "line 2, column 'at': 2024-05-01 is past the end.*2024-04-03"),
        ("2024-03-05 25:00,gain,zoë,1", "line 2, column 'at': '25:00' is not a time of day"),
        ("45356,gain,zoë,1", "line 2, column 'at': '45356' is not a duration"),
        (",gain,zoë,1", "line 2, column 'at': is empty"),
        ("1d,gian,zoë,1", "line 2, column 'event': unknown value 'gian'; did you mean 'gain'"),
        ("1d,gain,zoe,1", "line 2, column 'about': unknown figure or topic 'zoe'"),
        ("1d,gain,zoë,lots", "line 2, column 'amount': 'lots' is not a number"),
        ("1d,gain,zoë,", "line 2, column 'amount': this key is required"),
        ("2024-03-06 02:00,meeting,zoë,", "line 2: the cue at 2024-03-06 02:00 cannot happen"),
        ("", "has a header and no events"),
    ],
)
def test_a_fault_is_named_by_its_line(rows, complaint):
    with pytest.raises(minder.InputError, match=f"events.csv: {complaint}"):
        minder.run(saved(f"at,event,about,amount\n{rows}\n"))


def test_no_column_is_passed_over():
    with pytest.raises(minder.InputError, match="unknown column 'ammount'; did you mean 'amount'"):
        minder.check(saved("at,event,about,ammount\n1d,gain,zoë,1\n"))


def test_a_fork_keeps_the_events_of_the_file_that_it_is_given():
    trace = minder.run(saved(PLAIN), settings={"scenario.duration": "3d"}).trace
    Path("more.csv").write_text(PLAIN + "2024-03-06,setback,zoë,3,,\n", encoding="utf-8")
    forked = minder.fork(trace, "2024-03-06", settings={"scenario.script": "more.csv"})
    Path("more.csv").unlink()
    assert forked.parting.events[1]["detail"] == "setback" and minder.verify(forked.trace)
