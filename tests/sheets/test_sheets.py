import pytest

from minder import InputError
from minder.sheets.sheet import read_sheet
from minder.sheets.values import Numbers, dates


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "t.csv").write_bytes(text.encode(encoding))
        limits = {"most_rows": 100, "most_bytes": 10**6}
        return read_sheet(path, lambda cells: "who" in cells, needs="`who`", **limits)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Zoë", "José Ñ", "Åsa", "ü", "Œuvre €", "007"])
def test_text_comes_back_as_it_was_saved(read, encoding, name):
    assert read(f"Wave 1\r\nwho;n\r\n{name};1\r\n", encoding).cells("who") == [name]


def test_a_fault_names_its_line_past_blank_rows_and_cells_of_several_lines(read):
    sheet = read('who,Mood now\n\n"a\nb",1\nc,NA\nd,high\n')
    with pytest.raises(InputError, match="line 6, column 'Mood now': 'high' is not a number"):
        Numbers(sheet, ["mood.now"]).column("mood.now")


@pytest.mark.parametrize(
    "cells",
    [
        ("2018-03-01 09:56:00", "2018-03-25 21:05"),
        ("2018-03-01T09:56:00+01:00", "2018-03-25T21:05:00+02:00"),
        ("2018-03-01T09:56Z", "2018-03-25T21:05Z"),
        ("01/03/2018 09:56", "25/03/2018 21:05"),
        ("3/1/2018 9:56", "3/25/2018 21:05"),
        ("3/1/2018 9:56:00 AM", "3/25/2018 9:05:00 PM"),
        ("01.03.2018 09:56", "25.03.2018 21:05"),
        ("01-Mar-2018 09:56:00", "25-Mar-2018 21:05:00"),
        ("3/1/18 9:56", "3/25/18 21:05"),
    ],
)
def test_dates_are_read_on_the_clock_they_were_written_in(read, cells):
    sheet = read("who,at\na,{}\nb,NA\nc,{}\n".format(*cells))
    found = dates(sheet, "at").astype("datetime64[m]").astype(str)
    assert found.tolist() == ["2018-03-01T09:56", "NaT", "2018-03-25T21:05"]


def test_a_date_that_could_be_read_two_ways_needs_its_form(read):
    sheet = read("who,at\na,01/01/2018\nb,01/02/2018\n")
    with pytest.raises(InputError, match=r"line 3.*'01/02/2018' could have the day or the month"):
        dates(sheet, "at")
    assert str(dates(sheet, "at", "%d/%m/%Y")[1]).startswith("2018-02-01")
    with pytest.raises(InputError, match=r"line 3.*'soon' is not a date"):
        dates(read("who,at\na,2018-01-01\nb,soon\n"), "at")
