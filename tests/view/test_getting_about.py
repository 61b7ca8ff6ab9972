"""The address, the time box, saving, and getting about by mouse and by touch."""

import csv
import shlex
from pathlib import Path

import pytest
from matplotlib.image import imread

import minder
from minder.spec.units import DAY, HOUR
from tests.view.browsing import (
    PHONE,
    assert_explains_as_why_does,
    cursor,
    go,
    place,
    settled,
    type_time,
    view,
)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder, brief = tmp_path_factory.mktemp("desk"), {"scenario.duration": "20d"}
    brief |= {"scenario.script.0.at": "10d", "scenario.script.0.label": "=mute"}
    trace = minder.run("interruptions", settings=brief, output=folder / "desk.parquet").trace
    return trace, trace.page().save(folder / "desk.html")


def saved(tab, button):
    with tab.expect_download() as download:
        tab.click(button)
    download.value.save_as(path := Path(download.value.suggested_filename))
    return path


def test_the_address_keeps_the_time_the_zoom_the_topic_and_the_thought(visit, desk):
    trace, tab = desk[0], visit(desk[1])
    go(tab, "3d")
    tab.click("#zooms >> text=Day")
    tab.select_option("#topic", label="report")
    tab.click("#later-intrusion")
    intrusions = trace.events("3d", kind="surface", detail="interrupts")
    first = next(intrusions)
    wanted = next(event for event in intrusions if event["subject"] == "report")
    assert first["subject"] != "report" and cursor(tab) == wanted["time"]
    tab.wait_for_function("(id) => location.hash.includes(`event=${id}&`)", arg=wanted["id"])
    shown = view(tab)
    tab.reload()
    tab.wait_for_selector("body.ready")
    assert (cursor(tab), view(tab)) == (wanted["time"], shown)
    assert tab.locator("#topic option:checked").text_content() == "report"
    assert_explains_as_why_does(tab, trace, wanted["id"])
    tab.evaluate("location.hash = '#t=5d&from=x&event=-1&life=9&substate=report'")
    tab.wait_for_selector("#why >> text=A substate")
    assert (cursor(tab), view(tab)) == (5 * DAY, [0, 20 * DAY])


def test_view_opens_at_a_time_and_offers_a_fork_from_there(visit, desk, command):
    Path("desk.parquet").write_bytes(desk[0].path.read_bytes())
    assert command("view", "desk.parquet", "--at", "4d 2h", "--from", "4d", "-o", "at.html")[0] == 0
    tab = visit(Path("at.html"))
    assert cursor(tab) == 4 * DAY + 2 * HOUR
    _, *arguments = shlex.split(tab.inner_text("#fork code"))
    assert arguments == ["fork", "desk.parquet", "--at", "4d2h", "--drop", "=mute"]
    assert "The two part at 10d" in command(*arguments)[1]
    assert "outside the trace" in command("view", "desk.parquet", "--at", "21d")[2]
    assert "outside the window" in command("view", "desk.parquet", "--at", "1d", "--from", "2d")[2]


def test_the_time_box_takes_words_or_says_why_not(visit, desk):
    tab = visit(desk[1])
    for text, hours in {
        "day 3": 48,
        "2 weeks": 336,
        "Week 2, day 2": 192,
        "day 2 1.5h": 25.5,
    }.items():
        assert go(tab, text) == hours * HOUR
    faults = {
        "2 years": "runs from 0d to 20d",
        "3 months": "ambiguous",
        "3 constructor": "is no unit",
        "day 0": "The first day is",
        "2024-03-01": "has no start",
        "7": "Write a time such as",
    }
    for text, fault in faults.items():
        assert fault in type_time(tab, text).inner_text("#refusal")
    assert tab.evaluate("minder.time") == 25.5 * HOUR


def test_a_life_with_a_start_shows_and_takes_dates(visit):
    tab = visit(minder.run(minder.Scenario(duration="4d", start="2024-02-27T07:00:00")).page())
    for text, hours in {"2024-03-01": 72, "2024-02-29 9:30": 50.5, "1d": 24}.items():
        assert type_time(tab, text).evaluate("minder.time") == hours * HOUR
    assert tab.input_value("#time") == "2024-02-28 07:00"
    assert tab.inner_text("#now h2") == "At 2024-02-28 07:00:00"
    assert {"29 Feb", "1 Mar"} <= set(tab.locator("#flow .axis span").all_text_contents())
    for text in ("2024-02-30", "01/03/2024"):
        assert "year first" in type_time(tab, text).inner_text("#refusal")


def test_a_bar_gives_its_values_and_the_zoom_buttons_keep_the_wheels_place(visit, desk):
    trace, tab = desk[0], visit(desk[1])
    tab.mouse.move(*place(tab, "attention", 2.5 * DAY, 1))
    pings = trace.measure("surfacings", start="2d", until="3d", subject="message")
    assert {"2d to 3d", f"message: {pings:.3g}"} <= set(tab.inner_text("#tip").splitlines())
    tab.keyboard.down("Control")
    tab.mouse.wheel(0, -900)
    tab.keyboard.up("Control")
    tab.wait_for_function("() => minder.view[1] < 10 * 86400000")
    middle = sum(view(tab)) / 2
    tab.click("#zooms >> text=Hour")
    assert view(tab) == pytest.approx([middle - HOUR / 2, middle + HOUR / 2], abs=1)


def test_charts_save_as_pictures_and_tables_as_csv(visit, desk):
    trace, tab = desk[0], visit(desk[1])
    for button in ("#attention .save", "#structure .save"):
        pixels = imread(saved(settled(tab), button))[..., :3]
        message = (abs(pixels * 255 - (0xD5, 0x5E, 0)).sum(axis=2) < 6).any(axis=1)
        # Its colour is in the key and, after a gap, in the chart. The title lies above both.
        starts = (message[1:] > message[:-1]).nonzero()[0]
        assert len(starts) >= 2 and pixels[: starts[0] - 20].min() < 0.2
    with saved(tab, ".result .save").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    for row, period in zip(rows, trace.account().courses[0].periods, strict=True):
        assert row["Period"] == period.name
        assert float(row["Mean valence"]) == pytest.approx(period.measures["valence"], abs=0.01)
    cells = ["=1+1", "+a", "@b", "-2+c", 'say "x", y', "-1,234.5", "+2", "-", "1,2"]
    written = tab.evaluate("(cells) => cells.map(csvCell).join()", cells)
    assert next(csv.reader([written])) == [
        "'=1+1", "'+a", "'@b", "'-2+c", 'say "x", y', "-1234.5", "2", "", "1,2",
    ]  # fmt: skip


def test_on_a_phone_fingers_pan_pinch_and_open_things(visit, desk):
    trace, tab = desk[0], visit(desk[1], **PHONE)
    touch = tab.context.new_cdp_session(tab)

    def swipe(*steps):
        for number, points in enumerate(steps):
            fingers = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(points)]
            sort = "touchMove" if number else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": sort, "touchPoints": fingers})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        tab.evaluate("() => new Promise(requestAnimationFrame)")
        return view(tab)

    x, y = place(tab, "valence", 10 * DAY, 0)
    start, end = swipe(*([(x - gap, y), (x + gap, y)] for gap in (25, 40, 70, 100)))
    assert end - start == pytest.approx(5 * DAY, rel=0.1)
    low, high = swipe(*([(x - step, y)] for step in (0, 30, 60, 90)))
    assert low > start + DAY and high - low == pytest.approx(end - start, abs=5)

    go(tab, "5d")
    report = tab.locator("#graph circle", has_text="report (")
    report.scroll_into_view_if_needed()
    box = report.bounding_box()
    tab.touchscreen.tap(box["x"] + box["width"] + 3, box["y"] + box["height"] / 2)
    wealth = trace.graph("5d").nodes["report"]["wealth"]
    assert settled(tab).inner_text("#wealth") == f"It held {wealth:,.2f} CUE."
    tab.tap("#reasons .chain button >> nth=0")
    assert settled(tab).inner_text("#asked").startswith("report surfaces")
    tab.tap("#reasons dfn >> text=insistence")
    assert tab.inner_text("#tip").startswith("Insistence: How loudly")
    tab.tap("#close")

    script = "all => all.map((e) => e.offsetHeight).filter(Boolean)"
    assert min(tab.eval_on_selector_all("button, select, input", script)) >= 40
    assert all(axis.locator("span").count() > 1 for axis in tab.locator(".lane .axis").all())
    table = tab.locator(".result .scroll")
    assert table.evaluate("(e) => { e.scrollLeft = 999; return e.scrollLeft; }") > 0
    assert table.locator("tbody th").first.bounding_box()["x"] == table.bounding_box()["x"]
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
